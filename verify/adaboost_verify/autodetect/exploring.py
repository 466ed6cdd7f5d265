"""Finding out how a subject is called and what it shows, by fitting a few easy cases."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import msgspec
import numpy as np

import adaboost_reference
from adaboost_spec.algorithms.discrete.cases.scripts import scripted
from adaboost_spec.formats.cases import CLASSES, Case, Coding
from adaboost_spec.strategies.datasets import mirrored, on_values, sensitive
from adaboost_verify.adapter import unrecognised
from adaboost_verify.autodetect import discovery
from adaboost_verify.autodetect.arrangements import Arrangement
from adaboost_verify.autodetect.containers import Container, containers
from adaboost_verify.autodetect.learners import Injected
from adaboost_verify.autodetect.predictors import Predictor, predictors_of
from adaboost_verify.autodetect.reading import Layout, read_part, read_run
from adaboost_verify.autodetect.tracebacks import missing_dependency, summary, wants_named_column
from adaboost_verify.autodetect.training import Fit, Recipe, Trainer
from adaboost_verify.errors import CannotRun

# Code that has misread its input gets about half of the training rows right.
UNDERSTOOD = 0.65

_FEW_ROWS = np.repeat([[1, 1, -1], [1, -1, 1], [-1, 1, 1]], [4, 3, 2], axis=0)
_FAILURES = (Exception, SystemExit)


@dataclass(frozen=True)
class Usage:
    """How to fit a case, and how to read the result."""

    recipe: Recipe
    layout: Layout
    predictor: Predictor = field(default_factory=Predictor)
    follows_scripts: bool = False
    other_codings: tuple[Coding, ...] = ()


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
    def __init__(
        self, trainer: Trainer, rate: float, before_fit: Callable[[], None], is_brief: bool
    ) -> None:
        """A brief look is for slow code. It has one small case, and finds only the predictions."""
        self._trainer, self._name = trainer, trainer.subject.name
        self._rate, self._before_fit, self._is_brief = rate, before_fit, is_brief
        case = on_values(mirrored(_FEW_ROWS, 3), -1, 1) if is_brief else sensitive(0, 6, 8)
        self._case = msgspec.structs.replace(case, learning_rate=rate)
        features, labels, rounds = self._case.features, self._case.labels, self._case.rounds
        model = adaboost_reference.fit(features, labels, rounds, learning_rate=rate)
        self._right = model.predict(self._case.points)
        self._errors: list[BaseException] = []

    def usage(self, arrangements: list[Arrangement]) -> Usage | None:
        """None if it fails on easy cases by a fault of its own, which the trials will report."""
        fallback = None
        for arrangement in arrangements:
            attempt = self._best_attempt(arrangement)
            is_sure = len(arrangements) == 1 and not arrangement.guessed
            if attempt is not None and (is_sure or self._counts_rounds(attempt)):
                return self._completed(attempt.usage)
            fallback = fallback or attempt
        if fallback is None:
            self._refuse_if_misunderstood(arrangements[0])
            return None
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
            fit = self._fit(recipe, self._case)
            if recipe.arrangement.needs_learner and not (fit.log and fit.log.calls):
                _check_learner_is_named(recipe.arrangement)
            attempts = list(self._readings(recipe, fit))
            if not attempts and fit.model is None:
                raise _NoPredictions
        except _FAILURES as error:
            self._errors.append(error)
            return None
        return max(attempts, key=attrgetter("is_exact", "accuracy"), default=None)

    def _readings(self, recipe: Recipe, fit: Fit) -> Iterator[_Attempt]:
        took_points = recipe.arrangement.slot_of("points") is not None
        for predictor in predictors_of(self._trainer.subject, fit, took_points):
            try:
                model = predictor.model_of(fit)
                layout = discovery.find_predict(model, recipe.container, self._case)
                usage = Usage(recipe, layout, predictor)
                outputs = self._outputs(usage, model)
            except _FAILURES as error:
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

    def _outputs(self, usage: Usage, model: Any) -> np.ndarray:
        (part, name), *_ = usage.layout.methods.items()
        method, feed = getattr(model, name), usage.layout.feed
        return read_part(method, part, feed, self._case.points, usage.recipe.coding)

    def _fit(self, recipe: Recipe, case: Case) -> Fit:
        self._before_fit()
        return self._trainer.fit(recipe, case)

    def _model(self, usage: Usage, case: Case) -> Any:
        return usage.predictor.model_of(self._fit(usage.recipe, case))

    def _counts_rounds(self, attempt: _Attempt) -> bool:
        """Whether the argument taken for the round count changes the model."""
        with suppress(*_FAILURES):
            model = self._model(attempt.usage, msgspec.structs.replace(self._case, rounds=1))
            return not np.array_equal(self._outputs(attempt.usage, model), attempt.outputs)
        return False

    def _completed(self, usage: Usage) -> Usage:
        """The usage with all else that the model offers."""
        if self._is_brief:
            return usage
        case, coding = discovery.sample_case(self._rate), usage.recipe.coding
        with suppress(*_FAILURES):
            swapped = msgspec.structs.replace(case, labels=-case.labels)
            fits = [(self._model(usage, each), each) for each in (case, swapped)]
            discovery.find_other_methods(usage.layout, *fits[1], coding)
            discovery.find_series(usage.layout, fits, coding, self._rate)
        codings = tuple(each for each in CLASSES if each != coding and self._claims(usage, each))
        return replace(usage, follows_scripts=self._follows_scripts(usage), other_codings=codings)

    def _claims(self, usage: Usage, coding: Coding) -> bool:
        """Setting `classes_` to the labels given is scikit-learn's way to accept a coding."""
        with suppress(*_FAILURES):
            case = msgspec.structs.replace(self._case, rounds=1, coding=coding)
            return list(self._model(usage, case).classes_) == list(CLASSES[coding])
        return False

    def _follows_scripts(self, usage: Usage) -> bool:
        if usage.recipe.arrangement.slot_of("learner") is None:
            return False
        with suppress(*_FAILURES):
            case = scripted(0, 12, ["good"] * 3)
            fit = self._fit(usage.recipe, case)
            model = usage.predictor.model_of(fit)
            read_run(model, usage.layout, case.points, usage.recipe.coding, case.rounds)
            return fit.log is not None and fit.log.calls > 0
        return False

    def _refuse_if_misunderstood(self, arrangement: Arrangement) -> None:
        """Nothing worked. Blame the implementation only if it was surely called as it should be."""
        for error in self._errors:
            if fix := missing_dependency(self._name, error):
                raise CannotRun(fix)
        if not self._errors or any(isinstance(each, _NoPredictions) for each in self._errors):
            raise unrecognised(f"Cannot find a way to predict with what {self._name} returns.")
        first = self._errors[0]
        if any(map(wants_named_column, self._errors)):
            raise unrecognised(f"{self._name} asks for the columns of one data set by name.")
        if self._works_on_few_features(arrangement):
            raise unrecognised(f"{self._name} only takes a fixed number of features.")
        if self._works_without_parameters(arrangement):
            raise CannotRun(f"{self._name} does not accept the values of --param: {first}")
        unsure = [slot.name for slot in arrangement.guessed]
        if (learner := arrangement.slot_of("learner")) and Injected.__name__ in str(first):
            # It wants a weak learner of another form than ours.
            unsure = [learner.name]
        if names := ", ".join(unsure):
            raise unrecognised(
                f"Cannot tell what {self._name} expects as {names} (--param can set it). "
                f"A guess gave {summary(first).rstrip('.')}."
            )

    def _works_on_few_features(self, arrangement: Arrangement) -> bool:
        """Code that was written for one picture may take only a line or a plane."""
        narrowings = [np.s_[:, 0], np.s_[:, :1], np.s_[:, :2]]
        narrow = [Container(itemgetter(each)) for each in narrowings]
        return any(self._in_its_coding(arrangement, container) for container in narrow)

    def _works_without_parameters(self, arrangement: Arrangement) -> bool:
        subject = self._trainer.subject
        plain = replace(arrangement, settings=subject.preset)
        return bool(subject.given) and self._best_attempt(plain) is not None


def _check_learner_is_named(arrangement: Arrangement) -> None:
    if arrangement.slot_of("learner") in arrangement.guessed:
        raise TypeError("it was not used as a weak learner")
