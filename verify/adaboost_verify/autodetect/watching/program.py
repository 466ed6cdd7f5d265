"""The user's own functions, and swapping their code for a copy with taps.

A tracer would slow every line and call of the program. Here all but the tapped expressions run at
full speed, and libraries, debuggers and coverage tools are left alone. No file is changed.
"""

import ast
import gc
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from weakref import WeakKeyDictionary

from adaboost_verify.autodetect.sources import LIBRARY_FOLDERS, THIS_TOOL
from adaboost_verify.autodetect.watching.sites import Site, SourceFile

# A process may watch several programs in turn, and they may share functions.
_untapped: WeakKeyDictionary[FunctionType, CodeType] = WeakKeyDictionary()
_site_numbers = count()


class Program:
    def __init__(self, exercise: Callable[[], object]) -> None:
        """The program is those of the user's functions that `exercise` runs."""
        remove_taps()
        codes = _own_code_run_by(exercise)
        self._originals = {function: function.__code__ for function in functions_with(codes)}
        _untapped.update(self._originals)
        lines_run = defaultdict(set)
        for code in codes:
            lines_run[code.co_filename].add(code.co_firstlineno)
        self.files: dict[str, SourceFile] = {}
        for filename, lines in lines_run.items():
            with suppress(SyntaxError):
                self.files[filename] = SourceFile(filename, lines)
        self._plain = self._compiled({name: file.tree for name, file in self.files.items()})
        # A site keeps its number, since a closure may outlive the taps that it was made under.
        self.numbers: dict[Site, int] = {}

    def tap(self, sites: Collection[Site] | None) -> None:
        """Put taps at these sites and no others, or at every site if there is no list."""

        def number_of(site: Site) -> int | None:
            is_wanted = sites is None or site in sites
            return self.numbers.setdefault(site, next(_site_numbers)) if is_wanted else None

        names = self.files if sites is None else {site.filename for site in sites}
        tapped = self._compiled({name: self.files[name].tapped(number_of) for name in names})
        for function, original in self._originals.items():
            key = key_of(original)
            is_current = key in self._plain and _outline(self._plain[key]) == _outline(original)
            fits = key in tapped and tapped[key].co_freevars == original.co_freevars
            function.__code__ = tapped[key] if is_current and fits else original

    @staticmethod
    def _compiled(trees: dict[str, ast.Module]) -> dict[object, CodeType]:
        """Two lambdas on one line cannot be told apart, and are left out."""
        found = defaultdict(list)
        for filename, tree in trees.items():
            with suppress(SyntaxError):
                for code in nested_in(compile(tree, filename, "exec", dont_inherit=True)):
                    found[key_of(code)].append(code)
        return {key: codes[0] for key, codes in found.items() if len(codes) == 1}


def remove_taps() -> None:
    for function, code in _untapped.items():
        function.__code__ = code
    _untapped.clear()


def is_own(code: CodeType, module: str) -> bool:
    return (
        module.partition(".")[0] not in THIS_TOOL
        and not code.co_filename.startswith(("<", sysconfig.get_path("stdlib")))
        and LIBRARY_FOLDERS.isdisjoint(Path(code.co_filename).parts)
    )


def _own_code_run_by(exercise: Callable[[], object]) -> list[CodeType]:
    seen: dict[int, tuple[CodeType, str]] = {}

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and id(frame.f_code) not in seen:
            seen[id(frame.f_code)] = frame.f_code, str(frame.f_globals.get("__name__"))

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        exercise()
    finally:
        sys.setprofile(earlier)
    return [code for code, module in seen.values() if is_own(code, module)]


def functions_with(codes: list[CodeType]) -> list[FunctionType]:
    if not codes:
        return []
    # The collector does not search the objects that were frozen after loading.
    is_frozen = gc.get_freeze_count() > 0
    gc.unfreeze()
    holders = gc.get_referrers(*codes)
    if is_frozen:
        gc.freeze()
    return [each for each in holders if isinstance(each, FunctionType)]


def nested_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_in(constant)


def key_of(code: CodeType) -> object:
    return code.co_filename, code.co_qualname, code.co_firstlineno


def _outline(code: CodeType) -> object:
    """It differs if the code that runs was not compiled from the text that we have."""
    constants = [
        _outline(each) if isinstance(each, CodeType) else repr(each) for each in code.co_consts
    ]
    return code.co_names, code.co_varnames, code.co_freevars, constants
