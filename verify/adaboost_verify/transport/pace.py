"""How long to wait for a fit, and whether silence means a hang or only slow code."""

from typing import NamedTuple

import numpy as np

from adaboost_spec.formats.cases import LONG_RUN, Case

# Even a naive search, at 100 µs a step, gets through this much within the default time.
SMALL_WORK = 50_000
# A fit that takes this many times as long as the others suggest is not merely slow.
HANG_FACTOR = 10


class Size(NamedTuple):
    # The steps of a search that tries each row as a threshold, and counts its errors afresh.
    work: int
    rounds: int

    @staticmethod
    def of(case: Case) -> "Size":
        return Size(case.rows * case.features.size * case.rounds, case.rounds)

    @property
    def is_small(self) -> bool:
        return self.work <= SMALL_WORK and self.rounds <= LONG_RUN

    def times(self, other: "Size") -> float:
        """At most how many times longer this takes. Code may rescore all its rules each round."""
        return max(1, self.work / other.work, (self.rounds / other.rounds) ** 2)


class Pace:
    def __init__(self, fit_seconds: float) -> None:
        self._fit_seconds = fit_seconds
        self._finished: list[tuple[Size, float]] = []
        self._too_slow: list[Size] = []
        self._slowest = self._round_seconds = 0.0
        self._has_hung = False

    def finished(self, size: Size, seconds: float) -> None:
        self._finished.append((size, seconds))
        if size.is_small:
            self._slowest = max(self._slowest, seconds)
        # In a shorter run, the fixed costs would pass for those of the rounds.
        if size.rounds >= 8:
            self._round_seconds = max(self._round_seconds, seconds / size.rounds)

    def patience(self, size: Size) -> float:
        if self._has_hung:
            # The verdict is in. Waiting in full for every further hang would add nothing to it.
            brief = max(1.0, 20 * self._slowest) * (1 if size.is_small else 3)
            return min(self._fit_seconds, brief)
        # A long run gets the time that its rounds would take at the pace of the short ones.
        paced = 4 * self._round_seconds * size.rounds if size.rounds > LONG_RUN else 0
        return max(self._fit_seconds, min(paced, 6 * self._fit_seconds))

    def is_hopeless(self, size: Size) -> bool:
        """Whether a case no larger than this has been too slow already."""
        return any(size.work >= each.work and size.rounds >= each.rounds for each in self._too_slow)

    def timed_out(self, size: Size) -> bool:
        """Note that a fit gave no answer in time, and say whether that is a hang."""
        is_hang = size.is_small or HANG_FACTOR * self._expected(size) < self.patience(size)
        self._has_hung |= is_hang
        self._too_slow += [] if is_hang else [size]
        return is_hang

    def timed_out_suddenly(self, size: Size) -> bool:
        """Whether it is a hang after all, given a shorter run of the same case that just ended."""
        shorter, seconds = self._finished[-1]
        is_hang = HANG_FACTOR * seconds * size.times(shorter) < self.patience(size)
        if is_hang:
            self._has_hung = True
            self._too_slow.remove(size)
        return is_hang

    def _expected(self, size: Size) -> float:
        """Fixed costs make most estimates too long, and early stops make a few too short."""
        estimates = [seconds * size.times(other) for other, seconds in self._finished]
        return float(np.quantile(estimates, 0.25)) if estimates else np.inf
