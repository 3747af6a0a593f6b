"""What the rows work with: the two programs, a scratch directory and the inputs."""

import os
import platform
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from corpora import FLINK, SPARK
from measure import Command, output

REPOSITORY = Path(__file__).resolve().parent.parent


@dataclass
class Setting:
    binary: Path
    jdk: Path
    scratch: Path
    given_spark: Path | None
    given_flink: Path | None

    def tool(self, name: str) -> Path:
        return self.jdk / "bin" / name

    def bootlayer(self, *words: str | Path) -> Command:
        return [self.binary, "--jdk", self.jdk, *words]

    @property
    def image(self) -> Path:
        return self.jdk / "lib/modules"

    @cached_property
    def spark(self) -> Path:
        """A directory of Spark's jars."""
        return self.given_spark or SPARK.fetch()

    @cached_property
    def flink(self) -> Path:
        """A directory of Flink's jars."""
        return self.given_flink or FLINK.fetch()

    @cached_property
    def peers(self) -> Path:
        """The compiled classes of `peers/`."""
        classes = self.scratch / "peers"
        output([self.tool("javac"), "-d", classes, *(REPOSITORY / "benches/peers").glob("*.java")])
        return classes

    def description(self) -> str:
        jdk = output([self.tool("java"), "--version"]).splitlines()[0]
        return f"{jdk}; {platform.system()} {platform.machine()}, {os.cpu_count()} cores"
