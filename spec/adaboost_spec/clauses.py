"""Every clause, by its id."""

from importlib import import_module

from adaboost_spec.core.clause import REGISTERED, Clause

_BINDING = ("step", "update", "direction", "training", "margin", "population", "boundary", "model")
FAMILIES = (*_BINDING, "arc-gv", "gradient")

import_module("adaboost_spec.algorithms.discrete.theorems")
for _family in _BINDING:
    import_module(f"adaboost_spec.algorithms.discrete.requirements.{_family}")

CLAUSES: dict[str, Clause] = dict(
    sorted(REGISTERED.items(), key=lambda item: FAMILIES.index(item[0].split(".")[0]))
)

# One wrong step breaks many clauses at once. These name the step itself, so they lead, in this
# order; the rest are its consequences.
LEADERS = (
    "update.distribution", "boundary.long-run", "step.error", "step.coefficient",
    "direction.chosen", "boundary.zero", "boundary.one", "boundary.half", "boundary.above-half",
    "boundary.near", "update.multipliers", "update.unrolled", "step.normaliser",
    "direction.progress", "model.rounds", "model.score", "model.prediction", "model.probability",
    "direction.stagewise", "update.initial",
)  # fmt: skip

IN_CAUSAL_ORDER: list[Clause] = [CLAUSES[name] for name in LEADERS] + [
    each for each in CLAUSES.values() if each.kind == "I" and each.id not in LEADERS
]
