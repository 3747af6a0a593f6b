"""Spotify's missinglink, made to answer as `bootlayer link` does, with one warning for each package."""

import os
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from applications import Application
from breakages import RELEASE, Launch

# Its own version of ASM can't read the classes of JDK 17 and later.
ARTIFACTS = ["com.spotify:missinglink-core:0.2.1", "org.ow2.asm:asm:9.8", "org.ow2.asm:asm-tree:9.8"]
DRIVER = Application("missinglink", "job.Conflicts", ARTIFACTS)


def ask_missinglink(jdks: Path, command: str, job: Launch, _log: str = "") -> dict[str, Any]:
    if command != "link" or "-cp" not in job.command:
        return {"findings": []}
    DRIVER.install(jdks / str(RELEASE))
    own_path = os.pathsep.join(str(DRIVER.home / element) for element in ["classes", "lib/*"])
    class_path_and_main = job.command[job.command.index("-cp") + 1 :][:2]
    line = [str(jdks / str(RELEASE) / "bin/java"), "-cp", own_path, DRIVER.run, *class_path_and_main]
    printed = subprocess.run(line, cwd=job.directory, stdout=subprocess.PIPE, text=True, check=True).stdout
    by_package = defaultdict(list)
    for name in printed.split():
        by_package[name.rpartition(".")[0]].append({"to": name})
    warning = {"code": "conflict", "severity": "warning"}
    return {"findings": [{**warning, "subject": key, "references": to} for key, to in by_package.items()]}
