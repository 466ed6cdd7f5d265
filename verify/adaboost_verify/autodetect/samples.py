"""The cases on which a model's attributes and variables are told apart."""

import numpy as np
from msgspec.structs import replace

from adaboost_spec.formats.cases import Case, with_rows
from adaboost_spec.strategies.datasets import mirrored

# More than the stumps on three columns, so some rule comes again.
ROUNDS = 7

# Each of the eight points holds both labels, so no rule is perfect.
_CORNERS = np.array([[a, b, c] for a in (1, -1) for b in (1, -1) for c in (1, -1)])
# Each column has a range of its own, far from 0. A rule that was fitted to scaled, mixed or
# reordered columns then gives nonsense on the columns as they stand.
_CENTRES, _HALF_WIDTHS = np.array([12.25, 5.25, 21.25]), np.array([2.0, 1.0, 3.0])


def series_cases(rate: float) -> list[Case]:
    """A case; its first round; its first three; and one with other errors and swapped classes."""
    case = _sample([9, 6, 3, 2, 17, 14, 19, 1], ROUNDS, rate)
    other = _sample([8, 5, 2, 4, 15, 16, 21, 2], ROUNDS, rate)
    shorter = [replace(case, rounds=each) for each in (1, 3)]
    return [case, *shorter, replace(other, labels=-other.labels)]


def watching_case(fixed_rate: float, takes_rate: bool, takes_weights: bool) -> Case:
    """It is small, since every expression is noted. Options part values that are else equal."""
    case = _sample([3, 1, 6, 4, 1, 1, 4, 1], ROUNDS, 0.75 if takes_rate else fixed_rate)
    # On mirrored rows, a rule with a value for each leaf would pass for a rule and a coefficient.
    case = with_rows(case, np.append(np.arange(case.rows), np.flatnonzero(case.labels > 0)[:3]))
    weights = 1 + np.arange(case.rows) % 5 / 4
    return replace(case, sample_weights=weights if takes_weights else None)


def column_errors(case: Case) -> list[float]:
    """The error of the better rule on each column, under equal weights."""
    errors = ((case.features > case.features.mean(axis=0)) != (case.labels > 0)[:, None]).mean(
        axis=0
    )
    return [min(each, 1 - each) for each in errors.tolist()]


def _sample(counts: list[int], rounds: int, rate: float) -> Case:
    """`counts` has the number of rows on which the columns agree with the label in each way."""
    case = mirrored(np.repeat(_CORNERS, counts, axis=0), rounds)
    features, probes = (_CENTRES + _HALF_WIDTHS * each for each in (case.features, _CORNERS))
    return replace(case, features=features, probes=probes, learning_rate=rate)
