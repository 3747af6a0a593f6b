"""Real sets of jars, from source packages on PyPI, and changed copies of them."""

import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZipFile


@dataclass(frozen=True)
class Corpus:
    name: str
    version: str
    package: str
    pattern: str
    """Where its jars are in the package."""
    main_class: str

    def fetch(self) -> Path:
        """The directory of the jars, in the user's cache. The first call downloads them."""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bootlayer"
        jars = cache / f"{self.name.lower()}-{self.version}"
        if not jars.exists():
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cache) as download:
                pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", self.package]
                wanted = f"{self.package}=={self.version}"
                subprocess.run([*pip, "--dest", download, wanted], stdout=sys.stderr, check=True)
                unpacked = Path(download, "jars")
                self.unpack(next(Path(download).glob("*.tar.gz")), unpacked)
                unpacked.rename(jars)
        return jars

    def unpack(self, package: Path, into: Path) -> None:
        into.mkdir()
        with tarfile.open(package) as archive:
            for member in archive:
                path = PurePosixPath(member.name)
                if path.match(self.pattern) and (content := archive.extractfile(member)):
                    (into / path.name).write_bytes(content.read())


SPARK = Corpus("Spark", "4.0.1", "pyspark", "deps/jars/*.jar", "org.apache.spark.deploy.SparkSubmit")
FLINK = Corpus(
    "Flink", "2.1.1", "apache-flink-libraries", "deps/lib/*.jar", "org.apache.flink.client.cli.CliFrontend"
)

DROPPED_CLASS = "org.apache.commons.lang3.StringEscapeUtils"


def without(jar: Path, is_dropped: Callable[[str], bool], directory: Path) -> Path:
    """A copy of the jar in `directory` that lacks some entries, or the jar itself if it has none of them."""
    with ZipFile(jar) as archive:
        if not any(map(is_dropped, archive.namelist())):
            return jar
        with ZipFile(directory / jar.name, "w") as copy:
            for entry in archive.infolist():
                if not is_dropped(entry.filename):
                    copy.writestr(entry, archive.read(entry))
    return directory / jar.name


def swap_in_spark(spark: Path, directory: Path) -> tuple[Path, Path]:
    """One of Spark's jars that many others use, and a build of it in `directory` that lacks a class."""
    jar = next(spark.glob("commons-lang3-*.jar"))
    return jar, without(jar, (DROPPED_CLASS.replace(".", "/") + ".class").__eq__, directory)


def launch(corpus: Corpus, jars: Path, replaced: dict[Path, Path] | None = None) -> list[str]:
    """The arguments of `java` that start the main class, with some jars in place of others."""
    path = [(replaced or {}).get(jar, jar) for jar in sorted(jars.glob("*.jar"))]
    return ["-cp", os.pathsep.join(map(str, path)), corpus.main_class]
