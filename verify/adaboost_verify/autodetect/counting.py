"""Counting the rounds that a fit made, by the lists that grow with them."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from adaboost_spec.strategies.datasets import cycle
from adaboost_verify.autodetect.training import Fit, Recipe
from adaboost_verify.autodetect.usages import Bench

RoundCounter = Callable[[Fit], int]


def round_counter(bench: Bench, recipe: Recipe) -> RoundCounter | None:
    """None if nothing that a fit leaves has one more entry after one more round."""
    case = replace(cycle(7, 1, copies=False), learning_rate=bench.rate)
    one, two = (dict(_lengths(bench.fit(recipe, replace(case, rounds=each)))) for each in (1, 2))
    spare = {place: length - 1 for place, length in one.items() if two.get(place) == length + 1}

    def rounds_of(fit: Fit) -> int:
        lengths = dict(_lengths(fit))
        return min(lengths.get(place, 0) - extra for place, extra in spare.items())

    return rounds_of if spare else None


def _lengths(fit: Fit) -> Iterator[tuple[object, int]]:
    # A function that scores keeps its rounds in its closure.
    cells = [cell.cell_contents for cell in getattr(fit.model, "__closure__", None) or ()]
    kept = getattr(fit.model, "__dict__", {}) | dict(enumerate([*fit.pieces, *cells]))
    for place, value in kept.items():
        if isinstance(value, list | tuple | dict | deque) or np.size(getattr(value, "shape", ())):
            yield place, _filled_length(value)


def _filled_length(entries: Any) -> int:
    """What is sized in advance ends in zeros or in None."""
    is_filled = [
        each is not None and not (np.isscalar(each) and each == 0)
        for each in (entries.values() if isinstance(entries, dict) else entries)
    ]
    return len(np.trim_zeros(is_filled, "b"))
