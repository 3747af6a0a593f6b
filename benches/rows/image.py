"""`bootlayer image` beside `jimage`, on the JDK's own runtime image."""

import hashlib
import shutil
from pathlib import Path

from measure import Command, Row, Run, Side
from setting import Setting


def printing(setting: Setting, task: str) -> Row:
    jdk = Side([setting.tool("jimage"), task, setting.image])
    return Row(f"`jimage {task}`", jdk, Side([setting.binary, "image", task, setting.image]), runs=11)


def digest(directory: Path) -> str:
    whole = hashlib.sha256()
    for file in sorted(path for path in directory.rglob("*") if path.is_file()):
        whole.update(bytes(file.relative_to(directory)) + hashlib.sha256(file.read_bytes()).digest())
    return whole.hexdigest()


def extract(setting: Setting) -> Row:
    directory = setting.scratch / "extracted"

    def answer(run: Run) -> object:
        return run.status, digest(directory)

    def side(program: Command) -> Side:
        command = [*program, "extract", "--dir", directory, setting.image]
        return Side(command, answer, prepare=lambda: shutil.rmtree(directory, ignore_errors=True))

    return Row("`jimage extract`", side([setting.tool("jimage")]), side([setting.binary, "image"]), runs=5)


ROWS = {
    "list": lambda setting: printing(setting, "list"),
    "verify": lambda setting: printing(setting, "verify"),
    "extract": extract,
}
