"""Compares what bootlayer says of an application with what the JVM did."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from applications import Application
from breakages import LINKAGE_ERROR, Breakage, Launch, choose, failure, launch

Json = dict[str, Any]


@dataclass(frozen=True)
class Crash:
    """A breakage that ended in a linkage error."""

    breakage: Breakage
    error: str
    rank: int | None
    """Where the cause stands among the errors and warnings, from 1."""
    is_in_sight: bool


@dataclass(frozen=True)
class Score:
    application: Application
    link: list[Json]
    """The errors and warnings for the intact application."""
    check: list[Json]
    blind_spots: int
    crashes: list[Crash]
    false_errors: list[Breakage]
    """Breakages that the job survived, and for which `link` predicted a certain failure."""


def ask_bootlayer(binary: Path, command: str, job: Launch) -> Json:
    line = [str(binary), command, "--format", "json", "--", *job.command]
    report: Json = json.loads(
        subprocess.run(line, cwd=job.directory, stdout=subprocess.PIPE, check=False).stdout
    )
    return report


def loud(report: Json) -> list[Json]:
    return [finding for finding in report["findings"] if finding["severity"] != "note"]


def identity(finding: Json) -> object:
    return finding["code"], finding["subject"], finding.get("count") or len(finding.get("references", []))


def names_the_cause(finding: Json, job: Launch, errors: str) -> bool:
    """Whether it is about a class of the jar that changed or, if none did, one that the JVM's error names."""
    targets = [finding.get("class") or "", *(reference["to"] for reference in finding.get("references", []))]
    targets.append((finding.get("jvm_message") or "").replace("/", "."))
    classes = {
        name for target in targets for name in (target, target.split("(")[0].rpartition(".")[0]) if name
    }
    if job.changed_classes:
        return not classes.isdisjoint(job.changed_classes)
    if "UnsupportedClassVersionError" in errors:
        return bool(finding["code"] == "class-version-too-new")
    return any(target and target in errors.replace("/", ".") for target in targets)


def score(application: Application, ask: Callable[[str, Launch], Json], jdks: Path, seed: int) -> Score:
    with launch(application, Breakage(), jdks) as intact:
        linked, checked = ask("link", intact), ask("check", intact)
    crashes, false_errors = [], []
    for breakage in choose(application, jdks, seed):
        output = failure(application, breakage, jdks)
        errors = LINKAGE_ERROR.findall(output or "")
        with launch(application, breakage, jdks) as broken:
            findings = loud(ask("link", broken))
        if output is None and any(finding["severity"] == "error" for finding in findings):
            false_errors.append(breakage)
        if errors:
            # What was there before the breakage can't be its cause, but still stands in the reader's way.
            known = [identity(finding) for finding in loud(linked)]
            ranks = [
                rank
                for rank, finding in enumerate(findings, 1)
                if identity(finding) not in known and names_the_cause(finding, broken, "\n".join(errors))
            ]
            # A packaged application reads its libraries through a loader of its own.
            crashes.append(Crash(breakage, errors[0], min(ranks, default=None), not application.package))
    return Score(
        application, loud(linked), loud(checked), len(linked.get("blind_spots", [])), crashes, false_errors
    )
