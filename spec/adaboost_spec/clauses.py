"""Every clause, by its id."""

from importlib import import_module

from adaboost_spec.core.clause import REGISTERED, Clause

FAMILIES = (
    "step", "update", "direction", "training", "margin", "population", "boundary", "model",
    "arc-gv", "gradient",
)  # fmt: skip

import_module("adaboost_spec.algorithms.discrete.theorems")
import_module("adaboost_spec.algorithms.discrete.rulebook")

CLAUSES: dict[str, Clause] = dict(
    sorted(REGISTERED.items(), key=lambda item: FAMILIES.index(item[0].split(".")[0]))
)
