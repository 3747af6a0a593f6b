"""`bootlayer bench` beside a warm JVM. Each side times its own rounds, over all the system modules."""

import json
import random
from pathlib import Path
from zipfile import ZipFile

from measure import Command, Row, Run, Side, output
from setting import Setting

ROOTS = "--add-modules=ALL-SYSTEM"
HITS_PER_MISS = 4


def class_names(entries: list[str]) -> list[str]:
    classes = (entry.strip().removesuffix(".class") for entry in entries if entry.endswith(".class"))
    return [name.replace("/", ".") for name in classes if "-" not in name]


def shuffled_names(setting: Setting) -> Path:
    """Every class of the JDK, and for the misses a sample of Spark's."""
    hits = class_names(output([setting.tool("jimage"), "list", setting.image]).splitlines())
    others = []
    for jar in sorted(setting.spark.glob("*.jar")):
        with ZipFile(jar) as archive:
            others += class_names(archive.namelist())
    dice = random.Random(1)
    names = hits + dice.sample(others, len(hits) // HITS_PER_MISS)
    dice.shuffle(names)
    file = setting.scratch / "names.txt"
    file.write_text("\n".join(names) + "\n", encoding="utf-8")
    return file


def peer(setting: Setting, *words: str | Path) -> Command:
    return [setting.tool("java"), ROOTS, "-cp", setting.peers, *words]


def lookup(setting: Setting) -> Row:
    def side(command: Command) -> Side:
        return Side(
            command,
            answer=lambda run: [json.loads(run.stdout)[key] for key in ("names", "owned")],
            own_seconds=lambda run: json.loads(run.stdout)["lookup_ns"] / 1e9,
        )

    names = shuffled_names(setting)
    ours = setting.bootlayer("bench", "--names", names, "--format=json", "--", ROOTS)
    work = "Class name to module, beside a warm `ConcurrentHashMap`"
    return Row(work, side(peer(setting, "Lookup", names)), side(ours), runs=3)


def resolve(setting: Setting) -> Row:
    def seconds(run: Run) -> float:
        return float(json.loads(run.stdout)["resolve_us"]) / 1e6

    def our_graph(_: Run) -> object:
        modules = json.loads(output(setting.bootlayer("resolve", "--format=json", "--", ROOTS)))["modules"]
        return len(modules), sum(len(set(module["reads"]) - {"ALL-UNNAMED"}) for module in modules)

    def their_graph(run: Run) -> object:
        return json.loads(run.stdout)["modules"], json.loads(run.stdout)["reads"]

    jdk = Side(peer(setting, "Resolve"), their_graph, seconds)
    ours = Side(setting.bootlayer("bench", "--format=json", "--", ROOTS), our_graph, seconds)
    return Row("Resolving and binding, beside a warm `Configuration.resolveAndBind`", jdk, ours, runs=3)


ROWS = {"lookup": lookup, "resolve": resolve}
