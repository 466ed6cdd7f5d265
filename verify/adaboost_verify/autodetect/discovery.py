"""Learning a model's layout by fitting it to data whose first round is known."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from adaboost_spec.formats.cases import Case, Coding
from adaboost_spec.strategies.datasets import mirrored
from adaboost_verify.autodetect import series
from adaboost_verify.autodetect.containers import Container
from adaboost_verify.autodetect.reading import (
    Feed,
    Layout,
    Part,
    method_of,
    read_part,
    read_run,
    rule_outputs,
)
from adaboost_verify.autodetect.series import Series
from adaboost_verify.autodetect.signatures import PREDICT_METHODS, method_name, required_names

COLUMNS = 3
ROUNDS = 7

_OPTIONAL_METHODS: dict[Part, tuple[str, ...]] = {
    "scores": ("decisionfunction", "(predict|decision)scores?", "score"),
    "probabilities": ("predictproba",),
    "staged_scores": ("stageddecisionfunction",),
    "staged_predictions": ("stagedpredict",),
}


def sample_case(rate: float) -> Case:
    """Three columns that cannot separate the classes, so rules repeat and no boundary is met."""
    agreements = [[-1, 1, 1], [-1, 1, -1], [-1, -1, 1], [1, 1, 1], [1, -1, -1], [1, 1, -1]]
    case = mirrored(np.repeat(agreements, [17, 14, 19, 9, 2, 6], axis=0), ROUNDS)
    return replace(case, learning_rate=rate)


def find_predict(model: Any, container: Container, case: Case) -> Layout:
    """Raises whatever `predict` does, if it works neither on a table nor on a row."""
    name = method_name(model, PREDICT_METHODS) or "predict"
    method = getattr(model, name)
    feed = _feed_of(method, [container], case.points) or Feed(container)
    values = feed.outputs(method, case.points)
    is_real = values.dtype.kind == "f"
    is_score = is_real and (np.isfinite(values) & ~np.isin(values, (-1, 0, 1))).any()
    return Layout({"scores" if is_score else "predictions": name}, feed)


def find_other_methods(layout: Layout, model: Any, case: Case, coding: Coding) -> None:
    for part, names in _OPTIONAL_METHODS.items():
        found = method_name(model, names)
        if found and _offers(getattr(model, found), part, layout.feed, case, coding):
            layout.methods[part] = found


def _feed_of(method: Any, containers: list[Container], points: np.ndarray) -> Feed | None:
    for container in containers:
        with suppress(Exception):
            values = Feed(container).outputs(method, points)
            # Given a table, code that is meant for a row may well answer with one number.
            if values.shape == (len(points),) and len(set(values.tolist())) > 1:
                return Feed(container)
        with suppress(Exception):
            values = Feed(container, row_by_row=True).outputs(method, points)
            if values.shape == (len(points),) and len(set(values.tolist())) > 1:
                return Feed(container, row_by_row=True)
    return None


def _offers(method: Any, part: Part, feed: Feed, case: Case, coding: Coding) -> bool:
    if len(required_names(method)) > 1:
        return False
    try:
        values = read_part(method, part, feed, case.points, coding)
    except (NotImplementedError, AttributeError, TypeError):
        return False
    except Exception:
        # It is there and broken, which is for the trials to report.
        return True
    # A score for each class has no agreed scale.
    return part != "scores" or values.ndim == 1


def find_series(layout: Layout, fits: list[tuple[Any, Case]], coding: Coding, rate: float) -> None:
    """Fill in the layout's series, from a fit of the sample case and one with swapped classes."""
    model, case = fits[0]
    found = dict(series.all_series(model, longest=case.rows // 2))
    numbers = {place: values for place, values in found.items() if series.are_numbers(values)}
    errors = [min(each, 1 - each) for each in (case.features != case.labels[:, None]).mean(axis=0)]
    layout.coefficients = _coefficients(numbers, errors, rate)
    coefficients = numbers[layout.coefficients] if layout.coefficients else []
    rules = {place: values for place, values in found.items() if series.are_rules(values)}
    if _has_totals(coefficients, list(rules.values()), min(errors), rate):
        layout.coefficients = None
        return
    for place, values in rules.items():
        containers = [layout.feed.container, Container()]
        feed = _feed_of(method_of(values[0]), containers, case.features) or layout.feed
        with suppress(Exception):
            if all(_are_the_rules(place, layout, feed, *fit, coding) for fit in fits):
                layout.rules, layout.rule_feed = place, feed
                break
    for place, values in numbers.items():
        if _are_the_errors(place, values, errors, case.rows):
            layout.errors = place
        if place.is_named(series.NORMALISER_NAMES) and 0 < max(values, default=0) <= 1.1:
            layout.normalisers = place


def _are_the_errors(place: Series, values: list[Any], errors: list[float], rows: int) -> bool:
    """Only scikit-learn's name is sure. Others also go to curves of training error or loss."""
    if place.attribute == "estimator_errors_":
        return True
    counts = np.array(values, float) * rows
    is_curve = np.allclose(counts, counts.round())
    starts_right = series.starts_near(values, errors + [1 - each for each in errors])
    return place.is_named(series.ERROR_NAMES) and starts_right and not is_curve


def _coefficients(
    numbers: dict[Series, list[Any]], errors: list[float], rate: float
) -> Series | None:
    """A series that starts with α or 2α, or else one named for α that holds no odds or shares."""
    odds = [(1 - error) / error for error in errors]
    steps = [rate * math.log(each) * half for each in odds for half in (0.5, 1)]
    matching = [place for place, values in numbers.items() if series.starts_near(values, steps)]
    named = [
        place
        for place, values in numbers.items()
        if place.is_named(series.COEFFICIENT_NAMES)
        and not series.starts_near(values, odds + [1 / each for each in odds])
        and not (len(values) > 1 and math.isclose(sum(map(abs, values)), 1, rel_tol=1e-6))
    ]
    return next(iter([place for place in named if place in matching] + matching + named), None)


def _has_totals(coefficients: list[Any], rules: list[list[Any]], least: float, rate: float) -> bool:
    """Whether it keeps one entry for each distinct rule, and not one for each round."""
    lengths = [len(coefficients)] if coefficients else [len(each) for each in rules]
    first_step = rate * math.log((1 - least) / least)
    return COLUMNS in lengths and not series.starts_near(coefficients, [first_step, first_step / 2])


def _are_the_rules(
    place: Series, layout: Layout, feed: Feed, model: Any, case: Case, coding: Coding
) -> bool:
    """They are not if a sign, a threshold or a choice of columns is kept somewhere else."""
    values = rule_outputs(place.read(model), case.features, feed, coding)
    votes = layout.coefficients.read(model) if layout.coefficients else [1.0]
    if not np.isin(values, (-1, 0, 1)).all():
        # Real values are the rules themselves only where no coefficient has a say.
        return len(set(votes)) == 1 and layout.coefficients is not None
    if votes[0] * (values[0] @ case.labels) > 0:
        return True
    # A first rule that is no good is still the rule, if the model's own labels follow from it.
    labels = read_run(model, layout, case.features, coding, ROUNDS).predictions
    return (
        len(votes) == len(values)
        and labels is not None
        and np.array_equal(np.sign(votes @ values), labels)
    )
