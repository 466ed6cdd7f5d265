"""The wording that the file formats share."""

import re
from collections import Counter
from typing import get_args

from adaboost_verify.report_data import ClauseResult, Finding, ReportData, Status
from adaboost_verify.reports import headlines
from adaboost_verify.reports.witness import counted, describe

STATUSES: tuple[Status, ...] = get_args(Status)

# What XML forbids, and what would steer a terminal or reorder the text around it.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with each control character spelled out, but for tabs and line ends."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def counts(report: ReportData) -> dict[Status, int]:
    """The clauses that bind the implementation, by status. Facts of the theory earn it nothing."""
    found = Counter(result.status for result in report.clauses if result.kind == "I")
    return {status: found[status] for status in STATUSES}


def stage_rows(report: ReportData) -> list[tuple[str, str, str]]:
    """Each stage, its status, and on what it was verified."""
    return [
        (
            each.stage,
            each.status,
            f"{each.evidence} in {counted(each.cases, 'case')}" * bool(each.cases),
        )
        for each in report.stages
    ]


def notes(report: ReportData) -> list[str]:
    """What limits the report, beginning with how many cases it rests on."""
    return [headlines.coverage(report.coverage)] * bool(report.stages) + report.notes


def ratio(result: ClauseResult) -> str:
    """A clause's largest residual ÷ bound, if it compared anything."""
    return f"{float(result.worst):.2g}" if result.cases else ""


def remarks(finding: Finding) -> list[tuple[str, str]]:
    """The titled sentences that explain a finding."""
    titled = [
        ("Likely cause", finding.cause.text if finding.cause else ""),
        ("Why it is accepted" if finding.status == "known" else "Why it warns", finding.reason),
        ("Shows with", ", ".join(finding.circumstances)),
        ("Also breaks", ", ".join(finding.also)),
    ]
    return [(title, text) for title, text in titled if text]


def exhibits(finding: Finding) -> list[tuple[str, str]]:
    """The titled blocks of a finding whose layout matters."""
    titled = [
        ("Counterexample", describe(finding.witness) if finding.witness else ""),
        ("Its output", finding.output),
        ("Run it again", finding.replay),
    ]
    return [(title, text) for title, text in titled if text]


def provenance(report: ReportData) -> list[tuple[str, str]]:
    """What it takes to get the same report again."""
    settings = {"seed": report.seed, "effort": report.effort}
    return [
        *report.versions.items(),
        *((name, str(value)) for name, value in settings.items() if value is not None),
        *((f"SHA-256 of {role}", digest) for role, digest in report.inputs.items()),
    ]
