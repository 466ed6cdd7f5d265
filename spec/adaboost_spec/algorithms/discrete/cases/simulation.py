"""What the builders of cases need to know about the exact run that they are steering."""

import numpy as np

from adaboost_spec.core.positions import Position, start
from adaboost_spec.core.tolerances import tolerance_of
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.conventions import Conventions

# Closer calls than this could be tipped by a float32 program whose precision cannot be seen.
CLOSEST_CALL = 1e-4
CLOSE_CALLS = 40


def first_position(case: Case) -> Position:
    return start(case.initial_weights, case.learning_rate, tolerance_of(Conventions()))


def close_calls(coefficients: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Outputs of the rules on which their vote nearly ties, from the closest to the widest."""
    patterns = random.choice([-1.0, 1.0], (min(8192, 4 << len(coefficients)), len(coefficients)))
    sizes, firsts = np.unique(np.abs(patterns @ coefficients).round(9), return_index=True)
    usable = firsts[sizes >= min(CLOSEST_CALL, sizes[-1])]
    ranks = np.unique(np.geomspace(1, len(usable), CLOSE_CALLS).astype(int) - 1)
    return np.asarray(patterns[usable[ranks]])
