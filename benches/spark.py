"""Apache Spark's jars, a real corpus, from its source package on PyPI."""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

VERSION = "4.0.1"


def fetch() -> Path:
    """The directory of the jars, in the user's cache. The first call downloads 430 MB."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bootlayer"
    jars = cache / f"spark-{VERSION}"
    if not jars.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as download:
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", "pyspark"]
            subprocess.run([*pip, "--dest", download, f"pyspark=={VERSION}"], stdout=sys.stderr, check=True)
            unpacked = Path(download, "jars")
            unpack_jars(Path(download, f"pyspark-{VERSION}.tar.gz"), unpacked)
            unpacked.rename(jars)
    return jars


def unpack_jars(package: Path, into: Path) -> None:
    into.mkdir()
    with tarfile.open(package) as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            if path.match("deps/jars/*.jar") and (content := archive.extractfile(member)):
                (into / path.name).write_bytes(content.read())
