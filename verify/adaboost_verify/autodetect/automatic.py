"""The adapter for Python code that comes with none."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace

from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.protocol import Capabilities
from adaboost_spec.formats.runs import Run
from adaboost_verify.adapter import Adapter, Refusal
from adaboost_verify.autodetect.arrangements import arrangements_of
from adaboost_verify.autodetect.exploring import Explorer, Usage
from adaboost_verify.autodetect.reading import Layout, read_run
from adaboost_verify.autodetect.signatures import PREDICT_METHODS, method_name
from adaboost_verify.autodetect.subjects import subject_of
from adaboost_verify.autodetect.tracebacks import summary, was_deliberate
from adaboost_verify.autodetect.training import Recipe, Trainer
from adaboost_verify.errors import CannotRun

_NEVER_WORKED = (
    "It failed on an easy case as arrays, as lists and as DataFrames. If it wants its data in "
    "another form, check it through an adaboost_verify.Adapter."
)


class Automatic(Adapter):
    """Takes a class, a configured instance, a function that fits, or a factory of models."""

    def __init__(self, target: Any, parameters: dict[str, Any]) -> None:
        self._subject = subject_of(target, parameters)
        self._trainer = Trainer(self._subject)
        self._arrangements = arrangements_of(self._subject)
        recipe = Recipe(self._arrangements[0])
        predict = method_name(self._subject.kind, PREDICT_METHODS) or "__call__"
        self.conventions = Conventions(learning_rate=_checked_rate(recipe.fixed_rate))
        self._has_never_worked = False
        self._adopt(Usage(recipe, Layout({"predictions": predict})))

    def try_out(self, before_fit: Callable[[], None], is_brief: bool = False) -> None:
        """Fit a few easy cases, to see how it is called and what it shows."""
        rate = self.conventions.learning_rate or 1.0
        explorer = Explorer(self._trainer, rate, before_fit, is_brief)
        usage = explorer.usage(self._arrangements)
        self._has_never_worked = usage is None
        self._adopt(usage or self._usage)

    def fit(self, case: Case) -> Run:
        try:
            return self._run(case)
        except Exception as error:
            if was_deliberate(error, self._subject.kind or self._subject.maker):
                raise Refusal(summary(error)) from error
            if self._has_never_worked:
                error.add_note(_NEVER_WORKED)
            raise

    def _adopt(self, usage: Usage) -> None:
        self._usage, arrangement = usage, usage.recipe.arrangement
        data = arrangement.slot_of("features") or arrangement.slot_of("table")
        self.name = self._subject.name + usage.predictor.description
        self.capabilities = Capabilities(
            sample_weights=arrangement.slot_of("weights") is not None,
            learning_rate=arrangement.slot_of("rate") is not None,
            scripted_rules=usage.follows_scripts,
            refit=data is not None and data.stage == 1,
            dtypes=True,
            codings=usage.other_codings,
        )

    def _run(self, case: Case) -> Run:
        usage, points = self._usage, case.points.astype(case.dtype)
        fit = self._trainer.fit(usage.recipe, case)
        model, coding = usage.predictor.model_of(fit), case.coding or usage.recipe.coding
        run = read_run(model, usage.layout, points, coding, case.rounds)
        changed = [] if np.array_equal(points, case.points) else ["the points to predict"]
        weights = None if fit.log is None or fit.log.weights is None else np.array(fit.log.weights)
        return replace(run, weights=weights, changed_inputs=fit.changed_inputs + changed)


def _checked_rate(rate: Any) -> float | None:
    if rate is not None and not (isinstance(rate, int | float) and 0 < rate <= 1000):
        raise CannotRun(f"The learning rate must be above 0 and at most 1000, not {rate!r}.")
    return None if rate is None else float(rate)
