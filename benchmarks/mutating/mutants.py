"""The mutants that cosmic-ray's operators make of a module."""

import ast
import copy
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast

# A line from 1, and a column from 0.
Place = tuple[int, int]


class Mutant(NamedTuple):
    # The line as it reads once mutated, and the whole source.
    line: str
    source: str
    # The function or method whose body holds the change, if one does, and the statement's lines.
    function: str | None
    statement: range


def mutants(path: Path) -> list[Mutant]:
    """Every distinct mutant, in the order of the lines. Type annotations are left as they are."""
    original = path.read_text(encoding="utf-8")
    tree = ast.parse(original)
    annotations = [_span(node) for node in _annotations(tree)]
    statements = [_span(node) for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    bodies = dict(_bodies(tree))
    found = {}
    for place, source in sorted(_mutations(original)):
        if source == original or any(start <= place < end for start, end in annotations):
            continue
        function = next(
            (name for name, (start, end) in bodies.items() if start <= place < end), None
        )
        # A decorator lies outside its statement.
        around = ((start, end) for start, end in statements if start <= place < end)
        (first, _), (last, _) = max(around, default=(place, place))
        line = _changed_line(original, source)
        found[source] = Mutant(line, source, function, range(first, last + 1))
    return list(found.values())


def _mutations(original: str) -> Iterator[tuple[Place, str]]:
    """Each node is mutated in a copy, since cosmic-ray's own route parses the module every time."""
    nodes = list(ast_nodes(get_ast(original)))
    line_starts = [0, *accumulate(map(len, original.splitlines(keepends=True)))]
    for kind in map(plugins.get_operator, plugins.operator_names()):
        # Operators with arguments rename variables that the user has to pick.
        if kind.arguments():
            continue
        operator = kind()
        for node in nodes:
            for index, (place, _) in enumerate(operator.mutation_positions(node)):
                mutated = operator.mutate(
                    copy.deepcopy(node, {id(node.parent): node.parent}), index
                )
                line, column = node.end_pos
                end = line_starts[line - 1] + column
                before, after = original[: end - len(node.get_code())], original[end:]
                yield place, before + (mutated.get_code() if mutated else "") + after


def _annotations(tree: ast.Module) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        yield from filter(None, (getattr(node, name, None) for name in ("annotation", "returns")))


def _bodies(
    scope: ast.Module | ast.ClassDef, prefix: str = ""
) -> Iterator[tuple[str, tuple[Place, Place]]]:
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _bodies(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            yield prefix + node.name, (_span(node.body[0])[0], _span(node)[1])


def _span(node: ast.stmt | ast.expr) -> tuple[Place, Place]:
    return (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)


def _changed_line(original: str, mutated: str) -> str:
    pairs = zip(original.splitlines(), mutated.splitlines(), strict=False)
    return next(" ".join(new.split()) for old, new in pairs if old != new)
