"""Importing the user's other modules as the target's own file is loaded: only what is needed."""

import os
import sys
import sysconfig
from collections.abc import Sequence
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from adaboost_verify.autodetect.parsing import statements_of
from adaboost_verify.autodetect.partial_module import PartialModule
from adaboost_verify.autodetect.selection import Selection
from adaboost_verify.autodetect.sources import LIBRARY_FOLDERS, THIS_TOOL


class Importer:
    """A finder for `sys.meta_path`."""

    def __init__(self, home: Path | None) -> None:
        self.modules: dict[str, PartialModule] = {}
        self.mentioned: set[str] = set()
        # What is beside the target is the user's, even if it is on the path of libraries too.
        self.home = home
        self._standard = Path(sysconfig.get_path("stdlib")).resolve()
        self._libraries = [Path(each).resolve() for each in sys.path if each not in ("", os.curdir)]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None and spec.origin and type(spec.loader) is SourceFileLoader:
            file = Path(spec.origin).resolve()
            is_installed = self._is_installed(file) or name.startswith(THIS_TOOL)
            if not is_installed and self._is_own(file) and not _is_built(name, file):
                spec.loader = _PartialLoader(name, file, self)
            elif not is_installed:
                spec.loader = _TidyLoader(name, spec.origin)
        return spec

    def read(self, path: Path) -> Selection:
        return Selection(statements_of(path), self._is_own_module)

    def adopt(self, module: ModuleType, selection: Selection) -> PartialModule:
        """Whatever another module asks of it is made at that moment."""
        partial = self.modules[module.__name__] = PartialModule(module, selection, self.mentioned)

        def on_demand(name: str) -> Any:
            # A star import asks for `__all__` first, and then takes whatever is there.
            if name == "__all__" or name in selection.binders:
                partial.provide({name, *self.mentioned} if name == "__all__" else {name})
            elif "*" in selection.binders and not name.startswith("__"):
                self.mentioned.add(name)
                partial.import_stars_again()
            if name not in vars(module):
                message = f"module {module.__name__!r} has no attribute {name!r}"
                raise AttributeError(message, name=name, obj=module)
            return vars(module)[name]

        vars(module)["__getattr__"] = on_demand
        return partial

    def _is_installed(self, file: Path) -> bool:
        is_in_site = not LIBRARY_FOLDERS.isdisjoint(file.parts)
        return is_in_site or file.is_relative_to(self._standard)

    def _is_own(self, file: Path) -> bool:
        is_at_home = self.home is not None and file.is_relative_to(self.home)
        return is_at_home or not any(map(file.is_relative_to, self._libraries))

    def _is_own_module(self, name: str) -> bool:
        """One that is not found yet may be in a folder that the code adds to the path."""
        if name in sys.stdlib_module_names or name in THIS_TOOL:
            return False
        if name == "." or name in self.modules or (spec := find_spec(name)) is None:
            return True
        places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
        files = [Path(each).resolve() for each in places]
        return any(self._is_own(each) and not self._is_installed(each) for each in files)


def _is_built(name: str, file: Path) -> bool:
    """Whether it is in a package with compiled parts: a library, though not an installed one."""
    depth = name.count(".") + (file.stem == "__init__")
    return 0 < depth <= len(file.parents) and _has_extensions(file.parents[depth - 1])


@cache
def _has_extensions(package: Path) -> bool:
    return any(next(package.rglob(f"*{suffix}"), None) for suffix in EXTENSION_SUFFIXES)


class _TidyLoader(SourceFileLoader):
    def set_data(self, *_: Any, **__: Any) -> None:
        """It leaves no `__pycache__` behind."""


class _PartialLoader(_TidyLoader):
    def __init__(self, name: str, file: Path, importer: Importer) -> None:
        super().__init__(name, str(file))
        self._file, self._importer = file, importer

    def exec_module(self, module: ModuleType) -> None:
        selection = self._importer.read(self._file)
        partial = self._importer.adopt(module, selection)
        # A module with a `__getattr__` of its own cannot be asked for more later.
        is_closed = "__getattr__" in selection.binders
        partial.provide(selection.binders if is_closed else self._importer.mentioned)
