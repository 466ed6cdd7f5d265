"""Several reports as CSV, with a row for each target."""

import csv
import io
import re

from adaboost_verify.report import Report
from adaboost_verify.reports.wording import STATUSES, counts, printable

HEADER = [
    "target",
    "verdict",
    *STATUSES,
    "first failure",
    "what went wrong",
    "likely cause",
    "headline",
]

# A spreadsheet would run such a cell as a formula, or read it as a number, date or truth value.
_NOT_TEXT = re.compile(r"(?i)[=+\-@＝＋－＠]|[\d.][\d.,:/%e+\- ]*$|(true|false)$")


def render_csv(reports: list[Report]) -> str:
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons cannot start a cell mid-text.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([HEADER, *map(_row, reports)])
    return text.getvalue()


def _row(report: Report) -> list[str | int]:
    first = next((finding for finding in report.findings if finding.status == "fail"), None)
    return [
        _cell(report.target),
        report.verdict,
        *counts(report).values(),
        _cell(first.clause if first else ""),
        _cell(first.message if first else ""),
        _cell(first.cause.text if first and first.cause else ""),
        _cell(report.headline.partition("\n")[0]),
    ]


def _cell(text: str) -> str:
    line = " ".join(printable(text).split())
    return f"'{line}" if _NOT_TEXT.match(line) else line
