"""The user's own lines, marked as a compiler marks them, and a fix as a diff."""

from collections.abc import Sequence
from textwrap import dedent

from rich.cells import cell_len

from adaboost_verify.report_data import Fix, Location
from adaboost_verify.reports.escaping import printable

# The rest of a long function would push the cause off the screen.
MOST_LINES = 4


def lines_of(location: Location) -> str:
    """Such as "12", "12-15" or "cell 3:12"."""
    cell = "" if location.cell is None else f"cell {location.cell}:"
    end = f"-{location.last_line}" if location.last_line > location.first_line else ""
    return f"{cell}{location.first_line}{end}"


def place(location: Location) -> str:
    function = f", in {location.function}" if location.function else ""
    return f"{location.file}:{lines_of(location)}{function}"


def numbered_source(location: Location) -> list[tuple[str, str]]:
    """The first few lines, each with its number, and then an ellipsis if there are more."""
    width = len(str(location.last_line))
    source = _dedented(location.source[:MOST_LINES])
    lines = [
        (f"{number:>{width}}", code) for number, code in enumerate(source, location.first_line)
    ]
    is_cut = 0 < len(source) <= location.last_line - location.first_line
    return lines + [(" " * width, "…")] * is_cut


def marked_source(location: Location) -> list[tuple[str, str]]:
    """Each line as its margin and its code. Carets mark one line, and the margin marks several."""
    lines = numbered_source(location)
    if len(lines) != 1:
        return [(f"{number} > ", code) for number, code in lines]
    ((number, code),) = lines
    return [(f"{number} | ", code), (f"{' ' * len(number)} | {'^' * cell_len(code)}", "")]


def excerpt(location: Location) -> str:
    return "\n".join(margin + text for margin, text in marked_source(location))


def diff(fix: Fix) -> str:
    pairs = (_dedented([each.old, each.new]) for each in (fix, *fix.also))
    return "\n".join(f"- {old}\n+ {new}" for old, new in pairs)


def _dedented(lines: Sequence[str]) -> list[str]:
    plain = [printable(line.rstrip()).replace("\n", " ").expandtabs(4) for line in lines]
    return dedent("\n".join(plain)).split("\n") if plain else []
