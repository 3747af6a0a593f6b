"""Compares what bootlayer says of an application with what the JVM did."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from applications import Application
from breakages import LINKAGE_ERROR, Breakage, Launch, choose, failure, jars_that_load, launch

Json = dict[str, Any]


@dataclass(frozen=True)
class Crash:
    """A breakage that ended in a linkage error."""

    breakage: Breakage
    error: str
    rank: int | None
    """Where the cause stands among the errors and warnings, from 1."""
    new_findings: int
    """How many causes the breakage adds to the errors and warnings."""
    names_jar: bool
    """Whether the first of those names the jar that changed."""
    is_explained: bool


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


def ask_bootlayer(binary: Path, command: str, job: Launch, log: str = "") -> Json:
    line = [str(binary), command, "--format", "json", "--", *job.command]
    done = subprocess.run(line, cwd=job.directory, input=log, capture_output=True, text=True, check=False)
    report: Json = json.loads(done.stdout) if done.returncode < 2 else {"findings": []}
    return report


def loud(report: Json) -> list[Json]:
    """The errors and warnings that are causes, each with the references of its effects."""
    causes: list[Json] = []
    for finding in report["findings"]:
        if not finding.get("caused_by"):
            causes.append({**finding, "references": list(finding.get("references", []))})
        elif finding["severity"] != "note":
            causes[-1]["references"] += [*finding.get("references", []), {"to": finding.get("class") or ""}]
    return [cause for cause in causes if cause["severity"] != "note"]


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


def score(application: Application, ask: Callable[..., Json], jdks: Path, seed: int) -> Score:
    with launch(application, Breakage(), jdks) as intact:
        linked, checked = ask("link", intact), ask("check", intact)
    crashes, false_errors = [], []
    for breakage in choose(application, jars_that_load(application, jdks), seed):
        output = failure(application, breakage, jdks)
        errors = LINKAGE_ERROR.findall(output or "")
        with launch(application, breakage, jdks) as broken:
            findings = loud(ask("link", broken))
            explained = loud(ask("explain", broken, output)) if errors else []
        if output is None and any(finding["severity"] == "error" for finding in findings):
            false_errors.append(breakage)
        if errors:
            # What was there before the breakage can't be its cause, but still stands in the reader's way.
            known = [identity(finding) for finding in loud(linked)]
            new = [(rank, one) for rank, one in enumerate(findings, 1) if identity(one) not in known]
            text, jar = "\n".join(errors), Path(breakage.removed or "").name
            crashes.append(
                Crash(
                    breakage,
                    errors[0],
                    rank=min((rank for rank, one in new if names_the_cause(one, broken, text)), default=None),
                    new_findings=len(new),
                    names_jar=bool(new) and jar in new[0][1].get("libraries", []),
                    is_explained=any(
                        names_the_cause(one, broken, text)
                        or (breakage.replacement and jar in one["libraries"])
                        for one in explained[:1]
                    ),
                )
            )
    return Score(
        application, loud(linked), loud(checked), len(linked.get("blind_spots", [])), crashes, false_errors
    )
