"""Learning a model's layout by fitting it to data whose first round is known."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from adaboost_spec.cases import Case, Coding
from adaboost_spec.strategies.datasets import mirrored
from adaboost_verify.python import series
from adaboost_verify.python.reading import Layout, Part, outputs, read_part, rule_outputs
from adaboost_verify.python.series import Series
from adaboost_verify.python.signatures import PREDICT_METHODS, method_name, parameters_of

COLUMNS = 3
ROUNDS = 7

_OPTIONAL_METHODS: dict[Part, tuple[str, ...]] = {
    "scores": ("decision_function", "predict_score", "predict_scores", "decision_scores", "score"),
    "probabilities": ("predict_proba",),
    "staged_scores": ("staged_decision_function",),
    "staged_predictions": ("staged_predict",),
}


def sample_case(rounds: int = ROUNDS) -> Case:
    """Three columns that cannot separate the classes, so that rules repeat and no boundary is met."""
    agreements = [[-1, 1, 1], [-1, 1, -1], [-1, -1, 1], [1, 1, 1], [1, -1, -1], [1, 1, -1]]
    return mirrored(np.repeat(agreements, [17, 14, 19, 9, 2, 6], axis=0), rounds)


def predict_name(model: Any) -> str | None:
    return method_name(model, (*PREDICT_METHODS, "__call__"))


def find_methods(model: Any, case: Case, coding: Coding) -> Layout:
    """Raises whatever `predict` does, if it works neither on a table nor on a row."""
    name = predict_name(model) or "predict"
    method = getattr(model, name)
    layout = Layout(row_by_row=_needs_single_rows(method, case.features))
    values = outputs(method, case.features, layout.row_by_row)
    is_score = (
        values.dtype.kind == "f" and (np.isfinite(values) & ~np.isin(values, (-1, 0, 1))).any()
    )
    layout.methods["scores" if is_score else "predictions"] = name
    for part, names in _OPTIONAL_METHODS.items():
        found = method_name(model, names)
        if found and _offers(getattr(model, found), part, layout, case, coding):
            layout.methods[part] = found
    return layout


def _needs_single_rows(method: Any, features: np.ndarray) -> bool:
    with suppress(Exception):
        result = method(features)
        if np.size(result[0] if isinstance(result, tuple) else result) == len(features):
            return False
    with suppress(Exception):
        return np.size(method(features[0])) == 1
    return False


def _offers(method: Any, part: Part, layout: Layout, case: Case, coding: Coding) -> bool:
    if sum(each.default is each.empty for each in parameters_of(method)) > 1:
        return False
    try:
        values = read_part(method, part, layout.row_by_row, case.features, coding)
    except (NotImplementedError, AttributeError, TypeError):
        return False
    except Exception:
        # It is there and broken, which is for the trials to report.
        return True
    # A score for each class has no agreed scale.
    return part != "scores" or values.ndim == 1


def find_series(layout: Layout, fits: list[tuple[Any, Case]], coding: Coding, rate: float) -> None:
    """Fill in the layout's series, from a fit of the sample case and one with its classes swapped."""
    model, case = fits[0]
    found = dict(series.all_series(model, longest=case.rows // 2))
    numbers = {place: values for place, values in found.items() if series.are_numbers(values)}
    errors = [min(each, 1 - each) for each in (case.features != case.labels[:, None]).mean(axis=0)]
    layout.coefficients = _coefficients(numbers, errors, rate)
    coefficients = numbers[layout.coefficients] if layout.coefficients else []
    rules = [place for place, values in found.items() if series.are_rules(values)]
    if _has_totals(coefficients, [found[place] for place in rules], min(errors), rate):
        layout.coefficients = None
        return
    for place in rules:
        with suppress(Exception):
            row_by_row = _needs_single_rows(
                getattr(found[place][0], "predict", found[place][0]), case.features
            )
            if all(_are_the_rules(place, layout, row_by_row, *fit, coding) for fit in fits):
                layout.rules, layout.rules_row_by_row = place, row_by_row
                break
    for place, values in numbers.items():
        # A curve of the training error is a count of rows in every round.
        counts = np.array(values, float) * case.rows
        is_curve = place.attribute != "estimator_errors_" and np.allclose(counts, counts.round())
        if place.is_named(series.ERROR_NAMES) and not is_curve:
            layout.errors = place
        if place.is_named(series.NORMALISER_NAMES) and 0 < max(values, default=0) <= 1.1:
            layout.normalisers = place


def _coefficients(
    numbers: dict[Series, list[Any]], errors: list[float], rate: float
) -> Series | None:
    """A series that starts with α or 2α; failing that one named for α, unless it holds the odds."""
    odds = [(1 - error) / error for error in errors]
    steps = [rate * math.log(each) * half for each in odds for half in (0.5, 1)]
    matching = [place for place, values in numbers.items() if series.starts_near(values, steps)]
    named = [
        place
        for place, values in numbers.items()
        if place.is_named(series.COEFFICIENT_NAMES)
        and not series.starts_near(values, odds + [1 / each for each in odds])
    ]
    return next(iter([place for place in named if place in matching] + matching + named), None)


def _has_totals(coefficients: list[Any], rules: list[list[Any]], least: float, rate: float) -> bool:
    """Whether it keeps one entry for each distinct rule, and not one for each round."""
    lengths = [len(coefficients)] if coefficients else [len(each) for each in rules]
    first_step = rate * math.log((1 - least) / least)
    return COLUMNS in lengths and not series.starts_near(coefficients, [first_step, first_step / 2])


def _are_the_rules(
    place: Series, layout: Layout, row_by_row: bool, model: Any, case: Case, coding: Coding
) -> bool:
    """They are not if a sign, a threshold or a choice of columns is kept somewhere else."""
    values = rule_outputs(place.read(model), case.features, row_by_row, coding)
    votes = layout.coefficients.read(model) if layout.coefficients else [1.0]
    if not np.isin(values, (-1, 0, 1)).all():
        # Real values are the rules themselves only where no coefficient has a say.
        return len(set(votes)) == 1 and layout.coefficients is not None
    return bool(votes[0] * (values[0] @ case.labels) > 0)
