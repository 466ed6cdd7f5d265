"""Lines for a terminal. Everything goes through `Text`, so that no markup is ever read."""

import io
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from adaboost_verify.reports.escaping import printable, without_commands

STYLES = {
    "pass": "green", "warn": "yellow", "fail": "red", "known": "magenta",
    "unobservable": "dim", "implied": "cyan", "inconclusive": "yellow",
    "right": "green", "edge-cases": "yellow", "wrong": "red", "unchecked": "yellow",
    "verified": "green", "failed": "red", "suspect": "yellow", "unverified": "dim",
}  # fmt: skip

# Lines that belong together, with a blank line before the next.
Paragraph = list[Text] | Table


def plain_console() -> Console:
    return Console(file=io.StringIO(), width=80, force_jupyter=False, color_system=None)


def screen_console() -> Console:
    """With the width and colours of standard output, which it leaves alone, as that may be full."""
    screen = Console()
    return Console(file=io.StringIO(), width=screen.width, force_terminal=screen.is_terminal)


def rendered(paragraphs: Iterable[Paragraph], console: Console) -> str:
    """With the console's colours. A line that is too long is left whole, to be copied."""
    texts = []
    for paragraph in filter(None, paragraphs):
        with console.capture() as captured:
            if isinstance(paragraph, Table):
                console.print(paragraph)
            else:
                console.print(Text("\n").join(paragraph), soft_wrap=True)
        texts.append("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
    return without_commands("\n".join(texts))


def text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def labelled(label: str, words: str, style: str = "bold") -> Text:
    return Text.assemble((label, style), " ", text(words))


def heading(word: str, subject: str) -> Text:
    """Such as "FAIL step.error", which users search their logs for."""
    return Text.assemble((word.upper(), f"bold {STYLES[word]}"), " ", text(subject, "bold"))


def wrapped(sentence: Text, console: Console, indent: int = 0) -> list[Text]:
    lines = sentence.wrap(console, max(console.width - indent, 20), overflow="fold")
    return [Text.assemble(" " * indent, line) for line in lines]


def block(lines: str, indent: int, style: str = "") -> list[Text]:
    return [text(" " * indent + line, style) for line in printable(lines).splitlines()]
