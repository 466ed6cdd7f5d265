"""One finding in a terminal, laid out as a compiler lays out an error."""

from rich.console import Console
from rich.text import Text

from adaboost_verify.report_data import Finding, Fix, Location
from adaboost_verify.reports import excerpts, wording
from adaboost_verify.reports.layout import STYLES, block, heading, labelled, text, wrapped


def in_full(finding: Finding, console: Console, verbose: bool = False) -> list[Text]:
    lines = _opening(finding, console)
    if finding.location:
        lines += _source(finding.location, STYLES[finding.status])
    lines += _remarks(wording.explanations(finding), console)
    lines += _fix(finding.fix)
    lines += _remarks(wording.conditions(finding, with_others=verbose), console)
    for title, content in wording.exhibits(finding):
        lines += _exhibit(title, content)
    return lines


def in_brief(finding: Finding, console: Console, with_replay: bool) -> list[Text]:
    lines = _opening(finding, console)
    lines += _remarks(wording.explanations(finding), console)
    lines += _fix(finding.fix)
    return lines + (block(finding.replay, 2, "dim") if with_replay else [])


def _opening(finding: Finding, console: Console) -> list[Text]:
    lines = [heading(finding.status, finding.clause), *wrapped(text(finding.message), console, 2)]
    if finding.location:
        lines.append(labelled("  -->", excerpts.place(finding.location), "bold blue"))
    return lines


def _source(location: Location, style: str) -> list[Text]:
    return [
        Text.assemble("  ", (margin, "blue" if code else f"bold {style}"), code)
        for margin, code in excerpts.marked_source(location)
    ]


def _remarks(remarks: list[tuple[str, str]], console: Console) -> list[Text]:
    sentences = (labelled(f"{title}:", words) for title, words in remarks)
    return [line for sentence in sentences for line in wrapped(sentence, console, 2)]


def _fix(fix: Fix | None) -> list[Text]:
    if fix is None:
        return []
    lines = _title(wording.fix_title(fix))
    for line in excerpts.diff(fix).split("\n"):
        lines += block(line, 4, "red" if line.startswith("-") else "green")
    return lines


def _exhibit(title: str, content: str) -> list[Text]:
    return _title(title) + block(content, 4)


def _title(title: str) -> list[Text]:
    return block(f"{title}:", 2, "bold")
