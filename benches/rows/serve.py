"""`serve` on Spark's jars, beside nginx and beside a process for each batch. Needs wrk and nginx."""

import hashlib
import json
import random
import sys
from pathlib import Path
from zipfile import ZipFile

from measure import Row, Side
from setting import REPOSITORY, Setting

from .warm import class_names

BATCH = 10_000


def served(setting: Setting, *words: str | Path) -> Side:
    inputs: list[str | Path] = ["--binary", setting.binary, "--jdk", setting.jdk, "--spark", setting.spark]
    return Side(
        [sys.executable, REPOSITORY / "benches/serving.py", *words, *inputs],
        answer=lambda run: json.loads(run.stdout or sys.exit(run.stderr))["answer"],
        own_seconds=lambda run: float(json.loads(run.stdout)["seconds"]),
    )


def class_bytes(setting: Setting) -> Row:
    work = "A class out of a jar under wrk, beside nginx with the file unpacked"
    return Row(work, served(setting, "nginx"), served(setting, "bytes"), runs=3)


def batch(setting: Setting) -> Row:
    names = []
    for jar in sorted(setting.spark.glob("*.jar")):
        with ZipFile(jar) as archive:
            names += class_names(archive.namelist())
    sample, file = random.Random(1).sample(names, BATCH), setting.scratch / "batch.txt"
    file.write_text("\n".join(sample), encoding="utf-8")
    command = Side(
        setting.bootlayer("which", "--format=json", *sample, "--", "-cp", f"{setting.spark}/*"),
        answer=lambda run: hashlib.sha256(run.stdout.strip().encode()).hexdigest(),
    )
    work = f"A repeated batch of {BATCH:,} names, beside `bootlayer which`"
    return Row(work, command, served(setting, "batch", "--names", file), runs=3)


ROWS = {"bytes": class_bytes, "batch": batch}
