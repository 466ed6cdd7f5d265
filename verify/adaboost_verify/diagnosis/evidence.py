"""What a diagnosis has to go on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from adaboost_spec.algorithms.discrete.cases.steering import sensitive
from adaboost_spec.core.comparisons import Comparison
from adaboost_spec.core.errors import exp
from adaboost_spec.core.tolerances import tolerance_of
from adaboost_spec.formats.cases import Case
from adaboost_spec.judge.applying import Judgement
from adaboost_spec.judge.replay import Replay
from adaboost_spec.judge.rounds import Round
from adaboost_spec.strategies import datasets
from adaboost_spec.strategies.abilities import Abilities
from adaboost_verify.result import Result


@dataclass(frozen=True)
class Evidence:
    """One failure, and the other runs of the same implementation. A cause must fit them all."""

    failure: Result
    others: list[Result]
    abilities: Abilities
    # Runs one more case. It gives None if the target can run no more.
    run: Callable[[Case], Result | None]

    @property
    def clause(self) -> str:
        return self.failure.judgement.violations[0].clause.id

    @property
    def comparison(self) -> Comparison:
        return self.failure.judgement.violations[0].comparison

    @cached_property
    def results(self) -> list[Result]:
        """The failure, then the other failures, then the passes. Variations are left out."""
        results = [self.failure, *self.others]
        plain = [result for result in results if result.trial.variation is None]
        return [
            each for status in self._statuses for each in plain if each.judgement.status == status
        ]

    @cached_property
    def replays(self) -> list[Replay]:
        return [each.judgement.replay for each in self.results if each.judgement.replay]

    @cached_property
    def alike(self) -> list[Result]:
        """The runs that fail the same clause."""
        return [each for each in self.results if lead_clause(each.judgement) == self.clause]

    @cached_property
    def tie_free(self) -> list[Result]:
        """Further runs, on data that leaves every learner the same choice, with close calls."""
        abilities = self.abilities
        plain = replace(datasets.line("-+", 1), learning_rate=abilities.usual_rate)
        templates = [plain, plain]
        templates += [replace(plain, learning_rate=rate) for rate in abilities.other_rates]
        if abilities.capabilities.sample_weights:
            templates.append(replace(plain, sample_weights=np.ones(2)))
        cases = [sensitive(seed, 9, 7, each) for seed, each in enumerate(templates)]
        results = (self.run(abilities.fitted(case)) for case in cases)
        return [each for each in results if each and each.judgement.status in self._statuses]

    @property
    def _statuses(self) -> tuple[str, str]:
        # A harmless deviation is another fault, and would only hide a harmful one.
        return self.failure.judgement.status, "pass"

    @cached_property
    def rounding(self) -> float:
        """Numbers this close are taken to be the same. It decides no verdict, only a hint."""
        return 1e-12 if tolerance_of(self.abilities.conventions).unit < 1e-10 else 1e-4


def lead_clause(judgement: Judgement) -> str | None:
    return judgement.violations[0].clause.id if judgement.violations else None


def failing_step(judgement: Judgement) -> Round | None:
    number, replay = judgement.failing_round, judgement.replay
    if replay is None or not math.isfinite(number) or not 0 < number <= len(replay.rounds):
        return None
    return replay.rounds[int(number) - 1]


def implied_error(step: Round, learning_rate: float) -> float:
    """The error that would call for the step taken."""
    return 1 / (1 + exp(2 * step.taken / learning_rate))
