"""Several reports as CSV, with a row for each target."""

import csv
import io
import re
from collections.abc import Sequence

from adaboost_verify.report_data import ReportData
from adaboost_verify.reports import headlines, overview
from adaboost_verify.reports.escaping import printable
from adaboost_verify.reports.wording import STATUSES, counts

# Columns are only ever added at the end, as scripts may read them by position.
_COUNTED = [status for status in STATUSES if status != "implied"]
HEADER = [
    "target",
    "verdict",
    *_COUNTED,
    "first failure",
    "what went wrong",
    "likely cause",
    "headline",
    "implied",
    "grade",
    "unverified stages",
    "cases",
    "stage",
    "line",
    "file",
    "cell",
]

# A spreadsheet would run such a cell as a formula, or read it as a number, date or truth value.
_NOT_TEXT = re.compile(r"(?i)[=+\-@＝＋－＠]|[\d.][\d.,:/%e+\- ]*$|(true|false)$")


def render_csv(reports: Sequence[ReportData]) -> str:
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons cannot start a cell mid-text.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([HEADER, *map(_row, reports)])
    return text.getvalue()


def _row(report: ReportData) -> list[str | int]:
    first = overview.first_failure(report)
    row = overview.row_of(report)
    return [
        _cell(report.target),
        report.verdict,
        *(counts(report)[status] for status in _COUNTED),
        _cell(first.clause if first else ""),
        _cell(first.message if first else ""),
        _cell(first.cause.text if first and first.cause else ""),
        _cell(report.headline.partition("\n")[0]),
        counts(report)["implied"],
        report.grade,
        " ".join(each.stage for each in report.stages if each.status == "unverified"),
        _cell(headlines.coverage(report.coverage)),
        row.stage or "",
        row.line or "",
        _cell(row.file or ""),
        "" if row.cell is None else row.cell,
    ]


def _cell(text: str) -> str:
    line = " ".join(printable(text).split())
    return f"'{line}" if _NOT_TEXT.match(line) else line
