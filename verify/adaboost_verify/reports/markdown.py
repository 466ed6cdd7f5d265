"""A Markdown summary, for a CI job's page or a pull request."""

import re
from collections.abc import Iterable, Iterator, Sequence

from adaboost_verify.report_data import Finding, ReportData
from adaboost_verify.reports.wording import (
    STATUSES,
    counts,
    exhibits,
    notes,
    printable,
    provenance,
    ratio,
    remarks,
    stage_rows,
)

MARKS = {"pass": "✅", "fail": "❌", "inconclusive": "❔", "warn": "⚠️", "known": "📌"}

# Whatever could start markup, mathematics, a mention, a list or a link that is made unasked.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$#@!]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


def render(reports: Sequence[ReportData]) -> str:
    blocks = [_overview(reports)] if len(reports) > 1 else []
    blocks += [block for report in reports for block in _section(report)]
    return "\n\n".join(blocks) + "\n"


def _overview(reports: Sequence[ReportData]) -> str:
    rows = ([report.target, report.grade, *counts(report).values()] for report in reports)
    return _table(["Target", "Grade", *STATUSES], rows)


def _section(report: ReportData) -> Iterator[str]:
    yield f"## {MARKS[report.verdict]} {report.grade.capitalize()}: {_text(report.target)}"
    yield _text(report.headline)
    yield from (f"{MARKS['fail']} {_text(problem)}" for problem in report.problems)
    for finding in report.findings:
        yield from _finding(finding)
    if report.stages:
        yield _table(["Stage", "Status", "Evidence"], stage_rows(report))
    if notes(report):
        yield "### Notes"
        yield "\n".join(f"- {_text(note)}" for note in notes(report))
    if report.clauses:
        yield _folded("Every clause", _clauses(report))
    if facts := provenance(report):
        yield _folded("Versions and inputs", _table(["Name", "Value"], facts))


def _finding(finding: Finding) -> Iterator[str]:
    yield f"### {MARKS[finding.status]} {finding.status}: {_text(finding.clause)}"
    yield _text(finding.message)
    yield from (f"**{title}:** {_text(text)}" for title, text in remarks(finding))
    yield from (f"**{title}:**\n\n{_fenced(text)}" for title, text in exhibits(finding))


def _clauses(report: ReportData) -> str:
    rows = (
        [result.id, result.kind, result.status, f"{result.cases:,}", ratio(result), result.detail]
        for result in report.clauses
    )
    return _table(["Clause", "Kind", "Status", "Cases", "Residual ÷ bound", "Detail"], rows)


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_text(str(cell)) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(printable(text).split()))


def _fenced(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", f"`` {text}"))))
    return f"{fence}text\n{printable(text).rstrip()}\n{fence}"
