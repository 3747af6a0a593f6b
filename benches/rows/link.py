"""`link` from a main class beside jdeps, and a second launch beside a whole `link`."""

import json
import re
import tempfile
from pathlib import Path

from corpora import DROPPED_CLASS, FLINK, SPARK, Corpus, launch, swap_in_spark, without
from measure import Command, Row, Run, Side, output
from serving import summary
from setting import Setting

from .serve import served

# jdeps also lists internals that the JDK has removed, which `link` reports as missing.
INTERNAL = re.compile(r"-> (\S+) +JDK internal API \((?!JDK removed)[a-z.]+\)")
SAMPLE = "sun.misc."


def listed_by_jdeps(run: Run) -> object:
    return {name for name in INTERNAL.findall(run.stdout) if name.startswith(SAMPLE)}


def listed_by_link(run: Run) -> object:
    findings = json.loads(run.stdout)["findings"]
    return {f["class"] for f in findings if f["code"] == "jdk-internal-api" and f["class"].startswith(SAMPLE)}


def beside_jdeps(corpus: Corpus, directory: Path, setting: Setting) -> Row:
    """jdeps gives up on jars that don't resolve as modules, so it gets copies without descriptors."""
    copies = Path(tempfile.mkdtemp(dir=setting.scratch))
    jars = [
        without(jar, lambda entry: entry.endswith("module-info.class"), copies)
        for jar in sorted(directory.glob("*.jar"))
    ]
    release = output([setting.tool("java"), "--version"]).split()[1].split(".")[0]
    jdeps: Command = [setting.tool("jdeps"), "--multi-release", release, "--jdk-internals", *jars]
    ours = setting.bootlayer("link", "--format=json", "--", *launch(corpus, directory))
    work = f"`link` from {corpus.name}'s main class, beside `jdeps --jdk-internals` on its {len(jars)} jars"
    return Row(work, Side(jdeps, listed_by_jdeps), Side(ours, listed_by_link), runs=5)


def swapped_launch(setting: Setting) -> list[str]:
    original, changed = swap_in_spark(setting.spark, setting.scratch)
    return launch(SPARK, setting.spark, {original: changed})


def diff(setting: Setting) -> Row:
    def uses_of_dropped_class(findings: list[dict[str, object]]) -> object:
        return next(finding["count"] for finding in findings if finding.get("class") == DROPPED_CLASS)

    before, after = launch(SPARK, setting.spark), swapped_launch(setting)
    link = Side(
        setting.bootlayer("link", "--format=json", "--", *after),
        lambda run: uses_of_dropped_class(json.loads(run.stdout)["findings"]),
    )
    ours = Side(
        setting.bootlayer("diff", "--format=json", "--", *before, "--versus", *after),
        lambda run: uses_of_dropped_class(json.loads(run.stdout)["findings"]["added"]),
    )
    return Row(
        "`diff` of two Spark launches that differ by one jar, beside `bootlayer link`", link, ours, runs=5
    )


def swap(setting: Setting) -> Row:
    link = Side(
        setting.bootlayer("link", "--format=json", "--", *swapped_launch(setting)),
        lambda run: summary(run.stdout),
    )
    work = "`api/link` after one of Spark's jars is swapped, beside `bootlayer link`"
    return Row(work, link, served(setting, "relink"), runs=3)


ROWS = {
    "spark": lambda setting: beside_jdeps(SPARK, setting.spark, setting),
    "flink": lambda setting: beside_jdeps(FLINK, setting.flink, setting),
    "diff": diff,
    "swap": swap,
}
