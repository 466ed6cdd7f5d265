"""The built-in targets. This module stays light: a library is imported only by its adapter."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

from adaboost_verify.errors import install_command


@dataclass(frozen=True)
class BuiltIn:
    description: str
    install: str
    available: Callable[[], bool]
    # Either a Python object as `module:Name`, or a function that gives a protocol command.
    source: str | Callable[[], list[str]]


def _importable(*modules: str) -> Callable[[], bool]:
    return lambda: all(find_spec(module) for module in modules)


BUILT_IN = {
    "reference": BuiltIn(
        "The plain NumPy AdaBoost of this package",
        "",
        _importable("adaboost_reference"),
        "adaboost_verify.targets.reference:Reference",
    ),
    "sklearn": BuiltIn(
        "scikit-learn's AdaBoostClassifier",
        install_command("sklearn"),
        _importable("sklearn"),
        "sklearn.ensemble:AdaBoostClassifier",
    ),
}
