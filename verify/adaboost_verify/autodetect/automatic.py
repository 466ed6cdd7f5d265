"""The adapter for Python code that comes with none."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.protocol import Capabilities
from adaboost_spec.formats.runs import Run
from adaboost_verify.adapter import Adapter, LeftOut, Refusal, never_ran, unrecognised
from adaboost_verify.autodetect.alternatives import Alternatives
from adaboost_verify.autodetect.arrangements import arrangements_of
from adaboost_verify.autodetect.attempts import Attempts
from adaboost_verify.autodetect.constants import unreached_step
from adaboost_verify.autodetect.exploring import Explorer
from adaboost_verify.autodetect.learners import is_our_doing
from adaboost_verify.autodetect.reading import read_run
from adaboost_verify.autodetect.samples import watching_case
from adaboost_verify.autodetect.signatures import fit_method
from adaboost_verify.autodetect.subjects import subject_of
from adaboost_verify.autodetect.tracebacks import summary, was_deliberate
from adaboost_verify.autodetect.training import Recipe, Trainer
from adaboost_verify.autodetect.unknowns import unknowns_in
from adaboost_verify.autodetect.usages import Bench, Usage
from adaboost_verify.autodetect.watching.channels import Shown
from adaboost_verify.autodetect.watching.watch import Watch
from adaboost_verify.errors import CannotRun

_NOT_ITS_FAULT = "an argument that adaboost-verify made up for it would not serve"


class Automatic(Adapter):
    """Takes a class, a configured instance, a function that fits, or a factory of models."""

    def __init__(self, target: Any, parameters: dict[str, Any]) -> None:
        self._subject = subject_of(target, parameters)
        self._trainer = Trainer(self._subject)
        self._arrangements = arrangements_of(self._subject)
        self._rate = _checked_rate(Recipe(self._arrangements[0]).fixed_rate)
        self.watch = Watch(self._shown)

    def try_out(self, before_fit: Callable[[], None], is_brief: bool = False) -> None:
        """Fit a few easy cases, to see how it is called and what it shows. This comes first."""
        bench = Bench(self._trainer, self._rate or 1.0, before_fit)
        explorer = Explorer(bench, is_brief)
        self._adopt(explorer.usage(self._arrangements))
        self._check_that_it_trains()
        untimed = Bench(self._trainer, bench.rate, lambda: None)
        self._alternatives = Alternatives(self._usage, Attempts(untimed, explorer.case))
        if not is_brief:
            self.watch.learn(self._watching_case(), before_fit)
        # Records that owe nothing to the data as we gave it may be of a call that we got wrong.
        has_records = self._usage.is_understood and self._usage.layout.coefficients
        if not (self._usage.predicts or has_records or self.watch.sees_rounds):
            name = self._subject.name
            raise unrecognised(f"Cannot find a way to predict with {name}, or to read its rounds.")

    def _check_that_it_trains(self) -> None:
        """The method that takes the data may only keep it, and leave the rounds to its caller."""
        kind = self._subject.kind
        if kind is None or self._usage.is_understood:
            return
        called = ["__init__", fit_method(kind) or "", *self._usage.layout.methods.values()]
        if step := unreached_step(kind, called):
            name = self._subject.name
            raise never_ran(
                f"{name} boosts in {step}, which the method that takes the data never calls."
            )

    def fit(self, case: Case) -> Run:
        case = self._usage.recipe.container.suited(case)
        try:
            return self.watch.run(case)
        except Exception as error:
            if is_our_doing(error) or unknowns_in(error):
                raise LeftOut(f"{_NOT_ITS_FAULT} ({summary(error)})") from error
            if was_deliberate(error, self._subject.kind or self._subject.maker):
                raise Refusal(summary(error)) from error
            if (run := self._in_another_way(case)) is not None:
                return run
            raise

    def stop_watching(self) -> None:
        self.watch = Watch(self._shown)

    def _in_another_way(self, case: Case) -> Run | None:
        for usage in self._alternatives.of(case):
            with suppress(Exception):
                self._shown(case, usage)
                if self._alternatives.is_sound(usage):
                    # The easy case came between, and a `refit` must find the model of this one.
                    return self._shown(case, usage).run
        return None

    def _adopt(self, usage: Usage) -> None:
        self._usage, arrangement = usage, usage.recipe.arrangement
        has_rate = arrangement.slot_of("rate") is not None
        is_narrow = usage.recipe.container.most_columns is not None
        self.conventions = replace(
            usage.conventions,
            learning_rate=self._rate if has_rate else None,
            learner="other" if is_narrow else None,
        )
        ways = usage.predictor, arrangement, usage.recipe.container
        self.name = self._subject.name + "".join(each.description for each in ways)
        self.capabilities = Capabilities(
            sample_weights=arrangement.slot_of("weights") is not None,
            learning_rate=has_rate,
            scripted_rules=usage.follows_scripts,
            refit=usage.recipe.starts_afresh,
            continued_training=usage.recipe.continuation is not None,
            dtypes=not (usage.recipe.container.binary or usage.recipe.container.spacing),
            codings=usage.other_codings,
        )

    def _watching_case(self) -> Case:
        takes_rate = self.capabilities.learning_rate and self._rate is None
        case = watching_case(self._rate or 1.0, takes_rate, self.capabilities.sample_weights)
        return self._usage.recipe.container.suited(case)

    def _shown(self, case: Case, other: Usage | None = None) -> Shown:
        usage, points = other or self._usage, case.points.astype(case.dtype)
        fit = self._trainer.fit(usage.recipe, case)
        model, coding = usage.predictor.model_of(fit), case.coding or usage.recipe.coding
        run = read_run(model, usage.layout, points, coding, case.rounds)
        changed = [] if np.array_equal(points, case.points) else ["the points to predict"]
        # A sample of a few rows may happen to be all of them, and still says nothing of weights.
        logged = (
            None if fit.log is None or usage.resamples or not fit.log.calls else fit.log.weights
        )
        weights = None if logged is None else np.array(logged)
        run = replace(run, weights=weights, changed_inputs=fit.changed_inputs + changed)
        return Shown(run, model)


def _checked_rate(rate: Any) -> float | None:
    if rate is not None and not (isinstance(rate, int | float) and 0 < rate <= 1000):
        raise CannotRun(f"The learning rate must be above 0 and at most 1000, not {rate!r}.")
    return None if rate is None else float(rate)
