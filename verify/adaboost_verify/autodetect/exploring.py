"""Finding out how a subject is called and what it shows, by fitting a few easy cases."""

from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np

from adaboost_spec.algorithms.discrete.cases.scripts import Plan, scripted
from adaboost_spec.algorithms.discrete.cases.steering import sensitive
from adaboost_spec.formats.cases import CLASSES, Coding
from adaboost_spec.strategies.datasets import mirrored, on_values
from adaboost_verify.autodetect import discovery
from adaboost_verify.autodetect.arrangements import Arrangement
from adaboost_verify.autodetect.attempts import Attempts
from adaboost_verify.autodetect.continuing import with_continuation
from adaboost_verify.autodetect.counting import round_counter
from adaboost_verify.autodetect.learners import is_our_doing
from adaboost_verify.autodetect.predictors import Predictor
from adaboost_verify.autodetect.rates import with_rate_confirmed
from adaboost_verify.autodetect.reading import read_run
from adaboost_verify.autodetect.samples import series_cases
from adaboost_verify.autodetect.searching import Search
from adaboost_verify.autodetect.stopping import with_stops_settled
from adaboost_verify.autodetect.suiting import (
    with_a_weak_learner,
    with_least_columns,
    with_two_values,
)
from adaboost_verify.autodetect.training import Fit
from adaboost_verify.autodetect.troubles import trouble
from adaboost_verify.autodetect.usages import FAILURES, Bench, Usage

_BOUNDARIES: tuple[Plan, ...] = ("perfect", "bad", "again")
_FEW_ROWS = np.repeat([[1, 1, -1], [1, -1, 1], [-1, 1, 1]], [4, 3, 2], axis=0)


class Explorer:
    def __init__(self, bench: Bench, is_brief: bool) -> None:
        """A brief look is for slow code. It has one small case, and finds only the predictions."""
        self._bench, self._is_brief = bench, is_brief
        case = on_values(mirrored(_FEW_ROWS, 3), -1, 1) if is_brief else sensitive(0, 6, 8)
        self.case = msgspec.structs.replace(case, learning_rate=bench.rate)

    def usage(self, arrangements: list[Arrangement]) -> Usage:
        attempts = Attempts(self._bench, self.case)
        usage = Search(attempts).usage(arrangements)
        if usage is None:
            raise trouble(attempts, arrangements)
        usage = with_rate_confirmed(self._bench, self._with_counter(usage))
        if usage.recipe.arrangement.slot_of("rate") is None:
            self._bench = replace(self._bench, rate=1.0)
        return usage if self._is_brief else self._completed(with_two_values(attempts, usage))

    def _with_counter(self, usage: Usage) -> Usage:
        with suppress(*FAILURES):
            if usage.predictor != Predictor() and (
                counter := round_counter(self._bench, usage.recipe)
            ):
                return replace(usage, predictor=usage.predictor.counting_by(counter))
        return usage

    def _completed(self, usage: Usage) -> Usage:
        """The usage with all else that the model offers."""
        for suit in (with_least_columns, with_a_weak_learner, with_stops_settled):
            usage = suit(self._bench, usage)
        usage = replace(usage, recipe=with_continuation(self._bench, usage.recipe))
        cases = map(usage.recipe.container.suited, series_cases(self._bench.rate))
        coding = usage.recipe.coding
        with suppress(*FAILURES):
            fits = [(self._bench.model(usage, each), each) for each in cases]
            discovery.find_other_methods(usage.layout, *fits[-1], coding)
            discovery.find_series(usage.layout, fits, coding)
        codings = tuple(each for each in CLASSES if each != coding and self._claims(usage, each))
        return replace(self._with_scripts(usage), other_codings=codings)

    def _claims(self, usage: Usage, coding: Coding) -> bool:
        """Setting `classes_` to the labels given is scikit-learn's way to accept a coding."""
        with suppress(*FAILURES):
            case = msgspec.structs.replace(self.case, rounds=1, coding=coding)
            return list(self._bench.model(usage, case).classes_) == list(CLASSES[coding])
        return False

    def _with_scripts(self, usage: Usage) -> Usage:
        """It follows scripts only if our learner has all that it asks for, on every path."""
        if usage.recipe.arrangement.slot_of("learner") is None or usage.recipe.container.binary:
            return usage
        with suppress(*FAILURES):
            log = self._scripted_fit(usage, ["good"] * 3).log
            assert log is not None
            follows = log.calls > 0 and log.is_followed
            follows = follows and not any(self._trips_our_learner(usage, at) for at in _BOUNDARIES)
            return replace(usage, follows_scripts=follows, resamples=log.weights is None)
        return usage

    def _trips_our_learner(self, usage: Usage, move: Plan) -> bool:
        try:
            self._scripted_fit(usage, ["good", move, "good"])
        except FAILURES as error:
            return is_our_doing(error)
        return False

    def _scripted_fit(self, usage: Usage, moves: list[Plan]) -> Fit:
        case = scripted(0, 12, moves)
        fit = self._bench.fit(usage.recipe, case)
        model = usage.predictor.model_of(fit)
        read_run(model, usage.layout, case.points, usage.recipe.coding, case.rounds)
        return fit
