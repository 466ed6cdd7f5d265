"""Telling the statements that define an implementation from those that demonstrate it."""

import ast
import symtable
from collections.abc import Iterable

from adaboost_verify.autodetect.signatures import COMPANION_NAMES, is_named

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


class Statements:
    """The top level of a file or a notebook, and what each statement binds and reads."""

    def __init__(self, statements: list[ast.stmt], name: str) -> None:
        """With no `name`, the target is any definition that is named for boosting, or else any."""
        self._all = statements
        self._bound = {each: _bound(each) for each in statements}
        self._used = {each: _used(each) for each in statements}
        self._defined = {each.name for each in statements if isinstance(each, _DEFINITIONS)}
        boosters = {each for each in self._defined if "boost" in each.lower()}
        self.has_target = any(name in names for names in self._bound.values())
        self._targets = {name} if self.has_target else boosters or self._defined
        self._essential = self._needed_by(self._targets)

    def of_notebook(self) -> list[ast.stmt]:
        """Only what the target needs, and what a function that predicts for it might."""
        companions = {name for name in self._defined if is_named(name, COMPANION_NAMES)}
        useful = self._essential | self._needed_by(companions)
        kept = [each for each in self._all if each in useful]
        return [each if each in self._essential else _optional(each) for each in kept]

    def of_file(self) -> list[ast.stmt]:
        """All but what runs the target. What it does not need may fail, as for want of data."""
        if not self._essential:
            return self._all
        last = max(map(self._all.index, self._essential))
        dropped = self._demonstration()
        kept = []
        for index, each in enumerate(self._all):
            is_dependency = isinstance(each, _IMPORTS) and index < last
            if each in self._essential or is_dependency or isinstance(each, ast.Raise):
                kept.append(each)
            elif each not in dropped:
                kept.append(_optional(each))
        return kept

    def _needed_by(self, names: Iterable[str]) -> set[ast.stmt]:
        needed, found = {*names, "*"}, set[ast.stmt]()
        while more := {each for each in self._all if self._bound[each] & needed} - found:
            found |= more
            needed.update(*(self._used[each] for each in more))
        return found

    def _demonstration(self) -> set[ast.stmt]:
        """The statements that use the target, or anything made with it, and define nothing."""
        tainted, found = set(self._targets), set[ast.stmt]()
        candidates = set(self._all) - self._essential
        while more := {each for each in candidates if self._used[each] & tainted} - found:
            found |= more
            tainted.update(*(self._bound[each] for each in more))
        return {each for each in found if not isinstance(each, _DEFINITIONS)}


def _optional(statement: ast.stmt) -> ast.stmt:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        # A docstring must stay one, for `from __future__` to follow it.
        return statement
    (guard,) = ast.parse("try: pass\nexcept (Exception, SystemExit): pass").body
    assert isinstance(guard, ast.Try)
    guard.body = [statement]
    return guard


def _bound(statement: ast.AST) -> set[str]:
    """The names that a statement defines, or sets a part of. "*" is for one that affects all."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name):
            return {name}
        case ast.ImportFrom(module="__future__"):
            return {"*"}
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts):
            return {name for part in parts for name in _bound(part)}
        case ast.AnnAssign(target=part) | ast.AugAssign(target=part):
            return _bound(part)
        case ast.Attribute(value=part) | ast.Subscript(value=part):
            return _bound(part)
        case ast.Expr(value=ast.Call(func=ast.Name(id="setattr"), args=[part, *_])):
            return _bound(part)
        case ast.Try() | ast.ExceptHandler() | ast.If() | ast.With():
            inner = ast.iter_child_nodes(statement)
            parts_run = [each for each in inner if isinstance(each, ast.stmt | ast.ExceptHandler)]
            return {name for part in parts_run for name in _bound(part)} - {"*"}
        case _:
            return set()


def _used(statement: ast.stmt) -> set[str]:
    """The global names that a statement reads. A function's own X is not the file's."""
    tables = [symtable.symtable(ast.unparse(statement), "statement", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = [symbol for table in tables for symbol in table.get_symbols()]
    return {each.get_name() for each in symbols if each.is_global() and each.is_referenced()}
