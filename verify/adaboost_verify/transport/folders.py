"""The files that a folder stands for, chosen without running any of them."""

import ast
import os
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path

from adaboost_verify.errors import CannotRun
from adaboost_verify.handover import SOURCE_SUFFIXES, split_target
from adaboost_verify.targets import BUILT_IN
from adaboost_verify.transport.targets import is_a

_INSTALLATION_NAMES = {"site-packages", "dist-packages", "node_modules", "venv", "__pypackages__"}
_INSTALLATION_MARKS = ("pyvenv.cfg", "conda-meta")
_BOOSTING = re.compile(r"boost|samme|ensemble|ada(?![a-z])|adapter", re.IGNORECASE)
_TRAINING = re.compile(r"fit|train|learn|predict|classif", re.IGNORECASE)
_WEIGHTING = re.compile(r"alpha|beta|weight|stump|exp|log[2e]?|log1[0p]|a(rc)?tanh", re.IGNORECASE)
_DEFINITION = re.compile(r"\b(def|class)\s+\w")


@dataclass
class Listing:
    targets: list[str] = field(default_factory=list)
    # Each path that was passed over, and why.
    left_out: dict[str, str] = field(default_factory=dict)


def is_installation(folder: Path) -> bool:
    has_mark = any(is_a(Path.exists, folder / mark) for mark in _INSTALLATION_MARKS)
    return has_mark or folder.name in _INSTALLATION_NAMES or folder.suffix in (".egg", ".egg-info")


def listing_of(target: str) -> Listing:
    """A folder stands for each Python file and notebook below it that may hold a booster."""
    place, name = split_target(target)
    folder = Path(place)
    is_package = bool(name) and place.isidentifier() and is_a(Path.exists, folder / "__init__.py")
    if target in BUILT_IN or is_package or not (place and is_a(Path.is_dir, folder)):
        return Listing([target])
    listing = Listing()
    for path in sorted(_source_files(folder, listing.left_out)):
        if _may_hold_booster(path, name):
            listing.targets.append(f"{path}:{name}" if name else str(path))
        else:
            listing.left_out[str(path)] = "it defines no booster"
    if not listing.targets:
        passed = "".join(f"\nLeft out {path}: {why}." for path, why in listing.left_out.items())
        raise CannotRun(f"The folder {place} holds no .py or .ipynb file with a booster.{passed}")
    return listing


def _source_files(top: Path, left_out: dict[str, str]) -> list[Path]:
    def note_unreadable(error: OSError) -> None:
        left_out[error.filename] = "it cannot be read"

    files = []
    for parent, folders, names in os.walk(top, onerror=note_unreadable):
        for name in sorted(folders):
            if name.startswith(".") or name in ("__pycache__", "__MACOSX"):
                folders.remove(name)
            elif is_installation(Path(parent, name)):
                folders.remove(name)
                left_out[str(Path(parent, name))] = "it holds installed packages"
            elif Path(parent, name).is_symlink():
                left_out[str(Path(parent, name))] = "it is a link to a folder"
        paths = [Path(parent, name) for name in names if not name.startswith(".")]
        files += [path for path in paths if path.suffix in SOURCE_SUFFIXES and path.is_file()]
    return files


def _may_hold_booster(path: Path, name: str) -> bool:
    """In doubt it does: only its definitions would be run, and its row would say what is amiss."""
    try:
        content = path.read_bytes()
        if path.suffix == ".ipynb":
            # In JSON, a line break before a definition is written as a backslash and a letter.
            text = re.sub(r"\\[nt]", " ", content.decode())
            return bool(_DEFINITION.search(text) or _BOOSTING.search(text) or '"cells"' not in text)
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(content)))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return True
    definitions = [each for each in nodes if isinstance(each, ast.FunctionDef | ast.ClassDef)]
    is_named = bool(name) and name.partition(".")[0] in _names(nodes)
    return is_named or any(map(_may_be_booster, definitions))


def _may_be_booster(definition: ast.FunctionDef | ast.ClassDef) -> bool:
    nodes = list(ast.walk(definition))
    names = _names(nodes)
    if isinstance(definition, ast.ClassDef):
        has_the_form = bool(definition.bases) or any(map(_TRAINING.search, names))
    else:
        # It takes rows and labels, at least.
        has_the_form = len(definition.args.args) > 1 and bool(_TRAINING.search(definition.name))
    repeats = any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)
    takes_data = any(isinstance(node, ast.arguments) and len(node.args) > 2 for node in nodes)
    weighs = takes_data or any(map(_WEIGHTING.fullmatch, names))
    return has_the_form or (repeats and weighs) or any(map(_BOOSTING.search, names))


def _names(nodes: list[ast.AST]) -> set[str]:
    fields = ("name", "asname", "id", "attr", "arg")
    return {name for node in nodes for each in fields if (name := getattr(node, each, None))}
