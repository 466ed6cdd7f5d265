"""The report for a terminal. Everything goes through `Text`, so that no markup is ever read."""

import io
import json
from collections.abc import Callable, Sequence
from functools import partial

from rich.console import Console
from rich.table import Table
from rich.text import Text

from adaboost_verify.report_data import ClauseResult, Finding, ReportData
from adaboost_verify.reports import wording

# Later findings mostly follow from these, and get a line each.
MOST_IN_FULL = 3

_STYLES = {
    "pass": "green", "warn": "yellow", "fail": "bold red", "known": "magenta",
    "unobservable": "dim", "implied": "cyan",
    "right": "green", "edge-cases": "yellow", "wrong": "red", "unchecked": "yellow",
    "verified": "green", "failed": "red", "suspect": "yellow", "unverified": "dim",
}  # fmt: skip


def plain_text(report: ReportData) -> str:
    return _captured(partial(show, report))


def findings_text(findings: list[Finding]) -> str:
    return _captured(partial(_show_findings, findings))


def show(report: ReportData, console: Console) -> None:
    """The table first and the verdict last, where a terminal leaves the reader."""
    console.print(_text(report.target, "bold"))
    _show_clauses(report, console)
    _show_stages(report, console)
    _show_conventions(report, console)
    _show_findings(report.findings, console)
    _show_ending(report, report.grade, report.headline, console)


def show_replay(report: ReportData, console: Console) -> None:
    console.print(_text(report.target, "bold"))
    _show_findings(report.findings, console)
    headlines = {"pass": "The saved case now passes.", "fail": "The saved case still fails."}
    headline = headlines.get(report.verdict, "The saved case could not be judged.")
    _show_ending(report, report.verdict, headline, console)


def _captured(write: Callable[[Console], None]) -> str:
    buffer = io.StringIO()
    write(Console(file=buffer, width=100, force_jupyter=False, color_system=None))
    return buffer.getvalue()


def _show_findings(findings: list[Finding], console: Console) -> None:
    for index, finding in enumerate(findings):
        console.print()
        _show_finding(finding, console, in_full=index < MOST_IN_FULL)


def _show_ending(report: ReportData, word: str, headline: str, console: Console) -> None:
    console.print()
    for problem in report.problems:
        console.print(_labelled("PROBLEM", _STYLES["fail"], problem))
    for note in wording.notes(report):
        console.print(_labelled("Note:", "bold", note))
    console.print()
    console.print(
        _labelled(word.upper(), f"bold {_STYLES.get(word, 'yellow')}", headline),
        soft_wrap=True,
    )


def show_table(reports: Sequence[ReportData], console: Console) -> None:
    table = Table(
        "Target",
        "Grade",
        "Pass",
        "Warn",
        "Fail",
        "Unseen",
        "First finding",
        box=None,
        pad_edge=False,
    )
    table.columns[0].overflow = table.columns[-1].overflow = "fold"
    for report in reports:
        counts = wording.counts(report)
        lead = report.findings[0] if report.findings else None
        remark = (
            ""
            if report.verdict == "pass"
            else " ".join([report.headline, *report.notes[-1:]]).partition("\n")[0]
        )
        if lead is not None:
            remark = f"{lead.clause}: {lead.cause.text if lead.cause else lead.message}"
        figures = [
            counts["pass"],
            counts["warn"],
            counts["fail"] + counts["known"],
            counts["unobservable"],
        ]
        table.add_row(
            _text(report.target),
            Text(report.grade, _STYLES[report.grade]),
            *map(str, figures),
            _text(remark),
        )
    console.print(table)


def _show_clauses(report: ReportData, console: Console) -> None:
    titles = {"T": "Facts of the theory", "I": "Clauses that bind the implementation"}
    for kind, title in titles.items():
        results = [result for result in report.clauses if result.kind == kind]
        unseen = [
            each.id for each in results if each.status == "unobservable" and report.job == "audit"
        ]
        results = [result for result in results if result.id not in unseen]
        if results:
            console.print(
                Text(f"\n{title:<38}{'Status':<13}{'Cases':>6}  Residual ÷ bound", "bold"),
                soft_wrap=True,
            )
            console.print(Text("\n").join(map(_clause_line, results)), soft_wrap=True)
        if unseen:
            title = (
                "Unobservable (they do not arise in this model, or only `check` can judge them):"
            )
            _show_wrapped(_labelled(title, "dim", ", ".join(unseen)), console)


def _show_stages(report: ReportData, console: Console) -> None:
    console.print(Text("\nStages of a round", "bold"))
    for stage, status, basis in wording.stage_rows(report):
        console.print(Text.assemble(f"  {stage:<36}", (f"{status:<13}", _STYLES[status]), basis))


def _clause_line(result: ClauseResult) -> Text:
    last = result.detail if result.status in ("unobservable", "implied") else wording.ratio(result)
    return Text.assemble(
        f"  {result.id:<36}",
        (f"{result.status:<13}", _STYLES[result.status]),
        f"{result.cases:>6}  {last}",
    )


def _show_conventions(report: ReportData, console: Console) -> None:
    stated = report.conventions.stated()
    if stated:
        console.print(Text("\nConventions in force", "bold"))
        lines = [
            f"{name} = {json.dumps(value)}{'  # declared' if name in report.declared else ''}"
            for name, value in stated.items()
        ]
        header = ["[tool.adaboost-verify]"] * (report.job == "check")
        console.print(_block("\n".join(header + lines), 2), soft_wrap=True)


def _show_finding(finding: Finding, console: Console, in_full: bool) -> None:
    console.print(Text(f"{finding.status.upper()} {finding.clause}", _STYLES[finding.status]))
    _show_wrapped(_text(finding.message), console)
    for title, text in wording.remarks(finding) if in_full else ():
        _show_wrapped(_labelled(f"{title}:", "bold", text), console)
    for title, text in wording.exhibits(finding):
        if not in_full and text != finding.replay:
            continue
        console.print(Text(f"  {title}:", "bold"))
        console.print(_block(text, 4), soft_wrap=True)


def _text(text: str, style: str = "") -> Text:
    return Text(wording.printable(text), style)


def _labelled(label: str, style: str, text: str) -> Text:
    return Text.assemble((label, style), " ", _text(text))


def _show_wrapped(text: Text, console: Console) -> None:
    for line in text.wrap(console, max(console.width - 2, 20)):
        line.rstrip()
        console.print(Text.assemble("  ", line), soft_wrap=True)


def _block(text: str, indent: int) -> Text:
    return _text("\n".join(" " * indent + line for line in text.splitlines()))
