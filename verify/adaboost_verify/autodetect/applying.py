"""Listing the ways in which a fit might be applied to points."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, permutations
from typing import Any

import numpy as np

from adaboost_verify.autodetect.predictors import (
    Applied,
    Predictor,
    Returned,
    Scored,
    Source,
    Value,
)
from adaboost_verify.autodetect.signatures import (
    PREDICT_METHODS,
    Role,
    is_named,
    method_name,
    parameters_of,
    required_names,
    role_of,
    takes_keywords,
)
from adaboost_verify.autodetect.state import codes_reached_by
from adaboost_verify.autodetect.subjects import Subject
from adaboost_verify.autodetect.training import Fit

MOST_WAYS = 120
_PREDICTS = r"(?!.*(weak|stump|tree|rule|base|single|prob)).*(predict|classify).*"

_PASSED_AGAIN: dict[Role | None, Role] = {
    "rounds": "rounds",
    "rate": "rate",
    "labels": "point labels",
    "point labels": "point labels",
    "label column": "label column",
    "column names": "column names",
    "learner": "learner",
    "flag": "flag",
}


def predictors_of(subject: Subject, fit: Fit, took_points: bool) -> Iterator[Predictor]:
    """Every way in which this fit might predict."""
    method = method_name(fit.model, PREDICT_METHODS)
    if method is not None and (sure := _sure_predictor(subject, fit, method, took_points)):
        yield sure
        return
    if took_points:
        yield from map(Returned, range(len(fit.pieces)))
    for function in dict.fromkeys([*([method] if method else []), *subject.companions]):
        is_method = isinstance(function, str)
        bound = getattr(fit.owner, function, None) if isinstance(function, str) else function
        for sources in _sources(subject, bound, fit) if bound else ():
            if is_method or any(isinstance(each, int) for each in sources.values()):
                applied = Applied(function, sources, is_the_vote=_is_the_vote(subject, function))
                yield from _readings_of(applied, bound, fit)


def _is_the_vote(subject: Subject, function: Callable[..., Any] | str) -> bool:
    if isinstance(function, str):
        return False
    is_called_by_the_fit = function.__code__ in codes_reached_by(subject.maker)
    return is_named(function.__name__, _PREDICTS) and not is_called_by_the_fit


def _sure_predictor(subject: Subject, fit: Fit, name: str, took_points: bool) -> Predictor | None:
    """For a method that lacks nothing but the points."""
    method = getattr(fit.model, name)
    settled = _settled(subject, method)
    unset = [each for each in required_names(method) if each not in settled]
    if len(unset) > 1 or (took_points and not unset) or is_named(name, "test|evaluate"):
        return None
    if not settled:
        return Predictor()
    return Applied(name, settled | dict.fromkeys(unset, "points"), is_named_for_it=True)


def _settled(subject: Subject, function: Callable[..., Any]) -> dict[str, Source]:
    """The values of --param, and the round count where a default would cut the vote short."""
    parameters = parameters_of(function)
    names = {each.name for each in parameters}
    counts = [
        each.name
        for each in parameters
        if type(each.default) is int and each.default > 0 and role_of(each.name, False) == "rounds"
    ]
    again = {slot.name: each for slot, each in subject.given.items()}
    given = {name: again[name] for name in required_names(function) if name in again} | {
        name: value
        for name, value in subject.given_to_predict.items()
        if name in names or takes_keywords(function)
    }
    rounds: dict[str, Source] = dict.fromkeys(counts, "rounds")
    return rounds | {name: Value(value) for name, value in given.items()}


def _sources(
    subject: Subject, function: Callable[..., Any], fit: Fit
) -> Iterator[dict[str, Source]]:
    known = _settled(subject, function)
    roles = {name: role_of(name, True) for name in required_names(function) if name not in known}
    points = [name for name, role in roles.items() if role in ("features", "points")][:1]
    known |= dict.fromkeys(points, "points")
    again: dict[str, Source] = {
        name: _PASSED_AGAIN[role]
        for name, role in roles.items()
        if _PASSED_AGAIN.get(role) in fit.values
    }
    pieces = [at for at, piece in enumerate(fit.pieces) if piece is not None]
    others: list[Source] = ["rounds", "point labels"]
    others += ["learner"] if "learner" in fit.values else []
    open_sources: list[Source] = [*(() if points or not roles else ("points",)), *pieces, *others]
    # `stumps` may be a count or a list, so the names are first taken at their word, and then not.
    for fixed in [known | again, known] if again else [known]:
        unset = [name for name in roles if name not in fixed]
        for order in islice(permutations(open_sources, len(unset)), MOST_WAYS):
            if points or not roles or "points" in order:
                yield fixed | dict(zip(unset, order, strict=True))


def _readings_of(applied: Applied, function: Any, fit: Fit) -> Iterator[Predictor]:
    """Its result as labels, or as a share of the rows where it was told their labels."""
    yield applied
    if "point labels" not in applied.sources.values() and "table" not in fit.values:
        return
    with suppress(Exception):
        result = applied.result(fit, {})
        parts = result if isinstance(result, tuple) else (result,)
        if any(np.size(each) == len(fit.values["points"]) for each in parts):
            return
        for gives_error, other_name in ((False, ".*(err|loss).*"), (True, ".*(acc|score).*")):
            if not is_named(function.__name__, other_name):
                yield Scored(applied.function, applied.sources, gives_error=gives_error)
