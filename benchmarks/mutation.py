"""Mutation testing of the reference, the oracles and the judge: `python benchmarks/mutation.py`.

Each mutant that cosmic-ray's operators can make goes into a copy of its package, and the tests of
that part run on it. A survivor must be listed, with a reason, in `mutation_survivors.toml`.
The exit status is 1 if one is not, or if the list holds a mutant that does not survive.

Needs the `mutation` extra, and a system with `fork`: the libraries are imported only once.
"""

import argparse
import compileall
import gc
import importlib
import os
import shutil
import sys
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from mutating.mutants import Mutant, mutants
from mutating.running import Fate, fate_on_import, fates_on_swapping

ROOT = Path(__file__).resolve().parent.parent
SURVIVORS = Path(__file__).with_name("mutation_survivors.toml")
PACKAGES = ("reference", "oracles", "spec")
# The modules of each part. Its tests are in the folder of its name.
PARTS = {
    "reference": ["reference/*/[!_]*.py"],
    "oracles": ["oracles/*/[!_]*.py"],
    "judge": [
        *(f"spec/*/core/{name}.py" for name in ("comparisons", "errors", "loop", "weights")),
        "spec/*/judge/[!_]*.py",
    ],
}
# The tests of these parts share no results, so a function can be changed after it is imported.
SWAPPABLE = ("judge",)
LIBRARIES = ("mpmath", "msgspec", "numpy", "numpy.random", "numpy.typing")
# These need scikit-learn and take seconds. Leaving them out can only make a kill harder.
SLOW_TESTS = ("test_field.py", "test_seam.py")


def prepare(root: Path) -> None:
    """Copy the packages and their tests, and load all that the forked processes share."""
    for folder in *PACKAGES, *(f"tests/{part}" for part in PARTS):
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    sys.path[:0] = [str(root / folder) for folder in (*PACKAGES, "tests")]
    compileall.compile_dir(root, quiet=1)
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", OPENBLAS_NUM_THREADS="1")
    for library in LIBRARIES:
        importlib.import_module(library)
    # Running pytest once, on no tests, imports its plugins.
    (root / "empty").mkdir()
    pytest.main(["-qq", "--collect-only", str(root / "empty")])
    gc.freeze()


def groups_of_tests(folder: Path, module: Path) -> list[list[Path]]:
    """The module's own tests, which kill most mutants, and then the others of its part."""
    files = sorted(path for path in folder.glob("test_*.py") if path.name not in SLOW_TESTS)
    own = [path for path in files if path.name == f"test_{module.name}"]
    return [group for group in (own, [path for path in files if path not in own]) if group]


def fates_of(root: Path, part: str, module: str) -> dict[Mutant, Fate]:
    path = root / module
    groups = groups_of_tests(root / "tests" / part, path)
    if fate_on_import(root, path, path.read_text(encoding="utf-8"), groups) != "survived":
        sys.exit(f"The tests fail on {module} before any mutation.")
    if fate_on_import(root, path, "raise ImportError", groups) != "killed":
        sys.exit(f"The tests do not import the copy of {module}.")
    every = mutants(path)
    fates = {}
    if swapped := [mutant for mutant in every if mutant.function and part in SWAPPABLE]:
        files = [file for group in groups for file in group]
        fates = dict(zip(swapped, fates_on_swapping(root, path, swapped, files), strict=True))
    return {
        each: fates.get(each) or fate_on_import(root, path, each.source, groups) for each in every
    }


def chosen_modules() -> tuple[dict[str, str], bool]:
    """The part of each module that was asked for, by its path, and whether only to count."""
    modules = {
        f"{part}/{path.stem}": path.relative_to(ROOT).as_posix()
        for part, patterns in PARTS.items()
        for pattern in patterns
        for path in sorted(ROOT.glob(pattern))
    }
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument(
        "--only",
        action="append",
        choices=[*PARTS, *modules],
        metavar="PART[/MODULE]",
        help="such as `oracles` or `judge/weights`",
    )
    parser.add_argument("--count", action="store_true", help="count the mutants, and run none")
    arguments = parser.parse_args()
    wanted = arguments.only or PARTS
    parts = {name: name.partition("/")[0] for name in modules}
    chosen = {
        modules[name]: part for name, part in parts.items() if name in wanted or part in wanted
    }
    return chosen, arguments.count


def count(modules: dict[str, str]) -> int:
    counts: Counter[str] = Counter()
    for module, part in modules.items():
        counts[part] += len(mutants(ROOT / module))
    for part, number in counts.items():
        print(f"{part}: {number} mutants")
    return 0


def mutate(modules: dict[str, str]) -> int:
    start = time.monotonic()
    totals: dict[str, Counter[Fate]] = defaultdict(Counter)
    is_as_listed = True
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        prepare(root)
        for module, part in modules.items():
            fates = fates_of(root, part, module)
            totals[part].update(fates.values())
            print(f"{module}: {summary(Counter(fates.values()))}", flush=True)
            is_as_listed &= has_listed_survivors(module, fates)
    for part, total in totals.items():
        print(f"{part}: {summary(total)}")
    verdict = "as listed" if is_as_listed else "not as listed"
    print(f"The survivors are {verdict}. It took {time.monotonic() - start:.0f} s.")
    return 0 if is_as_listed else 1


def has_listed_survivors(module: str, fates: dict[Mutant, Fate]) -> bool:
    entries = tomllib.loads(SURVIVORS.read_text(encoding="utf-8"))["survivors"]
    relevant = (entry for entry in entries if entry["module"] == module and entry["reason"])
    listed = Counter(line for entry in relevant for line in entry["lines"])
    survivors = Counter(mutant.line for mutant, fate in fates.items() if fate == "survived")
    for line in (survivors - listed).elements():
        print(f"  Unaccounted for: {line}", flush=True)
    for line in (listed - survivors).elements():
        print(f"  Listed, but not a survivor: {line}", flush=True)
    return survivors == listed


def summary(fates: Counter[Fate]) -> str:
    killed, hung, survived = fates["killed"], fates["hung"], fates["survived"]
    return f"{fates.total()} mutants, {killed} killed, {hung} hung, {survived} survived"


if __name__ == "__main__":
    chosen, only_count = chosen_modules()
    sys.exit(count(chosen) if only_count else mutate(chosen))
