"""The conventions that a user has declared, by option or in pyproject.toml."""

import re
import tomllib
from collections.abc import Mapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import msgspec

from adaboost_spec.formats.conventions import Conventions
from adaboost_verify.errors import CannotRun

Declarations = Mapping[str, Any] | Conventions | None


def given_conventions(given: Declarations) -> Conventions:
    # A struct is not checked when it is made, so it goes the same way as a mapping.
    values = given.stated() if isinstance(given, Conventions) else dict(given or {})
    return _conventions(values, "the conventions")


def declared_conventions(given: Declarations) -> Conventions:
    """The conventions given, over those of the nearest pyproject.toml."""
    candidates = (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents))
    project = next(filter(Path.is_file, candidates), None)
    return given_conventions(given).over(_of_project(project) if project else Conventions())


def _of_project(project: Path) -> Conventions:
    try:
        document = tomllib.loads(project.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise CannotRun(f"Cannot read {project}: {error}") from None
    for keys in _tables(document, depth=3):
        if _is_near_miss(keys):
            raise CannotRun(f"In {project}, rename [{'.'.join(keys)}] to [tool.adaboost-verify].")
    tools = document.get("tool", {})
    table = tools.get("adaboost-verify", {}) if isinstance(tools, dict) else {}
    return _conventions(table, f"[tool.adaboost-verify] of {project}")


def _tables(table: dict[str, Any], depth: int) -> list[tuple[str, ...]]:
    """The keys that lead to each table inside, outermost first."""
    inner = {key: value for key, value in table.items() if depth and isinstance(value, dict)}
    return [(key, *rest) for key in inner for rest in [(), *_tables(inner[key], depth - 1)]]


def _is_near_miss(keys: tuple[str, ...]) -> bool:
    """Whether a table was meant for this tool, and would be ignored."""
    name = re.sub(r"^tools?|[^a-z]", "", "".join(keys).lower())
    is_alike = SequenceMatcher(None, name, "adaboostverify").ratio() >= 0.85
    return is_alike and keys[:2] != ("tool", "adaboost-verify")


def _conventions(values: object, place: str) -> Conventions:
    try:
        return msgspec.convert(values, Conventions)
    except msgspec.ValidationError as error:
        raise CannotRun(f"In {place}: {error}. {_choices(str(error))}") from None


def _choices(error: str) -> str:
    """The values of the convention that the error is about; failing that, the conventions."""
    for field in msgspec.structs.fields(Conventions):
        if error.endswith(f"`$.{field.name}`"):
            schema = msgspec.json.schema(field.type)
            values = [
                value for each in schema.get("anyOf", [schema]) for value in each.get("enum", ())
            ]
            listed = ", ".join(str(value) for value in values if value is not None)
            return f"Its values are: {listed}." if listed else "Correct it or leave it out."
    return f"The conventions are: {', '.join(Conventions.__struct_fields__)}."
