"""Several targets at a glance: a row for each, and a count of each grade."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from rich.console import Console
from rich.table import Table

from adaboost_verify.report_data import Finding, Grade, ReportData, Row
from adaboost_verify.reports import excerpts, headlines, wording
from adaboost_verify.reports.layout import STYLES, rendered, text, wrapped
from adaboost_verify.reports.witness import counted

HEADER = ["Target", "Grade", "Stage", "Line", "First finding"]


def first_failure(report: ReportData) -> Finding | None:
    return next(iter(wording.failures(report)), None)


def row_of(report: ReportData) -> Row:
    first = first_failure(report)
    if first is None:
        return Row(report.target, report.grade)
    stage = headlines.stage_of(first) or None
    if first.location is None:
        return Row(report.target, report.grade, stage)
    place = first.location
    return Row(report.target, report.grade, stage, place.first_line, place.file, place.cell)


def cells(report: ReportData) -> list[str]:
    """What goes under `HEADER`."""
    first = first_failure(report)
    stage = headlines.stage_of(first) if first else ""
    if report.grade == "unchecked":
        remark = report.headline.partition("\n")[0]
    else:
        remark = first.clause if first else next(iter(report.problems), "")
    return [report.target, report.grade, stage, _line(report, first), remark]


def grade_counts(reports: Sequence[ReportData]) -> dict[Grade, int]:
    found = Counter(report.grade for report in reports)
    return {grade: found[grade] for grade in get_args(Grade)}


def totals(reports: Sequence[ReportData]) -> str:
    counts = ", ".join(f"{count:,} {grade}" for grade, count in grade_counts(reports).items())
    return f"{counted(len(reports), 'target')}: {counts}."


def render(reports: Sequence[ReportData], console: Console) -> str:
    """A reason why a target is unchecked is too long for its row, and goes below the table."""
    table = Table(*HEADER, box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    reasons = []
    for report in reports:
        target, grade, stage, line, remark = cells(report)
        if remark and (grade == "unchecked" or not first_failure(report)):
            reasons += wrapped(text(target, "bold"), console) + wrapped(text(remark), console, 2)
            remark = "see below"
        table.add_row(text(target), text(grade, STYLES[grade]), *map(text, (stage, line, remark)))
    return rendered([[text(totals(reports), "bold")], table, reasons], console)


def _line(report: ReportData, finding: Finding | None) -> str:
    """With the file, if that is not the target's own."""
    if finding is None or finding.location is None:
        return ""
    file, lines = finding.location.file, excerpts.lines_of(finding.location)
    return lines if f"{report.target}:".startswith(f"{file}:") else f"{file}:{lines}"
