"""From the text of a file or a cell to its top-level statements, with their true line numbers."""

import ast
import re
from collections.abc import Iterator
from copy import copy
from importlib.util import decode_source
from pathlib import Path

from adaboost_verify.autodetect import notebooks
from adaboost_verify.autodetect.sources import Source, remember, source_of
from adaboost_verify.autodetect.statements import Statement

_PYTHON_2 = re.compile(
    r"""(^|[:;])\s*(print|exec)(\s+[\w"'\[{%>-]|["'])"""
    r"""|\bexcept\s+(\(.*\)|[\w.]+)\s*,\s*\w+\s*:|\braise\s+[\w.]+\s*,|<>|`[^`]+`|\bur["']"""
    r"|\b\d+L\b|\blambda\s*\(|\bdef\s+\w+\((.*,)?\s*\("
)
_DEFINED = re.compile(r"^(?:(?:class|def)\s+(\w+)|(\w+)(?:\.\w+)?\s*=(?!=))", re.MULTILINE)


def statements_of(path: Path) -> list[Statement]:
    if path.suffix != ".ipynb":
        source, text = Source(path), decode_source(path.read_bytes())
        remember(source, text)
        return list(_statements(source, _parsed_file(source, text)))
    statements: list[Statement] = []
    for number, text in notebooks.code_cells(path).items():
        source = Source(path, number)
        remember(source, text)
        try:
            statements += _statements(source, notebooks.parsed(source, text))
        except SyntaxError as error:
            # What the cell would have defined must not be taken from an older cell.
            names = {"".join(groups) for groups in _DEFINED.findall(text)}
            statements.append(Statement.broken(source, names, error))
    return statements


def described(error: SyntaxError) -> str:
    place = source_of(error.filename or "").place(error.lineno)
    trouble = f"{type(error).__name__} at {place}: {error.msg.rstrip('.?')}."
    if isinstance(error, TabError) or _PYTHON_2.search(error.text or ""):
        return f"{trouble} This is Python 2. Convert it to Python 3, as `2to3` does."
    return trouble


def _parsed_file(source: Source, text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text, source.filename).body
    except SyntaxError as error:
        # A notebook that was saved as a script keeps lines such as `!pip install`.
        if not (error.text or "").lstrip().startswith(("!", "%")):
            raise
    return notebooks.parsed(source, text)


def _statements(source: Source, nodes: list[ast.stmt]) -> Iterator[Statement]:
    for node in nodes:
        if isinstance(node, ast.If) and _asks_if_main(node.test):
            # A file is imported, but a notebook is always the main program.
            yield from _statements(source, node.orelse if source.cell is None else node.body)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            # One name may be needed, and the next one missing.
            for alias in node.names:
                single = copy(node)
                single.names = [alias]
                yield Statement(source, single)
        else:
            yield Statement(source, node)


def _asks_if_main(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")
