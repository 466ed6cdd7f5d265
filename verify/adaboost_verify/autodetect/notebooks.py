"""The Python that IPython would run for each cell of a notebook."""

import ast
import json
import re
from contextlib import suppress
from pathlib import Path

from adaboost_verify.autodetect.sources import Source, lines_of
from adaboost_verify.errors import CannotRun

# These run their cell as Python, among the notebook's own names. `%%timeit` keeps its names apart.
_TRANSPARENT = ("time", "capture", "prun", "debug")
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def code_cells(path: Path) -> dict[int, str]:
    """The text of each, by its number among all the cells."""
    import nbformat

    try:
        notebook = json.loads(path.read_text("utf-8-sig"))
        if "cells" in notebook:
            # A notebook that a script wrote may lack what only Jupyter needs.
            cells = [{"metadata": {}, "source": ""} | cell for cell in notebook["cells"]]
            notebook = {"nbformat": 4, "metadata": {}} | notebook | {"cells": cells}
        cells = nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)["cells"]
        numbered = enumerate(cells, start=1)
        return {number: cell["source"] for number, cell in numbered if cell["cell_type"] == "code"}
    except (*_MALFORMED, nbformat.ValidationError) as error:
        raise CannotRun(f"{path.name} is not a notebook of format 4: {error}") from None


def parsed(source: Source, text: str) -> list[ast.stmt]:
    # IPython leaves plain Python as it is, and takes a while to import.
    with suppress(SyntaxError):
        return ast.parse(text, source.filename).body
    tree = ast.parse(_transformed(text), source.filename)
    _Magics(source).visit(tree)
    return tree.body


def _transformed(text: str) -> str:
    """IPython's own translation, with each line still at its number."""
    from IPython.core.inputtransformer2 import TransformerManager

    originals = lines_of(text)
    blank = next((index for index, line in enumerate(originals) if line.strip()), 0)
    remaining, lines = iter(originals[blank:]), ["\n"] * blank
    for line in lines_of(TransformerManager().transform_cell("".join(originals[blank:]))):
        lines.append(line)
        original = next(remaining, "")
        # It joins a magic's continued lines into one.
        while "get_ipython()" in line and line != original and original.endswith("\\\n"):
            lines.append("\n")
            original = next(remaining, "")
    return "".join(lines)


class _Magics(ast.NodeTransformer):
    """Puts in the place of each magic the Python that it would run, if any."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        match node.value:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments):
                texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
                code = _code_of(texts, node.lineno)
                return parsed(self._source, code) or ast.copy_location(ast.Pass(), node)
        return node


def _code_of(magic: list[str], line: int) -> str:
    """Led by blank lines, so that it is parsed at its place in the cell."""
    match magic:
        case [name, _, body] if name in _TRANSPARENT:
            return "\n" * line + body
        case ["time", statement]:
            return "\n" * (line - 1) + statement
        case ["run", file] if script := re.fullmatch(r"(?:-i +)?(?:\./)?([^\W\d]\w*)\.py", file):
            return "\n" * (line - 1) + f"from {script[1]} import *"
    return ""
