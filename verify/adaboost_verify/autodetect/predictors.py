"""Where the predictions of a fit come from, when that is not a plain `predict(X)`.

A function that trains often returns bare lists, for another function of the same file to apply.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, permutations
from types import SimpleNamespace
from typing import Any

from adaboost_verify.autodetect.signatures import (
    PREDICT_METHODS,
    Role,
    call,
    is_named,
    method_name,
    required_names,
    role_of,
)
from adaboost_verify.autodetect.subjects import Subject
from adaboost_verify.autodetect.training import Fit

COMPANION_NAMES = (
    r".*(pred|classif|test|scor|vot|eval|infer|apply|hypothes|final|strong|decision|ensemble).*"
)
MOST_WAYS = 120

# An argument is the points, a value that the fit was given, or a piece of what it returned.
_POINTS = -1
Source = int | Role
_PASSED_AGAIN: dict[Role | None, Source] = {
    "rounds": "rounds",
    "rate": "rate",
    "labels": "point labels",
    "point labels": "point labels",
    "flag": "flag",
}


@dataclass(frozen=True)
class Predictor:
    """The base class is for a model that needs nothing but the points."""

    def model_of(self, fit: Fit) -> Any:
        return fit.model

    @property
    def description(self) -> str:
        return ""


@dataclass(frozen=True)
class _Returned(Predictor):
    """The fit was given the points too, and a piece of its result is their labels."""

    piece: int

    def model_of(self, fit: Fit) -> Any:
        return SimpleNamespace(predict=lambda _: fit.pieces[self.piece])


@dataclass(frozen=True)
class _Applied(Predictor):
    """A function, or the name of a method, with a source for each argument."""

    function: Callable[..., Any] | str
    sources: dict[str, Source]

    def model_of(self, fit: Fit) -> Any:
        function = self.function
        bound = getattr(fit.model, function) if isinstance(function, str) else function
        pieces, sources = fit.pieces, self.sources.items()
        parts = {name: pieces[at] for name, at in sources if isinstance(at, int) and at != _POINTS}
        again = {name: fit.values[role] for name, role in sources if isinstance(role, str)}
        places = [name for name, source in sources if source == _POINTS]

        def predict(points: Any) -> Any:
            return call(bound, parts | again | dict.fromkeys(places, points))

        # The pieces become attributes, where the coefficients and rules are looked for.
        return SimpleNamespace(**getattr(fit.model, "__dict__", {}) | parts | {"predict": predict})

    @property
    def description(self) -> str:
        return "" if isinstance(self.function, str) else f" with {self.function.__name__}"


def predictors_of(subject: Subject, fit: Fit, took_points: bool) -> Iterator[Predictor]:
    """Every way in which this fit might predict."""
    method = method_name(fit.model, PREDICT_METHODS)
    if method is not None:
        names = required_names(getattr(fit.model, method))
        if len(names) <= 1 and not (took_points and not names):
            yield Predictor()
        else:
            yield from (_Applied(method, each) for each in _sources(names, fit))
        return
    if took_points:
        yield from map(_Returned, range(len(fit.pieces)))
    for function in _companions(subject.maker):
        for sources in _sources(required_names(function), fit):
            if any(isinstance(each, int) and each != _POINTS for each in sources.values()):
                yield _Applied(function, sources)


def _companions(trainer: Callable[..., Any]) -> list[Callable[..., Any]]:
    return [
        function
        for name, function in getattr(inspect.unwrap(trainer), "__globals__", {}).items()
        if inspect.isfunction(function) and function is not trainer
        if function.__module__ == trainer.__module__ and is_named(name, COMPANION_NAMES)
    ]


def _sources(names: list[str], fit: Fit) -> Iterator[dict[str, Source]]:
    roles = {name: role_of(name, True) for name in names}
    points = [name for name in names if roles[name] in ("features", "points")][:1]
    known: dict[str, Source] = dict.fromkeys(points, _POINTS)
    open_sources = [*([] if points or not names else [_POINTS]), *range(len(fit.pieces))]
    again = {name: _PASSED_AGAIN[role] for name, role in roles.items() if role in _PASSED_AGAIN}
    # `stumps` may be a count or a list, so the names are first taken at their word, and then not.
    for fixed in [known | again, known] if again else [known]:
        unknown = [name for name in names if name not in fixed]
        for order in islice(permutations(open_sources, len(unknown)), MOST_WAYS):
            if points or not names or _POINTS in order:
                yield fixed | dict(zip(unknown, order, strict=True))
