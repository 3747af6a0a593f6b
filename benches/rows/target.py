"""An artifact as the target, beside its command line and beside unpacking it."""

import json
import shlex
import shutil
from pathlib import Path

from corpora import SPARK, launch
from measure import Row, Run, Side, output
from setting import Setting

UNPACK = 'cd "$1" && tar xf "$2" && for layer in *.tgz; do tar xf "$layer"; done'


def codes(run: Run) -> object:
    return sorted(finding["code"] for finding in json.loads(run.stdout)["findings"])


def distribution(setting: Setting) -> Row:
    home, line = setting.scratch / "distribution", launch(SPARK, setting.spark)
    (home / "bin").mkdir(parents=True)
    (home / "bin/spark").write_text(f"#!/bin/sh\nexec java {shlex.join(line)}\n")
    theirs = Side(setting.bootlayer("check", "--format=json", "--", *line), codes)
    ours = Side(setting.bootlayer("check", "--format=json", home), codes)
    return Row("`check` on Spark as a command line, and as a distribution", theirs, ours, 31)


def image(setting: Setting) -> Row:
    saved, archive, unpacked = (setting.scratch / name for name in ["saved", "image.tar", "unpacked"])
    saved.mkdir()
    for name, directory in [("jdk", setting.jdk), ("jars", setting.spark)]:
        renaming = f"--transform=s,^.,{name},S"
        output(["tar", "czhf", saved / f"{name}.tgz", renaming, "--ignore-failed-read", "-C", directory, "."])
    config = {"Env": ["PATH=/jdk/bin"], "Cmd": ["java", "-cp", "/jars/*", launch(SPARK, Path())[-1]]}
    (saved / "config.json").write_text(json.dumps({"config": config}))
    (saved / "manifest.json").write_text(
        json.dumps([{"Config": "config.json", "Layers": ["jdk.tgz", "jars.tgz"]}])
    )
    output(["tar", "cf", archive, "-C", saved, "."])

    def empty() -> None:
        shutil.rmtree(unpacked, ignore_errors=True)
        unpacked.mkdir()

    theirs = Side(["sh", "-c", UNPACK, "sh", unpacked, archive], lambda run: run.status, prepare=empty)
    ours = Side([setting.binary, "check", archive], lambda run: run.status)
    work = (
        f"`check` on a container image of {archive.stat().st_size // 10**6} MB, beside unpacking it with tar"
    )
    return Row(work, theirs, ours, 5)


ROWS = {"distribution": distribution, "image": image}
