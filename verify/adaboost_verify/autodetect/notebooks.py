"""The definitions in a notebook, without the cells that load data, train and plot."""

import ast
import linecache
import re
from contextlib import suppress
from pathlib import Path
from types import CodeType

import msgspec

from adaboost_verify.autodetect.statements import Statements
from adaboost_verify.errors import CannotRun

# Such as `%time f()`, `!ls`, `files = !ls` and `np.sum?`.
_MAGIC = re.compile(r"^([ \t]*)((\w+ *= *)?[%!?].*|[\w.]+\?+ *)$", re.MULTILINE)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def definitions(path: Path, name: str) -> CodeType:
    """The statements that `name` depends on."""
    parsed, broken = _statements(path)
    statements = Statements(parsed, name)
    if broken and name and not statements.has_target:
        raise CannotRun(f"{path.name} has no {name} that can be read: {broken[0]}")
    source = ast.unparse(ast.Module(statements.of_notebook(), []))
    # So that a traceback can show its lines.
    linecache.cache[path.name] = (len(source), None, source.splitlines(True), path.name)
    return compile(source, path.name, "exec")


def _statements(path: Path) -> tuple[list[ast.stmt], list[str]]:
    try:
        cells = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Notebook).cells
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise CannotRun(f"{path.name} is not a notebook of format 4: {error}") from None
    statements, broken = [], []
    for number, cell in enumerate(cells, start=1):
        try:
            statements += _parsed("".join(cell.source)) if cell.cell_type == "code" else []
        except SyntaxError as error:
            broken.append(f"cell {number}, line {error.lineno}: {error.msg}")
    return statements, broken


def _parsed(source: str) -> list[ast.stmt]:
    # A line of Python may start with % or != too, so magics are only looked for if need be.
    with suppress(SyntaxError):
        return ast.parse(source).body
    return ast.parse(_MAGIC.sub(r"\1pass", source)).body
