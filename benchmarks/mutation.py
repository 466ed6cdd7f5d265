"""Mutation testing of the reference and the oracles: `python benchmarks/mutation.py`.

Each mutant that cosmic-ray's operators can make is written into a copy of its package, and that
package's tests run on it. A survivor must be listed, with a reason, in `mutation_survivors.toml`.
The exit status is 1 if one is not, or if the list holds a mutant that does not survive.

Needs the `mutation` extra, and a system with `fork`: the libraries are imported only once.
"""

import argparse
import gc
import importlib
import importlib.util
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import pytest
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

ROOT = Path(__file__).resolve().parent.parent
SURVIVORS = Path(__file__).with_name("mutation_survivors.toml")
FOLDERS = ("reference", "oracles")
LIBRARIES = ("mpmath", "numpy", "numpy.random", "numpy.typing")
# These need scikit-learn and take seconds. Leaving them out can only make a kill harder.
SLOW_TESTS = "test_field.py"

# A mutant hangs if one test takes this many seconds of processor time. Unmutated, none takes half.
TEST_SECONDS = 0.5
MEMORY_BYTES = 2 << 30

Fate = Literal["killed", "hung", "survived"]


class Mutant(NamedTuple):
    # The module's path from the root, the line as it reads once mutated, and the whole source.
    module: str
    line: str
    source: str


class Stopwatch:
    """A pytest plugin that lets a signal end the process, even from inside a long C call."""

    def __init__(self) -> None:
        self.pytest_runtest_setup()

    def pytest_runtest_setup(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, TEST_SECONDS)


def mutants(root: Path, module: str) -> Iterator[Mutant]:
    """Every distinct mutant of one module."""
    original = (root / module).read_text(encoding="utf-8")
    nodes = list(ast_nodes(get_ast(original)))
    seen = {original, None}
    for kind in map(plugins.get_operator, sorted(plugins.operator_names())):
        # Operators with arguments rename variables that the user has to pick.
        if kind.arguments():
            continue
        places = [start for node in nodes for start, _ in kind().mutation_positions(node)]
        for occurrence in range(len(places)):
            source = mutate_code(original, kind(), occurrence)
            if source not in seen:
                seen.add(source)
                yield Mutant(module, changed_line(original, source), source)


def changed_line(original: str, mutated: str) -> str:
    pairs = zip(original.splitlines(), mutated.splitlines(), strict=False)
    return next(" ".join(new.split()) for old, new in pairs if old != new)


def groups_of_tests(root: Path, module: str) -> list[list[Path]]:
    """The module's own tests, which kill most mutants, and then those of its whole package."""
    folder = root / "tests" / Path(module).parts[0]
    files = sorted(path for path in folder.glob("test_*.py") if path.name != SLOW_TESTS)
    own = [path for path in files if path.name == f"test_{Path(module).name}"]
    return [group for group in (own, [path for path in files if path not in own]) if group]


def run_tests(root: Path, files: list[Path]) -> Fate:
    """Run pytest in a forked process, whose output is dropped and whose appetite is limited."""
    child = os.fork()
    if child == 0:
        status = 1
        try:
            silence = os.open(os.devnull, os.O_WRONLY)
            os.dup2(silence, sys.stdout.fileno())
            os.dup2(silence, sys.stderr.fileno())
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            options = ["-x", "--tb=no", "--assert=plain", "--import-mode=importlib"]
            arguments = [*options, f"--rootdir={root}", *map(str, files)]
            status = pytest.main(arguments, plugins=[Stopwatch()])
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGPROF:
        return "hung"
    return "killed" if status else "survived"


def fate_of(root: Path, module: str, source: str) -> Fate:
    """How the tests take the module with this source in place of its own."""
    path = root / module
    original = path.read_text(encoding="utf-8")
    try:
        write(path, source)
        fates = (run_tests(root, files) for files in groups_of_tests(root, module))
        return next((fate for fate in fates if fate != "survived"), "survived")
    finally:
        write(path, original)


def write(path: Path, source: str) -> None:
    path.write_text(source, encoding="utf-8")
    # Cached bytecode is keyed by size and by the second, which two mutants can share.
    Path(importlib.util.cache_from_source(str(path))).unlink(missing_ok=True)


def prepare(root: Path) -> None:
    """Copy the packages and their tests, and load all that the forked processes share."""
    for folder in FOLDERS:
        for part in Path(folder), Path("tests", folder):
            shutil.copytree(ROOT / part, root / part, ignore=shutil.ignore_patterns("__pycache__"))
        sys.path.insert(0, str(root / folder))
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", OPENBLAS_NUM_THREADS="1")
    os.nice(10)
    for library in LIBRARIES:
        importlib.import_module(library)
    # Running pytest once, on no tests, imports its plugins.
    (root / "empty").mkdir()
    pytest.main(["-qq", "--collect-only", str(root / "empty")])
    gc.freeze()


def survivors_of(root: Path, module: str, fates: Counter[Fate]) -> Iterator[tuple[str, str]]:
    if fate_of(root, module, (root / module).read_text(encoding="utf-8")) != "survived":
        sys.exit(f"The tests fail on {module} before any mutation.")
    if fate_of(root, module, "raise ImportError") != "killed":
        sys.exit(f"The tests do not import the copy of {module}.")
    for mutant in mutants(root, module):
        fate = fate_of(root, module, mutant.source)
        fates[fate] += 1
        if fate == "survived":
            yield module, mutant.line


def accounted_for(modules: list[str]) -> Counter[tuple[str, str]]:
    entries = tomllib.loads(SURVIVORS.read_text(encoding="utf-8"))["survivors"]
    relevant = (entry for entry in entries if entry["module"] in modules and entry["reason"])
    return Counter((entry["module"], line) for entry in relevant for line in entry["lines"])


def chosen_modules() -> list[str]:
    paths = (path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("[!_]*.py")))
    modules = {path.stem: path.relative_to(ROOT).as_posix() for path in paths}
    parser = argparse.ArgumentParser(description="Mutation testing of the reference and oracles.")
    parser.add_argument("--only", action="append", choices=modules, help="mutate just this module")
    return [modules[name] for name in parser.parse_args().only or modules]


def main() -> int:
    modules, start = chosen_modules(), time.monotonic()
    total: Counter[Fate] = Counter()
    survivors: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        for module in modules:
            fates: Counter[Fate] = Counter()
            survivors.update(survivors_of(Path(folder), module, fates))
            print(f"{module}: {summary(fates)}", flush=True)
            total += fates
    listed = accounted_for(modules)
    for module, line in survivors - listed:
        print(f"Unaccounted for in {module}: {line}")
    for module, line in listed - survivors:
        print(f"Listed, but not a survivor in {module}: {line}")
    unaccounted, seconds = (survivors - listed).total(), time.monotonic() - start
    print(f"{summary(total)} ({unaccounted} unaccounted for), in {seconds:.0f} s")
    return 0 if survivors == listed else 1


def summary(fates: Counter[Fate]) -> str:
    killed, hung, survived = fates["killed"], fates["hung"], fates["survived"]
    return f"{fates.total()} mutants, {killed} killed, {hung} hung, {survived} survived"


if __name__ == "__main__":
    sys.exit(main())
