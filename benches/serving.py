"""Loads a server on loopback for a few seconds, and prints what came of it as JSON.

`rows/serve.py` runs `nginx`, `bytes`, `first` and `batch`, and `rows/link.py` runs `relink`.
`swaps` has no peer, and is run by hand.
"""

import argparse
import hashlib
import json
import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

from corpora import SPARK, launch, swap_in_spark
from measure import ENVIRONMENT, Command, output

BATCH = 10_000
SWAPS = 1000
NGINX = """daemon off; worker_processes auto; pid {0}/pid; events {{}}
http {{
    access_log off; sendfile on; tcp_nopush on; keepalive_requests 10000000; open_file_cache max=100;
    client_body_temp_path {0}; proxy_temp_path {0}; fastcgi_temp_path {0};
    uwsgi_temp_path {0}; scgi_temp_path {0};
    server {{ listen 127.0.0.1:{1}; root {0}; }}
}}"""


def fetch(url: str, body: bytes | None = None) -> bytes:
    with build_opener(ProxyHandler({})).open(url, body, timeout=120) as response:
        return bytes(response.read())


@contextmanager
def running(command: Command) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=ENVIRONMENT
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(options: argparse.Namespace, class_path: str, *main: str) -> Iterator[tuple[str, int]]:
    """The base URL and the process's id."""
    with running([options.binary, "--jdk", options.jdk, "serve", "--", "-cp", class_path, *main]) as process:
        assert process.stdout
        yield process.stdout.readline().split()[-1], process.pid


def load(url: str) -> object:
    answer = hashlib.sha256(fetch(url)).hexdigest()
    report = output(["wrk", "--threads=1", "--connections=32", "--duration=3s", url])
    rate = re.search(r"Requests/sec: +([\d.]+)", report)
    if rate is None or "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(report)
    return {"answer": answer, "seconds": 1 / float(rate[1])}


def nginx(options: argparse.Namespace, scratch: Path) -> object:
    with ZipFile(next(options.spark.glob("spark-core_*.jar"))) as jar:
        jar.extract(options.entry, scratch)
    scratch.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (scratch / "nginx.conf").write_text(NGINX.format(scratch, port))
    with running(["nginx", "-e", "stderr", "-c", scratch / "nginx.conf"]):
        time.sleep(0.5)
        return load(f"http://127.0.0.1:{port}/{options.entry}")


def class_bytes(options: argparse.Namespace, _: Path) -> object:
    with serving(options, f"{options.spark}/*") as (base, _pid):
        return load(f"{base}loaders/app/{options.entry}")


def timed_batch(base: str, names: list[str]) -> dict[str, object]:
    body = json.dumps({"names": names}).encode()
    started = time.perf_counter()
    rows = fetch(f"{base}api/which", body)
    seconds = time.perf_counter() - started
    return {"answer": hashlib.sha256(rows).hexdigest(), "seconds": seconds}


def first_batch(options: argparse.Namespace, _: Path) -> object:
    with serving(options, f"{options.spark}/*") as (base, _pid):
        return timed_batch(base, options.names.read_text().split()[-BATCH:])


def later_batch(options: argparse.Namespace, _: Path) -> object:
    """Names that were never asked for, once the classes are indexed, which the first batch starts."""
    names = options.names.read_text().split()
    with serving(options, f"{options.spark}/*") as (base, _pid):
        timed_batch(base, names[:BATCH])
        deadline = time.monotonic() + 60
        while b"\nbootlayer_census_classes 0\n" in fetch(f"{base}metrics"):
            if time.monotonic() > deadline:
                raise SystemExit("the classes were never indexed")
            time.sleep(0.05)
        return timed_batch(base, names[-BATCH:])


def summary(report: str) -> object:
    """The findings of a link, less the paths of jars."""
    findings = json.loads(report)["findings"]
    return [[finding.get(key) for key in ("code", "class", "reach", "count")] for finding in findings]


def relink(options: argparse.Namespace, scratch: Path) -> object:
    """The report of `api/link` on Spark, after an earlier one and the swap of a jar."""
    original, changed = swap_in_spark(options.spark, scratch)
    (scratch / "lib").mkdir()
    jar = Path(shutil.copy(original, scratch / "lib"))
    with serving(options, *launch(SPARK, options.spark, {original: jar})[1:]) as (base, _pid):
        fetch(f"{base}api/link")
        changed.rename(jar)
        deadline = time.monotonic() + 30
        while b"\nbootlayer_generation 1\n" in fetch(f"{base}metrics"):
            if time.monotonic() > deadline:
                raise SystemExit("the swap never showed")
            time.sleep(0.05)
        started = time.perf_counter()
        report = fetch(f"{base}api/link")
        seconds = time.perf_counter() - started
        return {"answer": summary(report.decode()), "seconds": seconds}


def swaps(options: argparse.Namespace, scratch: Path) -> object:
    """Resident memory in MB after each hundred swaps of a jar that stands before Spark's."""

    def write(version: int) -> None:
        with ZipFile(scratch / "next", "w") as jar:
            jar.writestr("version", str(version))
        (scratch / "next").rename(scratch / "app.jar")

    write(0)
    memory = {}
    with serving(options, f"{scratch}/app.jar:{options.spark}/*") as (base, pid):
        for version in range(1, SWAPS + 1):
            write(version)
            deadline = time.monotonic() + 30
            while fetch(f"{base}loaders/app/version") != b"%d" % version:
                if time.monotonic() > deadline:
                    raise SystemExit(f"swap {version} never showed")
                time.sleep(0.01)
            fetch(f"{base}api/which?name=org.apache.spark.SparkConf")
            if version % 100 == 0:
                memory[version] = int(output(["ps", "-o", "rss=", "-p", str(pid)])) // 1000
    return memory


def main() -> None:
    tasks = {
        "nginx": nginx,
        "bytes": class_bytes,
        "first": first_batch,
        "batch": later_batch,
        "relink": relink,
        "swaps": swaps,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    for name in ("binary", "jdk", "spark", "names"):
        parser.add_argument(f"--{name}", type=Path, required=name != "names")
    parser.add_argument("--entry")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="bootlayer-bench-") as scratch:
        print(json.dumps(tasks[options.task](options, Path(scratch))))


if __name__ == "__main__":
    main()
