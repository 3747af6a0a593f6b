"""A chain of 100 layers of 10 modules, beside a warm JVM. Both sides start from parsed descriptors."""

import json
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from measure import Command, Row, Side, output
from setting import REPOSITORY, Setting

LAYERS = 100
MODULES = 10
CLASS = "l0m0.Api"


def directories(setting: Setting) -> list[Path]:
    """Each module requires the one before it, its twin in the parent layer, and the very first."""
    sources, classes = setting.scratch / "layer-sources", setting.scratch / "layer-classes"
    layers = [setting.scratch / f"layer-{layer}" for layer in range(LAYERS)]
    if sources.exists():
        return layers
    places = [(layer, module) for layer in range(LAYERS) for module in range(MODULES)]
    for layer, module in places:
        name = f"l{layer}m{module}"
        required = {(0, 0), (layer, max(module - 1, 0)), (max(layer - 1, 0), module)} - {(layer, module)}
        clauses = "".join(f"requires l{above}m{other}; " for above, other in sorted(required))
        (sources / name / name).mkdir(parents=True)
        (sources / name / "module-info.java").write_text(f"module {name} {{ {clauses}exports {name}; }}")
        (sources / name / name / "Api.java").write_text(f"package {name}; public class Api {{ }}")
    names = ",".join(f"l{layer}m{module}" for layer, module in places)
    output([setting.tool("javac"), "-nowarn", "--module-source-path", sources, "-d", classes, "-m", names])
    for layer, module in places:
        name = f"l{layer}m{module}"
        layers[layer].mkdir(exist_ok=True)
        with ZipFile(layers[layer] / f"{name}.jar", "w") as jar:
            for entry in ("module-info.class", f"{name}/Api.class"):
                jar.write(classes / name / entry, entry)
    return layers


def row(key: str, work: str, setting: Setting) -> Row:
    def side(command: Command) -> Side:
        return Side(
            command,
            answer=lambda run: json.loads(run.stdout)[key]["answer"],
            own_seconds=lambda run: float(json.loads(run.stdout)[key]["seconds"]),
        )

    layers = directories(setting)
    cargo: Command = ["cargo", "run", "--quiet", "--release", "--manifest-path", REPOSITORY / "Cargo.toml"]
    ours = side([*cargo, "--example", "time_layers", "--", setting.jdk, CLASS, *layers])
    jdk = side([setting.tool("java"), "-cp", setting.peers, "Layers", key, CLASS, *layers])
    return Row(work, jdk, ours, runs=2)


ROWS = {
    "make": partial(row, "make", f"Making {LAYERS} layers of {MODULES} modules, beside a warm JVM"),
    "near": partial(row, "near", "A module's class from 1 layer below, beside a warm `loadClass`"),
    "far": partial(row, "far", f"The same from {LAYERS - 1} layers below"),
}
