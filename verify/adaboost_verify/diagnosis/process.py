"""Faults in the rounds themselves: the suspect that gives the very numbers that were seen."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from adaboost_verify.diagnosis.evidence import Evidence, lead_clause
from adaboost_verify.diagnosis.fitted import fitted_suspects
from adaboost_verify.diagnosis.simulation import INNOCENT, Gap, Simulation, Suspect
from adaboost_verify.diagnosis.suspects import SUSPECTS
from adaboost_verify.report import Cause
from adaboost_verify.result import Result

# A run is followed this far, and past its first wrong step.
ROUNDS = 60
# A suspect must shrink the deviation by this factor. What is left may be a guard's doing.
CLOSER = 1000
# Guards act on weights below this, so those count only where the failure needs them.
GUARDED_WEIGHT = 1e-5


class _Deviation(NamedTuple):
    """A run, and the first of its numbers that a correct AdaBoost would not give."""

    result: Result
    gap: Gap


def process_cause(evidence: Evidence) -> Cause | None:
    shows_steps = evidence.abilities.shows_coefficients
    is_output = evidence.comparison.round is None and shows_steps
    # A simulation ends before a rule that is always right or always wrong.
    is_extreme = evidence.clause in ("boundary.zero", "boundary.one")
    if is_output or is_extreme or evidence.failure.judgement.replay is None:
        return None
    lineup = _Lineup(evidence)
    failures = [deviation.result for deviation in lineup.deviations]
    # A size that is solved for on one deviation fits that one whatever the fault is.
    can_fit = len({f"{deviation.gap.size:.3g}" for deviation in lineup.deviations}) > 1
    suspects = [*SUSPECTS, *(fitted_suspects(failures[:4]) if can_fit else ())]
    for tolerance in lineup.tolerances:
        matches = (suspect for suspect in suspects if lineup.matches(suspect, tolerance))
        if (match := next(matches, None)) is not None:
            # Two suspects can fit what was shown, and differ only in what was hidden.
            is_shown = shows_steps and any(each.record.rules_observed for each in evidence.replays)
            is_alone = is_shown or all(other.id == match.id for other in matches)
            return Cause(match.id, match.text) if is_alone else None
    return None


class _Lineup:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.least_weight = min(GUARDED_WEIGHT, _least_weight(evidence.failure) / CLOSER)
        self.results = evidence.results + evidence.tie_free

    def matches(self, suspect: Suspect, tolerance: float) -> bool:
        """Whether it accounts for most of the deviations, and no run says otherwise."""
        explained = []
        # Scripted runs show the weights, which rules out most other reasons for a stop.
        is_sure = self.evidence.abilities.capabilities.scripted_rules
        for result, first in self.deviations:
            gaps = []
            for gap in self._gaps(suspect, result):
                if not gap.size <= tolerance:
                    return False
                gaps.append(gap)
            later = [gap for gap in gaps if gap.time >= first.time]
            explained += [result] * bool(later)
            is_sure |= not all(gap.is_stop for gap in later)
        if not is_sure:
            return False
        if 2 * len(explained) <= len(self.deviations) or not any(map(self._is_alike, explained)):
            return False
        return not any(self._first_beyond(suspect, each, tolerance) for each in self.results)

    @cached_property
    def deviations(self) -> list[_Deviation]:
        found = [
            _Deviation(result, gap)
            for result in self.results
            if result.judgement.violations
            if (gap := self._first_beyond(INNOCENT, result, self.evidence.rounding)) is not None
        ]
        return sorted(found, key=lambda deviation: not self._is_alike(deviation.result))

    @property
    def tolerances(self) -> list[float]:
        """A match to within rounding is sought before one that is only much closer."""
        sizes = [min(deviation.gap.size, 0.1) for deviation in self.deviations]
        loose = float(np.median(sizes or [0.0])) / CLOSER
        return [self.evidence.rounding, *[loose] * (loose > self.evidence.rounding)]

    def _is_alike(self, result: Result) -> bool:
        """A fault in ordinary rounds surfaces in many clauses, and one at a boundary in its own."""
        clauses = self.evidence.clause, lead_clause(result.judgement) or ""
        return clauses[0] == clauses[1] or not any(each.startswith("boundary") for each in clauses)

    def _first_beyond(self, suspect: Suspect, result: Result, tolerance: float) -> Gap | None:
        return next((gap for gap in self._gaps(suspect, result) if not gap.size <= tolerance), None)

    def _gaps(self, suspect: Suspect, result: Result) -> Iterator[Gap]:
        replay, case, failing = (
            result.judgement.replay,
            result.trial.case,
            result.judgement.failing_round,
        )
        if replay is not None and np.ptp(case.labels) > 0:
            rounds = max(ROUNDS, int(failing) + 2 if math.isfinite(failing) else 0)
            # A wrong formula may be undefined where the right one is not.
            with suppress(ArithmeticError, ValueError):
                yield from Simulation(suspect, case, replay.record, self.least_weight).gaps(rounds)


def _least_weight(failure: Result) -> float:
    replay, end = failure.judgement.replay, failure.judgement.failing_round
    assert replay is not None
    positions = [step.after or step.before for step in replay.rounds if step.number <= end]
    return math.exp(min(each.least_log for each in [replay.first, *positions] if each is not None))
