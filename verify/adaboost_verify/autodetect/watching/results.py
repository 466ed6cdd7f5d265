"""Whether watched terms account for what the program itself predicts or returns."""

import math
from collections import deque
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from adaboost_verify.autodetect.terms import NEAR, SCALES, explains, textbook
from adaboost_verify.autodetect.watching.channels import Recording
from adaboost_verify.autodetect.watching.relations import shares_of

_DEEPEST = 4


def accounts_for(recording: Recording, coefficients: np.ndarray, rules: np.ndarray) -> bool:
    run, case = recording.shown.run, recording.case
    if recording.shown.predicts:
        return explains(run, coefficients, rules)
    if run.coefficients is not None:
        return True
    returned = list(_numbers_in(recording.shown.result, _DEEPEST))
    rules = rules[:, : case.rows]
    margins = np.cumsum(coefficients[:, None] * rules, axis=0) * case.labels
    curves = [(margins < 0).mean(axis=1), (margins > 0).mean(axis=1)]
    errors = shares_of(textbook(case, rules).weights, rules != case.labels)
    series = [coefficients * scale**power for scale in SCALES for power in (1, -1)]
    series += [errors, *(unit * curve for curve in curves for unit in (1, 100, case.rows))]
    return any(_occurs_in(returned, each) for each in series)


def _occurs_in(numbers: list[float], series: np.ndarray) -> bool:
    """In order, with anything between."""
    rest = iter(numbers)
    return all(any(math.isclose(each, value, rel_tol=NEAR) for each in rest) for value in series)


def _numbers_in(value: Any, depth: int) -> Iterator[float]:
    if isinstance(value, Real):
        yield float(value)
    elif depth > 0:
        for part in _parts_of(value):
            yield from _numbers_in(part, depth - 1)


def _parts_of(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | deque):
        return list(value)
    if hasattr(type(value), "__array__"):
        return list(np.asarray(value).ravel())
    return list((value if isinstance(value, dict) else getattr(value, "__dict__", {})).values())
