"""Running tests on a mutant, in a forked process that ends at the first failure."""

import gc
import importlib.util
import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Literal

import pytest
from mutating.mutants import Mutant

# A mutant hangs if one test takes this many seconds of processor time. Unmutated, none takes half.
TEST_SECONDS = 0.5
MEMORY_BYTES = 2 << 30

Fate = Literal["killed", "hung", "survived"]


class Watchdog:
    """A pytest plugin. Its signal ends the process even from inside a long C call."""

    def pytest_collectstart(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, TEST_SECONDS)

    pytest_runtest_setup = pytest_collectstart

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        # Reporting a failure would cost more than finding it did.
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(1)


def fate_on_import(root: Path, path: Path, source: str, groups: list[list[Path]]) -> Fate:
    """How each group of test files in turn takes the module, imported afresh with this source."""
    original = path.read_text(encoding="utf-8")
    try:
        _write(path, source)
        fates = (_forked(_pytest, root, files, Watchdog()) for files in groups)
        return next((fate for fate in fates if fate != "survived"), "survived")
    finally:
        _write(path, original)


def fates_on_swapping(
    root: Path, path: Path, mutants: list[Mutant], files: list[Path]
) -> list[Fate]:
    """The same for changes inside functions, with the package and its tests imported only once."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _silence) as pool:
        return pool.submit(_swap_each, root, path, mutants, files).result()


class Swapper:
    """A pytest plugin that gives a function its mutated code, and runs the tests that reach it."""

    def __init__(self, path: Path, mutants: list[Mutant]) -> None:
        self.filename, self.mutants = str(path), mutants
        self.fates: list[Fate] = []

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        reached = {test: self._lines_reached(test) for test in session.items}
        functions = {
            each.__code__.co_qualname: each
            for each in gc.get_objects()
            if type(each) is FunctionType and each.__code__.co_filename == self.filename
        }
        gc.freeze()
        for mutant in self.mutants:
            tests = [
                test for test, lines in reached.items() if lines.intersection(mutant.statement)
            ]
            self.fates.append(_forked(self._try, mutant, functions[mutant.function], tests))
        return True

    def _lines_reached(self, test: pytest.Item) -> set[int]:
        lines = set()

        def trace(frame: FrameType, *_: object) -> Callable[..., object] | None:
            if frame.f_code.co_filename != self.filename:
                return None
            lines.add(frame.f_lineno)
            return trace

        sys.settrace(trace)
        test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
        sys.settrace(None)
        return lines

    def _try(self, mutant: Mutant, function: FunctionType, tests: list[pytest.Item]) -> int:
        codes = _codes(compile(mutant.source, self.filename, "exec"))
        function.__code__ = next(code for code in codes if code.co_qualname == mutant.function)
        if tests:
            tests[0].config.pluginmanager.register(Watchdog())
        for test in tests:
            test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
        return 0


def _swap_each(root: Path, path: Path, mutants: list[Mutant], files: list[Path]) -> list[Fate]:
    # The unmutated source goes first, as a test that cannot run twice would kill every mutant.
    source = path.read_text(encoding="utf-8")
    control = mutants[0]._replace(source=source, statement=range(source.count("\n") + 1))
    swapper = Swapper(path, [control, *mutants])
    if _pytest(root, files, swapper) or swapper.fates[0] != "survived":
        raise RuntimeError(f"The tests fail on {path.name} before any mutation.")
    return swapper.fates[1:]


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _pytest(root: Path, files: list[Path], plugin: object) -> int:
    options = ["-x", "--tb=no", "--assert=plain", "--import-mode=importlib", f"--rootdir={root}"]
    options += ["--capture=no", "-p", "no:logging", "-p", "no:cacheprovider"]
    return pytest.main([*options, *map(str, files)], plugins=[plugin])


def _forked(work: Callable[..., int], *arguments: object) -> Fate:
    """The fate that an exit status tells of. Output is dropped, and memory is limited."""
    child = os.fork()
    if child == 0:
        status = 1
        try:
            _silence()
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            status = work(*arguments)
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGPROF:
        return "hung"
    return "killed" if status else "survived"


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    os.dup2(nowhere, sys.stderr.fileno())


def _write(path: Path, source: str) -> None:
    path.write_text(source, encoding="utf-8")
    # Cached bytecode is keyed by size and by the second, which two mutants can share.
    Path(importlib.util.cache_from_source(str(path))).unlink(missing_ok=True)
