"""The applications of the corpus, fetched with Maven into the user's cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bootlayer" / "corpus"
DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0"


def maven(directory: Path, *arguments: str) -> None:
    command = ["mvn", "--batch-mode", "--quiet", *arguments]
    subprocess.run(command, cwd=directory, stdout=sys.stderr, check=True)


def dependency(coordinates: str, more: str = "") -> str:
    group, artifact, version = coordinates.split(":")
    names = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
    return f"<dependency>{names}{more}</dependency>"


def library(coordinates: str) -> Path:
    """One jar, without its dependencies."""
    _, artifact, version = coordinates.split(":")
    jar = CACHE / "versions" / f"{artifact}-{version}.jar"
    if not jar.exists():
        maven(
            CACHE, f"{DEPENDENCY_PLUGIN}:copy", f"-Dartifact={coordinates}", f"-DoutputDirectory={jar.parent}"
        )
    return jar


def fetch(coordinates: list[str], directory: Path, bom: str | None = None) -> None:
    """Libraries, with what they need at run time."""
    managed = dependency(bom, "<type>pom</type><scope>import</scope>") if bom else ""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "pom.xml").write_text(f"""<project><modelVersion>4.0.0</modelVersion>
            <groupId>job</groupId><artifactId>job</artifactId><version>1</version>
            <dependencyManagement><dependencies>{managed}</dependencies></dependencyManagement>
            <dependencies>{"".join(map(dependency, coordinates))}</dependencies></project>""")
        goal = f"{DEPENDENCY_PLUGIN}:copy-dependencies"
        maven(Path(scratch), goal, "-DincludeScope=runtime", f"-DoutputDirectory={directory}")


def javac(jdk: Path, directory: Path, options: list[str], sources: list[Path]) -> None:
    lint = ["-Xlint:all,-path,-classfile,-processing", "-Werror", "-proc:none"]
    subprocess.run(
        [jdk / "bin/javac", "--release", "17", *lint, *options, *sources], cwd=directory, check=True
    )


@dataclass(frozen=True)
class Application:
    name: str
    run: str
    maven: list[str] = field(default_factory=list)
    bom: str | None = None
    package: str | None = None
    """What the job's own pom.xml builds, for an application with a layout of its own."""
    options: list[str] = field(default_factory=list)
    held_out: bool = False
    most_warnings: int = field(default=3, repr=False)

    @property
    def job(self) -> Path:
        return HERE / "jobs" / self.name

    @property
    def home(self) -> Path:
        """Where it is installed. A change to the application or to its job gives a new place."""
        files = b"".join(path.read_bytes() for path in sorted(self.job.rglob("*")) if path.is_file())
        return CACHE / f"{self.name}-{hashlib.sha256(repr(self).encode() + files).hexdigest()[:8]}"

    def install(self, jdk: Path) -> None:
        if self.home.exists():
            return
        building = self.home.with_suffix(".part")
        shutil.rmtree(building, ignore_errors=True)
        building.mkdir(parents=True)
        if self.job.exists():
            shutil.copytree(self.job, building, dirs_exist_ok=True)
        if self.package:
            maven(building, "package")
            (building / self.package).rename(self.home)
            shutil.rmtree(building)
            return
        self.build(building, jdk)
        building.rename(self.home)

    def build(self, building: Path, jdk: Path) -> None:
        fetch(self.maven, building / "lib", self.bom)
        if sources := list(building.glob("job/*.java")):
            javac(jdk, building, ["-cp", "lib/*", "-d", "classes"], sources)

    def command(self, jdk: Path, options: list[str], directory: Path) -> list[str]:
        path = [name for name in ["classes", *self.jars()] if (directory / name).exists()]
        class_path = [] if self.package else ["-cp", os.pathsep.join(path)]
        return [str(jdk / "bin/java"), *options, *class_path, *self.run.split()]

    def jars(self) -> list[str]:
        """Its libraries, relative to its home."""
        return sorted(str(jar.relative_to(self.home)) for jar in (self.home / "lib").rglob("*.jar"))


def all_applications() -> list[Application]:
    described = tomllib.loads((HERE / "applications.toml").read_text())
    return [Application(name, **keys) for name, keys in described.items()]
