"""`link` beside jdeps, on the jars that jdeps can take together: those without a module descriptor."""

import json
import os
import re
import zipfile
from pathlib import Path

from measure import Row, Run, Side, output
from setting import Setting

# jdeps also lists internals that the JDK has removed, which `link` reports as missing.
INTERNAL = re.compile(r"-> (\S+) +JDK internal API \((?!JDK removed)[a-z.]+\)")
SAMPLE = "sun.misc."


def is_plain(jar: Path) -> bool:
    with zipfile.ZipFile(jar) as archive:
        return not any(name.endswith("module-info.class") for name in archive.namelist())


def listed_by_jdeps(run: Run) -> object:
    return {name for name in INTERNAL.findall(run.stdout) if name.startswith(SAMPLE)}


def listed_by_link(run: Run) -> object:
    findings = json.loads(run.stdout)["findings"]
    return {f["class"] for f in findings if f["code"] == "jdk-internal-api" and f["class"].startswith(SAMPLE)}


def internals(setting: Setting) -> Row:
    jars = sorted(filter(is_plain, setting.spark.glob("*.jar")))
    release = output([setting.tool("java"), "--version"]).split()[1].split(".")[0]
    jdeps = Side(
        [setting.tool("jdeps"), "--multi-release", release, "--jdk-internals", *jars], listed_by_jdeps
    )
    path = os.pathsep.join(map(str, jars))
    ours = Side(setting.bootlayer("link", "--format", "json", "--", "-cp", path), listed_by_link)
    return Row(f"`jdeps --jdk-internals` on {len(jars)} jars, beside `link`", jdeps, ours, 5)


ROWS = {"internals": internals}
