"""The definitions in a notebook, without the cells that load data, train and plot."""

import ast
import linecache
import re
import symtable
from contextlib import suppress
from pathlib import Path
from types import CodeType

import msgspec

from adaboost_verify.errors import CannotRun

_MAGIC = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def definitions(path: Path, name: str) -> CodeType:
    """The statements that `name` depends on; with no name, those that any definition does."""
    statements, broken = _statements(path)
    defined = {each.name for each in statements if isinstance(each, _DEFINITIONS)}
    needed = {name} if any(name in _bound(each) for each in statements) else defined
    if broken and name and name not in needed:
        raise CannotRun(f"{path.name} has no {name} that can be read: {broken[0]}")
    kept: list[ast.stmt] = []
    while len(kept) < len(found := [each for each in statements if _is_needed(each, needed)]):
        kept = found
        needed |= {used for each in kept for used in _used(each)}
    source = ast.unparse(ast.Module(kept, []))
    # So that a traceback can show its lines.
    linecache.cache[path.name] = (len(source), None, source.splitlines(True), path.name)
    return compile(source, path.name, "exec")


def _statements(path: Path) -> tuple[list[ast.stmt], list[str]]:
    try:
        cells = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Notebook).cells
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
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


def _is_needed(statement: ast.stmt, needed: set[str]) -> bool:
    return not _bound(statement).isdisjoint(needed | {"*"})


def _bound(statement: ast.AST) -> set[str]:
    """The names that a statement defines, or sets an attribute of."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name):
            return {name}
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts):
            return {name for part in parts for name in _bound(part)}
        case ast.AnnAssign(target=part) | ast.Attribute(value=part):
            return _bound(part)
        case ast.Try(body=body) | ast.If(body=body):
            wanted = (ast.Import, ast.ImportFrom, *_DEFINITIONS)
            return {name for part in body if isinstance(part, wanted) for name in _bound(part)}
        case _:
            return set()


def _used(statement: ast.stmt) -> set[str]:
    """The global names that a statement reads. A function's own X is not the notebook's."""
    tables = [symtable.symtable(ast.unparse(statement), "notebook", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = [symbol for table in tables for symbol in table.get_symbols()]
    return {each.get_name() for each in symbols if each.is_global() and each.is_referenced()}
