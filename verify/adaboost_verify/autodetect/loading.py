"""Finding the object that a target names."""

import ast
import importlib
import inspect
import pickle
import sys
import traceback
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from adaboost_verify.adapter import Adapter
from adaboost_verify.autodetect import notebooks
from adaboost_verify.autodetect.statements import Statements
from adaboost_verify.autodetect.subjects import looks_like_boosting
from adaboost_verify.autodetect.tracebacks import missing_dependency, summary
from adaboost_verify.errors import CannotRun
from adaboost_verify.transport.targets import PICKLED, SOURCE_SUFFIXES, split_target


def load(target: str) -> Any:
    place, name = split_target(target)
    try:
        if target.startswith(PICKLED):
            return _unpickled(Path(target.removeprefix(PICKLED)))
        module = _module(place, name)
    except CannotRun:
        raise
    except (Exception, SystemExit) as error:
        raise CannotRun(_failed_to_load(place, error)) from None
    return _named(module, place, name) if name else _the_one_booster(module, place)


def _unpickled(path: Path) -> Any:
    search_path, subject = pickle.loads(path.read_bytes())
    sys.path[:] = search_path
    return pickle.loads(subject)


def _module(place: str, name: str) -> ModuleType:
    if not place.endswith(SOURCE_SUFFIXES):
        return importlib.import_module(place)
    path, head = Path(place).resolve(), name.partition(".")[0]
    sys.path.insert(0, str(path.parent))
    sys.argv = [place]
    if path.suffix == ".ipynb":
        module = _new_module(path, package="")
        vars(module)["display"] = print
        exec(notebooks.definitions(path, head), vars(module))
        return module
    statements = ast.parse(path.read_bytes(), str(path)).body
    module = _new_module(path, _package(path, statements))
    kept = ast.Module(Statements(statements, head).of_file(), [])
    exec(compile(kept, str(path), "exec"), vars(module))
    return module


def _new_module(path: Path, package: str) -> ModuleType:
    name = f"{package}.{path.stem}" if package else path.stem
    # The file must not take the place of a module that is in use, or of one that it may import.
    is_taken = name in sys.modules or name in sys.stdlib_module_names
    module = ModuleType(f"{name}_" if is_taken else name)
    module.__file__, module.__package__ = str(path), package
    sys.modules[module.__name__] = module
    return module


def _package(path: Path, statements: list[ast.stmt]) -> str:
    """The package that the file is in, if any, made importable so that its own imports work."""
    nodes = (node for statement in statements for node in ast.walk(statement))
    levels = max((node.level for node in nodes if isinstance(node, ast.ImportFrom)), default=0)
    folders = path.parents[min(levels, len(path.parents) - 1) :]
    root = next((each for each in folders if not (each / "__init__.py").exists()), folders[-1])
    sys.path.insert(0, str(root))
    package = ".".join(path.parent.relative_to(root).parts)
    # Its __init__.py may import this very file, and must not meet it half made.
    with suppress(Exception):
        importlib.import_module(package)
    return package


def _named(module: ModuleType, place: str, name: str) -> Any:
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        offered = ", ".join(_boosters(module)) or "nothing"
        raise CannotRun(f"{place} has no {name}. It defines: {offered}.") from None


def _the_one_booster(module: ModuleType, place: str) -> Any:
    names = _boosters(module)
    if len(names) != 1:
        offered = ", ".join(names) or "nothing"
        raise CannotRun(f"Say what to check, as {place}:Name. It defines: {offered}.")
    return getattr(module, names[0])


def _own_names(module: ModuleType) -> list[str]:
    return [
        name
        for name, value in vars(module).items()
        if inspect.isclass(value) or inspect.isfunction(value)
        if value.__module__ == module.__name__ and not name.startswith("_")
    ]


def _boosters(module: ModuleType) -> list[str]:
    """Adapters if there are any; failing that, classes that look the part; then functions."""
    members = {name: getattr(module, name) for name in _own_names(module)}
    classes = {name: value for name, value in members.items() if inspect.isclass(value)}
    adapters = [name for name, value in classes.items() if issubclass(value, Adapter)]
    likely = [name for name, value in members.items() if looks_like_boosting(value)]
    found = adapters or [name for name in likely if name in classes] or likely or list(members)
    bases = {base for name in found if name in classes for base in classes[name].__mro__[1:]}
    found = [name for name in found if members[name] not in bases]
    # A helper, such as a grid of stumps or a plot of the error, may take a count too.
    return [name for name in found if "boost" in name.lower() and not adapters] or found


def _failed_to_load(place: str, error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
        return f"There is no module {place}. Install it, or give its path: file.py:Name."
    frames = traceback.extract_tb(error.__traceback__)
    # The lines of a notebook are those of its rewritten cells, which would mislead.
    lines = [frame.lineno for frame in frames if Path(frame.filename) == Path(place).resolve()]
    where = f" (line {lines[-1]})" if lines else ""
    return missing_dependency(place, error) or f"Cannot load {place}{where}: {summary(error)}"
