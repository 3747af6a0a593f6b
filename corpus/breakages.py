"""Ways to break an application, and what a real JVM makes of each."""

import hashlib
import os
import random
import re
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from applications import CACHE, HERE, Application, library

RELEASE = 21
OTHER_RELEASES = [11, 17, 25]
SECONDS_FOR_A_JOB = 40
LINKAGE_ERROR = re.compile(
    r"java\.lang\.(?:reflect\.)?(?:NoClassDefFoundError|ClassNotFoundException|NoSuch(?:Method|Field)Error"
    r"|IllegalAccessError|IncompatibleClassChangeError|AbstractMethodError|VerifyError|LinkageError"
    r"|UnsupportedClassVersionError|InaccessibleObjectException): .*"
)


@dataclass(frozen=True)
class Breakage:
    """With nothing given, the application as it should be."""

    removed: str | None = None
    replacement: str | None = None
    """The Maven coordinates of what takes the removed jar's place."""
    dropped_option: str | None = None
    release: int = RELEASE

    def __str__(self) -> str:
        if self.removed:
            return f"{self.replacement or 'nothing'} for {Path(self.removed).name}"
        return f"without {self.dropped_option}" if self.dropped_option else f"on JDK {self.release}"


@dataclass(frozen=True)
class Launch:
    directory: Path
    command: list[str]
    changed_classes: set[str]
    """The classes of the jars that went and came."""


def classes_in(jar: Path) -> set[str]:
    if not jar.is_file():
        return {".".join(path.relative_to(jar).with_suffix("").parts) for path in jar.rglob("*.class")}
    with ZipFile(jar) as archive:
        return {name[:-6].replace("/", ".") for name in archive.namelist() if name.endswith(".class")}


@contextmanager
def launch(application: Application, breakage: Breakage, jdks: Path) -> Iterator[Launch]:
    """A copy of the application with the breakage made."""
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        directory = Path(scratch, "application")
        shutil.copytree(application.home, directory, copy_function=os.link)
        changed: set[str] = set()
        if breakage.removed:
            changed |= classes_in(directory / breakage.removed)
            (directory / breakage.removed).unlink()
            if breakage.replacement:
                os.link(library(breakage.replacement), directory / breakage.removed)
                changed |= classes_in(directory / breakage.removed)
        options = [option for option in application.options if option != breakage.dropped_option]
        yield Launch(
            directory, application.command(jdks / str(breakage.release), options, directory), changed
        )


def failure(application: Application, breakage: Breakage, jdks: Path) -> str | None:
    """What the JVM prints if the job fails. The answer is kept, since it does not depend on bootlayer."""
    kept = CACHE / "runs" / hashlib.sha256(f"{application.home.name} {breakage!r}".encode()).hexdigest()
    if not kept.exists():
        with launch(application, breakage, jdks) as broken:
            status, output = run(broken, [])
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(f"{status}\n{output}")
    first_line, _, output = kept.read_text().partition("\n")
    return None if first_line == "0" else output


def run(job: Launch, options: list[str]) -> tuple[int | None, str]:
    """The status is None for a job that hangs, as a service does whose main thread has died."""
    variable = " ".join(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", *options])
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        try:
            status = subprocess.run(
                job.command,
                env={**os.environ, "JAVA_TOOL_OPTIONS": variable},
                cwd=job.directory,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=SECONDS_FOR_A_JOB,
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        output.seek(0)
        return status, output.read()


def jars_that_load(application: Application, jdks: Path) -> list[str]:
    """Runs the job intact, which must work."""
    kept = CACHE / f"{application.home.name}.loaded"
    if not kept.exists():
        with launch(application, Breakage(), jdks) as intact:
            status, output = run(intact, ["-Xlog:class+load:file=loaded.log::filecount=0"])
            if status != 0:
                raise SystemExit(f"{application.name} fails intact:\n{output}")
            log = (intact.directory / "loaded.log").read_text()
        kept.write_text("\n".join(jar for jar in application.jars() if f"/{jar}" in log))
    return kept.read_text().split()


def choose(application: Application, jars: list[str], seed: int) -> list[Breakage]:
    """Up to six removed jars, three swapped ones, two dropped options, and one other JDK."""
    chance = random.Random(f"{seed} {application.name}")
    versions: dict[str, list[str]] = tomllib.loads((HERE / "versions.toml").read_text())
    swaps = [
        Breakage(jar, f"{name}:{version}")
        for jar in jars
        for name, others in versions.items()
        for version in others
        if re.search(rf"[/.]{re.escape(name.split(':')[1])}-\d", jar) and f"-{version}." not in jar
    ]
    kinds = [
        (6, [Breakage(jar) for jar in jars]),
        (3, swaps),
        (2, [Breakage(dropped_option=option) for option in application.options if option.startswith("--")]),
        (1, [Breakage(release=release) for release in OTHER_RELEASES]),
    ]
    return [breakage for most, kind in kinds for breakage in chance.sample(kind, min(most, len(kind)))]
