"""`serve` on Spark's jars, beside nginx and beside a process for each batch. Needs wrk and nginx."""

import hashlib
import json
import random
import sys
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from measure import Row, Side
from serving import BATCH
from setting import REPOSITORY, Setting

from .warm import class_names

SMALL = "org/apache/spark/Partitioner.class"
LARGE = "org/apache/spark/SparkConf.class"


def served(setting: Setting, *words: str | Path) -> Side:
    inputs: list[str | Path] = ["--binary", setting.binary, "--jdk", setting.jdk, "--spark", setting.spark]
    return Side(
        [sys.executable, REPOSITORY / "benches/serving.py", *words, *inputs],
        answer=lambda run: json.loads(run.stdout or sys.exit(run.stderr))["answer"],
        own_seconds=lambda run: float(json.loads(run.stdout)["seconds"]),
    )


def class_bytes(size: str, entry: str, setting: Setting) -> Row:
    work = f"A class of {size} out of a jar under wrk, beside nginx with the file unpacked"
    sides = [served(setting, task, "--entry", entry) for task in ("nginx", "bytes")]
    return Row(work, sides[0], sides[1], runs=5)


def batch(task: str, which: str, setting: Setting) -> Row:
    names = []
    for jar in sorted(setting.spark.glob("*.jar")):
        with ZipFile(jar) as archive:
            names += class_names(archive.namelist())
    sample, file = random.Random(1).sample(sorted(set(names)), 2 * BATCH), setting.scratch / "batch.txt"
    file.write_text("\n".join(sample), encoding="utf-8")
    command = Side(
        setting.bootlayer("which", "--format=json", *sample[-BATCH:], "--", "-cp", f"{setting.spark}/*"),
        answer=lambda run: hashlib.sha256(run.stdout.strip().encode()).hexdigest(),
    )
    work = f"{which} batch of {BATCH:,} new names, beside `bootlayer which`"
    return Row(work, command, served(setting, task, "--names", file), runs=3)


ROWS = {
    "small": partial(class_bytes, "2 KB", SMALL),
    "large": partial(class_bytes, "50 KB", LARGE),
    "first": partial(batch, "first", "The first"),
    "batch": partial(batch, "batch", "A later"),
}
