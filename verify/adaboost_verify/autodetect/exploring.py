"""Finding out how a subject is called and what it shows, by fitting a few easy cases."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter, itemgetter
from typing import NamedTuple

import msgspec
import numpy as np

import adaboost_reference
from adaboost_spec.algorithms.discrete.cases.scripts import Plan, scripted
from adaboost_spec.algorithms.discrete.cases.steering import sensitive
from adaboost_spec.formats.cases import CLASSES, Coding
from adaboost_spec.strategies.datasets import mirrored, on_values
from adaboost_verify.adapter import never_ran, unrecognised
from adaboost_verify.autodetect import discovery
from adaboost_verify.autodetect.arrangements import Arrangement
from adaboost_verify.autodetect.containers import Container, containers
from adaboost_verify.autodetect.continuing import with_continuation
from adaboost_verify.autodetect.learners import is_our_doing
from adaboost_verify.autodetect.predictors import Predictor, predictors_of
from adaboost_verify.autodetect.reading import read_run
from adaboost_verify.autodetect.stopping import with_stops_settled
from adaboost_verify.autodetect.tracebacks import (
    missing_dependency,
    own_frame,
    summary,
    wants_named_column,
)
from adaboost_verify.autodetect.training import Fit, Recipe
from adaboost_verify.autodetect.usages import FAILURES, Bench, Usage
from adaboost_verify.errors import CannotRun, NeverRan

# Code that has misread its input gets about half of the training rows right.
UNDERSTOOD = 0.65

_BOUNDARIES: tuple[Plan, ...] = ("perfect", "bad", "again")
_FEW_ROWS = np.repeat([[1, 1, -1], [1, -1, 1], [-1, 1, 1]], [4, 3, 2], axis=0)


class _Attempt(NamedTuple):
    usage: Usage
    outputs: np.ndarray
    # Whether it labels every point as the reference does, and its share of right training rows.
    is_exact: bool = False
    accuracy: float = 0.0

    @property
    def is_understood(self) -> bool:
        return self.is_exact or self.accuracy > UNDERSTOOD


class _NoPredictions(Exception):
    """The fit went through, but nothing turns its result into labels."""


class Explorer:
    def __init__(self, bench: Bench, is_brief: bool) -> None:
        """A brief look is for slow code. It has one small case, and finds only the predictions."""
        self._bench, self._subject, self._is_brief = bench, bench.trainer.subject, is_brief
        self._name, rate = self._subject.name, bench.rate
        case = on_values(mirrored(_FEW_ROWS, 3), -1, 1) if is_brief else sensitive(0, 6, 8)
        self._case = msgspec.structs.replace(case, learning_rate=rate)
        features, labels, rounds = self._case.features, self._case.labels, self._case.rounds
        model = adaboost_reference.fit(features, labels, rounds, learning_rate=rate)
        self._right = model.predict(self._case.points)
        self._errors: list[BaseException] = []

    def usage(self, arrangements: list[Arrangement]) -> Usage:
        fallback = None
        for arrangement in arrangements:
            attempt = self._best_attempt(arrangement)
            is_sure = len(arrangements) == 1 and not arrangement.guessed
            if attempt is not None and (is_sure or self._counts_rounds(attempt)):
                return self._completed(attempt.usage)
            fallback = fallback or attempt
        if fallback is None:
            raise self._trouble(arrangements[0])
        if arrangements[0].guessed:
            raise unrecognised(f"Cannot tell which argument of {self._name} is its round count.")
        return self._completed(fallback.usage)

    def _best_attempt(self, arrangement: Arrangement) -> _Attempt | None:
        """The first container that it understands; failing that, the first that it survives."""
        survived = None
        for container in containers():
            is_labelled = arrangement.slot_of("table") is not None
            attempt = self._in_its_coding(arrangement, container._replace(labelled=is_labelled))
            if attempt is not None and attempt.is_understood:
                return attempt
            survived = survived or attempt
        return survived

    def _in_its_coding(self, arrangement: Arrangement, container: Container) -> _Attempt | None:
        """±1, unless it fails on those labels, or only comes out right on 0 and 1."""
        usual = self._attempt(Recipe(arrangement, container, "-1/+1"))
        if usual is not None and usual.is_exact:
            return usual
        other = self._attempt(Recipe(arrangement, container, "0/1"))
        if usual is None or other is None:
            return usual or other
        is_better = other.is_exact or (other.is_understood and not usual.is_understood)
        return other if is_better else usual

    def _attempt(self, recipe: Recipe) -> _Attempt | None:
        try:
            fit = self._bench.fit(recipe, self._case)
            if recipe.arrangement.needs_learner and not (fit.log and fit.log.calls):
                _check_learner_is_named(recipe.arrangement)
            attempts = list(self._readings(recipe, fit))
            if not attempts and fit.model is None:
                raise _NoPredictions
        except FAILURES as error:
            self._errors.append(error)
            return None
        return max(attempts, key=attrgetter("is_exact", "accuracy"), default=None)

    def _readings(self, recipe: Recipe, fit: Fit) -> Iterator[_Attempt]:
        took_points = recipe.arrangement.slot_of("points") is not None
        for predictor in predictors_of(self._subject, fit, took_points):
            try:
                model = predictor.model_of(fit)
                layout = discovery.find_predict(model, recipe.container, self._case)
                usage = Usage(recipe, layout, predictor)
                outputs = usage.outputs(model, self._case.points)
            except FAILURES as error:
                self._errors += [error] if fit.model is not None else []
                continue
            # A function that was only guessed to predict has to show that it does.
            is_telling = outputs.shape == self._right.shape and np.ptp(outputs) > 0
            if is_telling:
                is_right = outputs[: self._case.rows] * self._case.labels > 0
                is_exact = bool(np.all(outputs * self._right > 0))
                yield _Attempt(usage, outputs, is_exact, float(is_right.mean()))
            elif predictor == Predictor():
                yield _Attempt(usage, outputs)

    def _counts_rounds(self, attempt: _Attempt) -> bool:
        """Whether the argument taken for the round count changes the model."""
        with suppress(*FAILURES):
            model = self._bench.model(attempt.usage, msgspec.structs.replace(self._case, rounds=1))
            outputs = attempt.usage.outputs(model, self._case.points)
            return not np.array_equal(outputs, attempt.outputs)
        return False

    def _completed(self, usage: Usage) -> Usage:
        """The usage with all else that the model offers."""
        if self._is_brief:
            return usage
        usage = with_stops_settled(self._bench, self._with_least_columns(usage))
        usage = replace(usage, recipe=with_continuation(self._bench, usage.recipe))
        case, coding = discovery.sample_case(self._bench.rate), usage.recipe.coding
        with suppress(*FAILURES):
            swapped = msgspec.structs.replace(case, labels=-case.labels)
            fits = [(self._bench.model(usage, each), each) for each in (case, swapped)]
            discovery.find_other_methods(usage.layout, *fits[1], coding)
            discovery.find_series(usage.layout, fits, coding, self._bench.rate)
        codings = tuple(each for each in CLASSES if each != coding and self._claims(usage, each))
        return replace(self._with_scripts(usage), other_codings=codings)

    def _claims(self, usage: Usage, coding: Coding) -> bool:
        """Setting `classes_` to the labels given is scikit-learn's way to accept a coding."""
        with suppress(*FAILURES):
            case = msgspec.structs.replace(self._case, rounds=1, coding=coding)
            return list(self._bench.model(usage, case).classes_) == list(CLASSES[coding])
        return False

    def _with_least_columns(self, usage: Usage) -> Usage:
        """Code that looks at a second column, say to plot it, was never meant for a single one."""
        line = msgspec.structs.replace(mirrored([1, 1, -1], 1), learning_rate=self._bench.rate)
        for columns in range(1, self._case.features.shape[1] + 1):
            container = usage.recipe.container._replace(least_columns=columns)
            layout = replace(usage.layout, feed=usage.layout.feed._replace(container=container))
            wider = replace(usage, recipe=replace(usage.recipe, container=container), layout=layout)
            with suppress(*FAILURES):
                wider.outputs(self._bench.model(wider, line), line.points)
                return wider
        return usage

    def _with_scripts(self, usage: Usage) -> Usage:
        """It follows scripts only if our learner has all that it asks for, on every path."""
        if usage.recipe.arrangement.slot_of("learner") is None:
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

    def _trouble(self, arrangement: Arrangement) -> CannotRun:
        """Why nothing worked. Every call was a guess of ours, so the subject is never blamed."""
        for error in self._errors:
            if fix := missing_dependency(self._name, error):
                return NeverRan(f"{fix}{self._where(error)}")
        if not self._errors or any(isinstance(each, _NoPredictions) for each in self._errors):
            return never_ran(f"Cannot find a way to predict with what {self._name} returns.")
        first = self._errors[0]
        if any(map(wants_named_column, self._errors)):
            return never_ran(f"{self._name} asks for the columns of one data set by name.")
        if self._works_on_few_features(arrangement):
            return never_ran(f"{self._name} only takes a fixed number of features.")
        if self._works_without_parameters(arrangement):
            return CannotRun(f"{self._name} does not accept the values of --param: {first}")
        unsure = [slot.name for slot in arrangement.guessed]
        if (learner := arrangement.slot_of("learner")) and is_our_doing(first):
            unsure = [learner.name]
        failure = f"{summary(first).rstrip('.')}.{self._where(first)}"
        if names := ", ".join(unsure):
            return never_ran(
                f"Cannot tell what {self._name} expects as {names} (--param can set it). "
                f"A guess gave {failure}"
            )
        return never_ran(
            f"{self._name} never got through a fit and a prediction on an easy case, given as "
            f"arrays, lists or DataFrames. It gave {failure}"
        )

    def _where(self, error: BaseException) -> str:
        frame = own_frame(error, self._subject.kind or self._subject.maker)
        return frame and f"\n  {frame}\n"

    def _works_on_few_features(self, arrangement: Arrangement) -> bool:
        """Code that was written for one picture may take only a line or a plane."""
        narrowings = [np.s_[:, 0], np.s_[:, :1], np.s_[:, :2]]
        narrow = [Container(itemgetter(each)) for each in narrowings]
        return any(self._in_its_coding(arrangement, container) for container in narrow)

    def _works_without_parameters(self, arrangement: Arrangement) -> bool:
        subject = self._subject
        plain = replace(arrangement, settings=subject.preset)
        return bool(subject.given) and self._best_attempt(plain) is not None


def _check_learner_is_named(arrangement: Arrangement) -> None:
    if arrangement.slot_of("learner") in arrangement.guessed:
        raise TypeError("it was not used as a weak learner")
