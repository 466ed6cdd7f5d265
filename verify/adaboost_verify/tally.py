"""Adding up judgements, clause by clause, and making the report."""

import platform
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from typing import Any

from adaboost_spec.clauses import CLAUSES
from adaboost_spec.core.clause import Clause
from adaboost_spec.formats.arrays import number
from adaboost_spec.judge.judging import Judgement
from adaboost_verify.errors import CannotRun
from adaboost_verify.report import REPORT_VERSION, ClauseResult, Finding, Report, Status, Verdict
from adaboost_verify.reports.witness import counted

# If none of these could be judged, nothing was learned about the boosting itself.
_CORE = ("step.coefficient", "update.unrolled", "training.error-bound")
_SEVERITY = ("fail", "warn", "known")


@dataclass
class Tally:
    cases: Counter[str] = field(default_factory=Counter)
    worst: dict[str, float] = field(default_factory=dict)
    # The values that each boundary policy was seen to have.
    policies: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    notes: list[str] = field(default_factory=list)
    too_slow: int = 0
    # False if the work was cut short.
    complete: bool = True

    def add(self, judgement: Judgement) -> None:
        ratios = {clause.id: ratio for clause, ratio in judgement.held.items()}
        for clause, comparison in judgement.violations:
            ratios[clause.id] = comparison.ratio
        for clause, comparison in judgement.earlier.violations if judgement.earlier else ():
            ratios.setdefault(clause.id, comparison.ratio)
        self.cases.update(ratios.keys())
        self._keep_worst(ratios)

    def stop(self, reason: str) -> None:
        self.notes.append(f"The check stopped early: {reason}.")
        self.complete = False

    def merge(self, other: "Tally") -> None:
        self.cases += other.cases
        self._keep_worst(other.worst)
        for name, values in other.policies.items():
            self.policies[name] |= values
        self.notes += other.notes
        self.too_slow += other.too_slow
        self.complete &= other.complete

    def _keep_worst(self, ratios: dict[str, float]) -> None:
        for clause, ratio in ratios.items():
            self.worst[clause] = max(self.worst.get(clause, 0.0), ratio)


def check_required(required: list[str]) -> None:
    for name in required:
        if name not in CLAUSES:
            raise CannotRun(
                f"There is no clause {name} to require. `adaboost-verify explain` lists them."
            )


def make_report(
    tally: Tally,
    findings: list[Finding],
    problems: list[str],
    *,
    job: Any,
    strict: bool,
    required: list[str],
    **details: Any,
) -> Report:
    findings = sorted(findings, key=lambda finding: _SEVERITY.index(finding.status))
    clauses = [clause for clause in CLAUSES.values() if job == "check" or clause.kind == "I"]
    results = [_result(clause, tally, findings, job) for clause in clauses]
    observed = {result.id for result in results if result.status != "unobservable"}
    problems = problems + [
        f"{name} is required, but was unobservable." for name in required if name not in observed
    ]
    own = [result for result in results if result.kind == "I"]
    verdict = _verdict(own, findings, problems, strict, tally.complete)
    return Report(
        version=REPORT_VERSION,
        job=job,
        verdict=verdict,
        findings=findings,
        problems=problems,
        headline=_headline(verdict, own, problems, tally.complete),
        clauses=results,
        notes=_notes(tally),
        strict=strict,
        versions=versions(),
        **details,
    )


def _notes(tally: Tally) -> list[str]:
    cases = counted(tally.too_slow, "large case")
    slow = f"It was too slow on {cases}. Raise --timeout to check more."
    return [slow] * bool(tally.too_slow) + list(dict.fromkeys(tally.notes))


def versions() -> dict[str, str]:
    libraries = {
        "numpy": "numpy",
        "mpmath": "mpmath",
        "hypothesis": "hypothesis",
        "scikit-learn": "sklearn",
    }
    loaded = {
        name: sys.modules[module].__version__
        for name, module in libraries.items()
        if module in sys.modules
    }
    return {"adaboost-verify": _own_version(), "python": platform.python_version(), **loaded}


@cache
def _own_version() -> str:
    return version("adaboost-verify")


def _result(clause: Clause, tally: Tally, findings: list[Finding], job: str) -> ClauseResult:
    cases, worst = tally.cases[clause.id], number(tally.worst.get(clause.id, 0.0))
    about = [finding for finding in findings if clause.id in (finding.clause, *finding.also)]
    status: Status = "pass" if cases else "unobservable"
    detail = "" if cases else f"Needs {clause.observes or 'the check to finish'}."
    if not cases and job == "audit":
        detail = "It does not arise in this model, or only `check` can judge it."
    if about:
        own = [
            finding
            for finding in about
            if finding.clause == clause.id and finding.status == about[0].status
        ]
        status, detail = (
            about[0].status,
            own[0].message if own else f"Follows from {about[0].clause}.",
        )
    elif not cases and job == "check" and any(finding.status != "warn" for finding in findings):
        detail = f"Hidden by a failure, or needs {clause.observes}."
    return ClauseResult(clause.id, clause.kind, status, cases, worst, detail)


def _verdict(
    own: list[ClauseResult],
    findings: list[Finding],
    problems: list[str],
    strict: bool,
    complete: bool,
) -> Verdict:
    failing = ("fail", "warn") if strict else ("fail",)
    if problems or any(finding.status in failing for finding in findings):
        return "fail"
    is_observed = any(result.status != "unobservable" for result in own)
    return "pass" if is_observed and complete else "inconclusive"


def _headline(
    verdict: Verdict, own: list[ClauseResult], problems: list[str], complete: bool
) -> str:
    counts = Counter(result.status for result in own)
    phrases: dict[Status, str] = {
        "fail": "failed", "warn": "warned", "known": "failed as known", "pass": "passed",
        "unobservable": "could not be observed",
    }  # fmt: skip
    parts = [f"{counts[status]} {phrase}" for status, phrase in phrases.items() if counts[status]]
    text = f"Of {len(own)} clauses that bind an implementation, {', '.join(parts)}."
    if verdict == "pass" and not any(result.cases for result in own if result.id in _CORE):
        text += " Its steps and weights could not be checked."
    if problems:
        verb = "is" if len(problems) == 1 else "are"
        text += f" There {verb} {counted(len(problems), 'other problem')}."
    return text if complete else f"{text} The check did not finish."
