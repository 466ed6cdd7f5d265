"""Finding the object that a target names."""

import importlib
import importlib.util
import inspect
import pickle
import sys
import traceback
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from adaboost_verify.adapter import Adapter
from adaboost_verify.checking.targets import PICKLED, SOURCE_SUFFIXES, split_target
from adaboost_verify.errors import CannotRun
from adaboost_verify.python import notebooks
from adaboost_verify.python.signatures import looks_like_boosting


def load(target: str) -> Any:
    place, name = split_target(target)
    try:
        if target.startswith(PICKLED):
            return _unpickled(Path(target.removeprefix(PICKLED)))
        module = _module(place, name)
    except CannotRun:
        raise
    except ModuleNotFoundError as error:
        raise CannotRun(_missing_module(place, error.name or "")) from None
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
    path = Path(place).resolve()
    sys.path.insert(0, str(path.parent))
    # The file must not take the place of a module that is already in use.
    module_name = path.stem if path.stem not in sys.modules else f"_{path.stem}"
    if path.suffix == ".ipynb":
        sys.modules[module_name] = module = ModuleType(module_name)
        exec(notebooks.definitions(path, name.partition(".")[0]), vars(module))
        return module
    if (path.parent / "__init__.py").exists():
        return _in_its_package(path)
    specification = importlib.util.spec_from_file_location(module_name, path)
    assert specification is not None and specification.loader is not None
    sys.modules[module_name] = module = importlib.util.module_from_spec(specification)
    sys.argv = [place]
    specification.loader.exec_module(module)
    return module


def _in_its_package(path: Path) -> ModuleType:
    """A file in a package is imported by its full name, so that its relative imports work."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    sys.path.insert(0, str(root))
    return importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))


def _named(module: ModuleType, place: str, name: str) -> Any:
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        offered = ", ".join(_boosters(module) or _own_names(module)) or "nothing"
        raise CannotRun(f"{place} has no {name}. It defines: {offered}.") from None


def _the_one_booster(module: ModuleType, place: str) -> Any:
    names = _boosters(module)
    if len(names) != 1:
        offered = ", ".join(names or _own_names(module)) or "nothing"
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
    return adapters or [name for name in likely if name in classes] or likely


def _missing_module(place: str, missing: str) -> str:
    if f"{place}.".startswith(f"{missing}."):
        return f"There is no module {place}. Install it, or give its path: file.py:Name."
    return (
        f"{place} needs the module {missing}, which is not installed. "
        f"Install it for {sys.executable}, with pip."
    )


def _failed_to_load(place: str, error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        return f"Cannot load {place}: {cause}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name == Path(place).name]
    where = f" (line {lines[-1]})" if lines else ""
    return (
        f"Cannot load {place}{where}: {cause}. "
        'If that code is only a demonstration, put it under `if __name__ == "__main__":`.'
    )
