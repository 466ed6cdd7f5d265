"""Wrong implementations: one fault each, in a file for each step of the algorithm."""

from catalogue.base import members
from catalogue.wrong import (
    algorithms,
    boundaries,
    coefficient,
    error,
    inputs,
    labels,
    learner,
    outputs,
    refit,
    rounds,
    start,
    stored_rule,
    update,
)

_STEPS = (
    inputs,
    labels,
    start,
    learner,
    stored_rule,
    error,
    coefficient,
    update,
    boundaries,
    rounds,
    outputs,
    refit,
    algorithms,
)

WRONG: list[type] = [cls for step in _STEPS for cls in members(vars(step))]
