"""Discrete AdaBoost, as the engine takes it."""

from typing import TYPE_CHECKING

from adaboost_spec.algorithms.discrete.cases.directed import directed_trials, larger_trials
from adaboost_spec.algorithms.discrete.conventions.inference import infer
from adaboost_spec.algorithms.discrete.policies import policies
from adaboost_spec.algorithms.discrete.rulebook import RULEBOOK
from adaboost_spec.formats.trials import Trial
from adaboost_spec.specification import Specification
from adaboost_spec.strategies.abilities import Abilities

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def _generated_trials(abilities: Abilities) -> "SearchStrategy[Trial]":
    # Hypothesis is slow to import, and an audit has no need of it.
    from adaboost_spec.algorithms.discrete.cases.generated import trials

    return trials(abilities)


SPECIFICATION = Specification(
    RULEBOOK, infer, policies, directed_trials, larger_trials, _generated_trials
)
