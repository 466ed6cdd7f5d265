"""Where the predictions of a fit come from, when that is not a plain `predict(X)`.

A function that trains often returns bare lists, for another function of the same file to apply.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, permutations
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from adaboost_verify.autodetect.signatures import (
    PREDICT_METHODS,
    Role,
    call,
    is_named,
    method_name,
    parameters_of,
    required_names,
    role_of,
    takes_keywords,
)
from adaboost_verify.autodetect.subjects import Subject
from adaboost_verify.autodetect.training import Fit

MOST_WAYS = 120


class _Value(NamedTuple):
    """One that --param gave."""

    value: Any


# An argument is a piece of what the fit returned, a value that it was given, or one of --param.
Source = int | Role | _Value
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


@dataclass(frozen=True)
class Predictor:
    """The base class is for a model that needs nothing but the points."""

    def model_of(self, fit: Fit) -> Any:
        return fit.model

    def counting_by(self, rounds_of: Callable[[Fit], int]) -> "Predictor":
        """The predictor, once it is known how to count the rounds that a fit made."""
        return self

    @property
    def is_guess(self) -> bool:
        """Whether it has yet to show that it gives labels."""
        return False

    @property
    def may_be_one_rule(self) -> bool:
        """Whether its labels could be those of a weak rule, and not of the vote."""
        return False

    @property
    def description(self) -> str:
        return ""


@dataclass(frozen=True)
class Records(Predictor):
    """Nothing predicts. The run is read from what the fit leaves, or by watching it."""

    def model_of(self, fit: Fit) -> Any:
        pieces = {f"returned_{number}": piece for number, piece in enumerate(fit.pieces)}
        named = fit.returned if isinstance(fit.returned, dict) else {}
        names = {name: piece for name, piece in named.items() if isinstance(name, str)}
        return SimpleNamespace(**getattr(fit.made, "__dict__", {}) | names | pieces)


@dataclass(frozen=True)
class _Returned(Predictor):
    """The fit was given the points too, and a piece of its result is their labels."""

    piece: int

    def model_of(self, fit: Fit) -> Any:
        return SimpleNamespace(predict=lambda _: fit.pieces[self.piece])

    @property
    def is_guess(self) -> bool:
        return True

    @property
    def may_be_one_rule(self) -> bool:
        return True


@dataclass(frozen=True)
class _Applied(Predictor):
    """A function, or the name of a method, with a source for each argument."""

    function: Callable[..., Any] | str
    sources: dict[str, Source]
    is_named_for_it: bool = False
    rounds_of: Callable[[Fit], int] | None = field(default=None, compare=False)

    def model_of(self, fit: Fit) -> Any:
        sources = self.sources.items()
        parts = {name: fit.pieces[at] for name, at in sources if isinstance(at, int)}
        # The pieces become attributes, where the coefficients and rules are looked for.
        attributes = getattr(fit.owner, "__dict__", {}) | parts
        return SimpleNamespace(**attributes | {"predict": lambda points: self._labels(fit, points)})

    def counting_by(self, rounds_of: Callable[[Fit], int]) -> Predictor:
        return replace(self, rounds_of=rounds_of)

    @property
    def is_guess(self) -> bool:
        return not self.is_named_for_it

    @property
    def may_be_one_rule(self) -> bool:
        takes_pieces = any(isinstance(source, int) for source in self.sources.values())
        return takes_pieces or self.function not in ("predict", "classify")

    @property
    def description(self) -> str:
        return "" if isinstance(self.function, str) else f" with {self.function.__name__}"

    def _labels(self, fit: Fit, points: Any) -> Any:
        return self.result(fit, {"points": points})

    def result(self, fit: Fit, values: dict[Role, Any]) -> Any:
        function, values = self.function, fit.values | values
        if self.rounds_of is not None:
            # A run that stopped early has fewer rounds to vote with than it was asked for.
            values["rounds"] = min(values["rounds"], self.rounds_of(fit))

        def argument(source: Source) -> Any:
            if isinstance(source, _Value):
                return source.value
            return fit.pieces[source] if isinstance(source, int) else values[source]

        bound = getattr(fit.owner, function) if isinstance(function, str) else function
        return call(bound, {name: argument(source) for name, source in self.sources.items()})


@dataclass(frozen=True)
class _Scored(_Applied):
    """It gives only an accuracy or an error. On one positive row, that tells the row's label."""

    gives_error: bool = False

    def _labels(self, fit: Fit, points: Any) -> Any:
        rows = (points[number : number + 1] for number in range(len(points)))
        return np.array([1 if self._takes_for_positive(fit, row) else -1 for row in rows])

    def _takes_for_positive(self, fit: Fit, row: Any) -> bool:
        row = row.reset_index(drop=True) if hasattr(row, "reset_index") else row
        result = self.result(fit, {"points": row, "point labels": fit.values["positive label"]})
        # Of a curve with an entry for each round, the last is that of the whole vote.
        share = np.ravel(result[0] if isinstance(result, tuple) else result)[-1]
        return bool(share > 0.5) != self.gives_error


def predictors_of(subject: Subject, fit: Fit, took_points: bool) -> Iterator[Predictor]:
    """Every way in which this fit might predict."""
    method = method_name(fit.model, PREDICT_METHODS)
    if method is not None and (sure := _sure_predictor(subject, fit, method, took_points)):
        yield sure
        return
    if took_points:
        yield from map(_Returned, range(len(fit.pieces)))
    for function in dict.fromkeys([*([method] if method else []), *subject.companions]):
        is_method = isinstance(function, str)
        bound = getattr(fit.owner, function, None) if isinstance(function, str) else function
        for sources in _sources(subject, bound, fit) if bound else ():
            if is_method or any(isinstance(each, int) for each in sources.values()):
                yield from _readings_of(_Applied(function, sources), bound, fit)


def _sure_predictor(subject: Subject, fit: Fit, name: str, took_points: bool) -> Predictor | None:
    """For a method that lacks nothing but the points."""
    method = getattr(fit.model, name)
    settled = _settled(subject, method)
    unset = [each for each in required_names(method) if each not in settled]
    if len(unset) > 1 or (took_points and not unset) or is_named(name, "test|evaluate"):
        return None
    if not settled:
        return Predictor()
    return _Applied(name, settled | dict.fromkeys(unset, "points"), is_named_for_it=True)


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
    return rounds | {name: _Value(value) for name, value in given.items()}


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


def _readings_of(applied: _Applied, function: Any, fit: Fit) -> Iterator[Predictor]:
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
                yield _Scored(applied.function, applied.sources, gives_error=gives_error)
