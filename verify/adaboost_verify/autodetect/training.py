"""Fitting a subject to one case."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from adaboost_spec.formats.cases import Case, Coding, coded
from adaboost_verify.autodetect.arrangements import Arrangement
from adaboost_verify.autodetect.containers import Container
from adaboost_verify.autodetect.learners import Injected, Log
from adaboost_verify.autodetect.signatures import (
    PREDICT_METHODS,
    Role,
    call,
    fit_method,
    method_name,
)
from adaboost_verify.autodetect.state import restorer
from adaboost_verify.autodetect.subjects import Subject

_DATA: tuple[Role, ...] = ("features", "labels", "table", "weights")


@dataclass(frozen=True)
class Recipe:
    """All that it takes to call the subject."""

    arrangement: Arrangement
    container: Container = field(default_factory=Container)
    coding: Coding = "-1/+1"

    @property
    def fixed_rate(self) -> Any:
        """The learning rate that it was configured with, if any."""
        slot = self.arrangement.slot_of("rate")
        return None if slot is None else self.arrangement.settings.get(slot)


@dataclass(frozen=True)
class Fit:
    # The object whose methods predict, if there is one, and what the last call returned.
    model: Any
    returned: Any
    values: dict[Role, Any]
    log: Log | None
    changed_inputs: list[str]


class Trainer:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._restore_shared_state = restorer(subject.maker)
        self._fit_method = fit_method(subject.kind)
        self._made: Any = None

    def fit(self, recipe: Recipe, case: Case) -> Fit:
        values, log = _values(recipe, case), None
        if case.script is not None or recipe.arrangement.needs_learner:
            log = Log(case, is_binary=(case.coding or recipe.coding) == "0/1")
            values["learner"] = Injected(log)
        before = {role: np.array(values[role]) for role in _DATA if role in values}
        returned = self._call(recipe.arrangement, values, case.refit)
        changed = [role for role in before if not np.array_equal(before[role], values[role])]
        model = _model_among(self._made, returned)
        return Fit(model, returned, values, log, [f"the {role}" for role in changed])

    def _call(self, arrangement: Arrangement, values: dict[Role, Any], refit: bool) -> Any:
        if not refit:
            self._restore_shared_state()
            self._made = call(self.subject.maker, arrangement.arguments(0, values))
        if self._fit_method is None:
            return self._made
        return call(getattr(self._made, self._fit_method), arrangement.arguments(1, values))


def _model_among(made: Any, returned: Any) -> Any:
    """`fit` may return a new model, and a function may return one along with other things."""
    parts = made if isinstance(made, tuple) else ()
    candidates = [returned if type(returned) is type(made) else made, *parts]
    return next((each for each in candidates if method_name(each, PREDICT_METHODS)), None)


def _values(recipe: Recipe, case: Case) -> dict[Role, Any]:
    container, features = recipe.container, case.features.astype(case.dtype)
    labels = coded(case.labels, case.coding or recipe.coding)
    if case.dtype == "float32" and case.coding != "strings":
        labels = labels.astype(case.dtype)
    values: dict[Role, Any] = {
        "rounds": case.rounds,
        "rate": recipe.fixed_rate or case.learning_rate,
        "seed": case.seed,
        "points": container.points(case.points.astype(case.dtype)),
        # Code that asks for these only reports an accuracy with them.
        "point labels": container.column(np.resize(labels, len(case.points))),
        "rows": case.rows,
        "columns": features.shape[1],
        "classes": 2,
        "depth": 1,
        "flag": False,
    }
    weights = recipe.arrangement.slot_of("weights")
    if weights is not None and weights.required:
        # Code that must be told its first weights takes them for a distribution.
        values["weights"] = container.column(case.initial_weights)
    elif case.sample_weights is not None:
        values["weights"] = container.column(case.sample_weights.copy())
    if container.labelled:
        table = container.table(np.column_stack([features, labels]))
        last = getattr(table, "columns", [features.shape[1]])[-1]
        return values | {"table": table, "label column": last}
    return values | {"features": container.table(features), "labels": container.column(labels)}
