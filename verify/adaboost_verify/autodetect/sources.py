"""The file names under which the user's code is compiled, and the way back to its text.

Code keeps its true line numbers. In a notebook they count from the top of the cell.
"""

import linecache
import re
from pathlib import Path
from typing import NamedTuple

THIS_TOOL = ("adaboost_verify", "adaboost_spec", "adaboost_reference", "adaboost_oracles")
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}

_CELL_NAME = re.compile(r"(.*\.ipynb)#cell-(\d+)", re.DOTALL)


class Source(NamedTuple):
    file: Path
    # Counted from 1, with the cells that hold no code. None for a Python file.
    cell: int | None = None

    @property
    def filename(self) -> str:
        """What `co_filename`, tracebacks and `linecache` call it."""
        return str(self.file) if self.cell is None else f"{self.file}#cell-{self.cell}"

    def place(self, line: int | None) -> str:
        return f"line {line}" if self.cell is None else f"cell {self.cell}, line {line}"


def source_of(filename: str) -> Source:
    """The inverse of `Source.filename`."""
    match = _CELL_NAME.fullmatch(filename)
    return Source(Path(match[1]), int(match[2])) if match else Source(Path(filename))


def lines_of(text: str) -> list[str]:
    """As Python counts them: unlike `splitlines`, it does not break at a form feed."""
    return [f"{line}\n" for line in re.split(r"\r\n|\r|\n", text.removesuffix("\n"))]


def remember(source: Source, text: str) -> None:
    """Give `linecache` the text that was compiled. With no time of change, it is never reread."""
    linecache.cache[source.filename] = (len(text), None, lines_of(text), source.filename)
