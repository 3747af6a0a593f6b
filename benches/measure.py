"""Runs the two sides of a row in turn, so that both meet the same noise."""

import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

LAUNCH_VARIABLES = {"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in LAUNCH_VARIABLES}


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str
    seconds: float


def status_and_lines(run: Run) -> object:
    """Sorted, because the JDK's order of lines often varies."""
    return run.status, sorted(run.stdout.splitlines())


@dataclass(frozen=True)
class Side:
    command: Command
    answer: Callable[[Run], object] = status_and_lines
    """What must be equal on both sides."""
    own_seconds: Callable[[Run], float] | None = None
    """For a program that times its own warm rounds. The best counts, where otherwise the median does."""
    prepare: Callable[[], None] = lambda: None
    """Runs before each run, off the clock."""


@dataclass(frozen=True)
class Row:
    work: str
    jdk: Side
    ours: Side
    runs: int


@dataclass(frozen=True)
class Figures:
    seconds: float
    peak_bytes: int | None


@dataclass(frozen=True)
class Result:
    jdk: Figures
    ours: Figures
    agreed: bool


def run(command: Command) -> Run:
    """Output goes to files, so that the time does not depend on how fast a pipe is read."""
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        words = list(map(str, command))
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1),
            (os.POSIX_SPAWN_DUP2, stderr.fileno(), 2),
        ]
        # `subprocess` would add its own set-up to the time of a process that takes 3 ms.
        started = time.perf_counter()
        _, ending = os.waitpid(os.posix_spawnp(words[0], words, ENVIRONMENT, file_actions=streams), 0)
        seconds = time.perf_counter() - started
        stdout.seek(0)
        stderr.seek(0)
        return Run(os.waitstatus_to_exitcode(ending), stdout.read(), stderr.read(), seconds)


def output(command: Command) -> str:
    """The standard output of a command that must succeed."""
    done = run(command)
    if done.status != 0:
        sys.exit(f"{' '.join(map(str, command))} exited with {done.status}:\n{done.stdout}{done.stderr}")
    return done.stdout


def peak_bytes(side: Side) -> int | None:
    """Needs GNU time: the kernel would count this script's own memory in a direct child's peak."""
    gnu_time = shutil.which("gtime" if sys.platform == "darwin" else "time")
    if gnu_time is None:
        return None
    side.prepare()
    return 1024 * int(run([gnu_time, "--format=\n%M", *side.command]).stderr.split()[-1])


def measure(row: Row, runs: int) -> Result:
    def once(side: Side) -> Run:
        side.prepare()
        return run(side.command)

    def figures(side: Side, timed: Sequence[Run]) -> Figures:
        if side.own_seconds:
            return Figures(min(map(side.own_seconds, timed)), None)
        return Figures(statistics.median(run.seconds for run in timed), peak_bytes(side))

    # This first, untimed run also warms the page cache.
    theirs, ours = (side.answer(once(side)) for side in (row.jdk, row.ours))
    if theirs != ours:
        print(f"{row.work}:\n  the JDK has {theirs!r:.400}\n  bootlayer has {ours!r:.400}", file=sys.stderr)
    jdk_runs, our_runs = zip(*((once(row.jdk), once(row.ours)) for _ in range(runs)), strict=True)
    return Result(figures(row.jdk, jdk_runs), figures(row.ours, our_runs), theirs == ours)
