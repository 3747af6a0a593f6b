"""Programs that make their own loaders, which bootlayer knows only from a recording."""

import os
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from applications import DEPENDENCY_PLUGIN, HERE, Application, fetch, javac, maven

PLUGIN_LIBRARIES = [
    "com.fasterxml.jackson.core:jackson-databind:2.18.2",
    "commons-io:commons-io:2.18.0",
    "org.apache.commons:commons-text:1.13.0",
]


@dataclass(frozen=True)
class Host(Application):
    unpack: str | None = None
    conda: str | None = None
    plugin: list[str] | None = None

    def build(self, building: Path, jdk: Path) -> None:
        if not (self.unpack or self.conda):
            super().build(building, jdk)
        with tempfile.TemporaryDirectory(dir=building) as name:
            scratch = Path(name)
            if self.unpack:
                maven(
                    scratch, f"{DEPENDENCY_PLUGIN}:copy", f"-Dartifact={self.unpack}", "-DoutputDirectory=."
                )
                with tarfile.open(next(scratch.glob("*.tar.gz"))) as archive:
                    archive.extractall(scratch / "share")
            if self.conda:
                create = ["micromamba", "create", "-qy", "-c", "conda-forge", "--no-deps", "--always-copy"]
                subprocess.run([*create, "-p", scratch / "env", self.conda], check=True)
            for distribution in list(scratch.glob("**/share/*-*/bin")):
                distribution.parent.rename(building / "dist")
        if self.plugin:
            classes, libraries = self.plugin
            fetch(PLUGIN_LIBRARIES, building / libraries)
            sources = [HERE / "jobs/Work.java", *building.glob("plugin/*.java")]
            is_module = (building / "plugin/module-info.java").exists()
            path = ["-p", libraries] if is_module else ["-cp", f"{libraries}/*{os.pathsep}dist/lib/*"]
            javac(jdk, building, [*path, "-d", classes], sources)
        shutil.rmtree(building / "dist/webapps", ignore_errors=True)

    def jars(self) -> list[str]:
        """Those behind its own loaders."""
        directory = self.home / (self.plugin[1] if self.plugin else "dist/lib")
        return sorted(str(jar.relative_to(self.home)) for jar in directory.rglob("*.jar"))

    def command(self, jdk: Path, options: list[str], directory: Path) -> list[str]:
        return ["env", f"JAVA_HOME={jdk}", f"PATH={jdk / 'bin'}:{os.environ['PATH']}", *self.run.split()]


def all_hosts() -> list[Host]:
    return [Host(name, **keys) for name, keys in tomllib.loads((HERE / "hosts.toml").read_text()).items()]
