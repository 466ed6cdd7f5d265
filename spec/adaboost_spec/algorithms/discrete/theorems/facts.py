"""The facts of the theory, by what their checks take."""

from adaboost_spec.algorithms.discrete.theorems.registry import ON_RUNS
from adaboost_spec.core.clause import REGISTERED

_FACTS = [each for each in REGISTERED.values() if each.kind == "T"]
# The first take a trace. The others are about one round, and take a setting and the formulas.
FACTS_OF_RUNS = [fact for fact in _FACTS if fact.check is ON_RUNS.get(fact.id)]
FACTS_OF_SETTINGS = [fact for fact in _FACTS if fact not in FACTS_OF_RUNS]
