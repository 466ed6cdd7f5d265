"""Where the predictions of a fit come from, when that is not a plain `predict(X)`.

A function that trains often returns bare lists, for another function of the same file to apply.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from adaboost_verify.autodetect.signatures import (
    Role,
    call,
)
from adaboost_verify.autodetect.training import Fit


class Value(NamedTuple):
    """One that --param gave."""

    value: Any


# An argument is a piece of what the fit returned, a value that it was given, or one of --param.
Source = int | Role | Value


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
    def is_surely_meant(self) -> bool:
        """Whether it is the model's prediction, however poor its labels are."""
        return False

    def may_be_one_rule(self, fit: Fit) -> bool:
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
class Returned(Predictor):
    """The fit was given the points too, and a piece of its result is their labels."""

    piece: int

    def model_of(self, fit: Fit) -> Any:
        return SimpleNamespace(predict=lambda _: fit.pieces[self.piece])

    @property
    def is_guess(self) -> bool:
        return True

    def may_be_one_rule(self, fit: Fit) -> bool:
        return True


@dataclass(frozen=True)
class Applied(Predictor):
    """A function, or the name of a method, with a source for each argument."""

    function: Callable[..., Any] | str
    sources: dict[str, Source]
    is_named_for_it: bool = False
    # It is named as a prediction and the fit never calls it, so it does not apply a weak rule.
    is_the_vote: bool = False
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
    def is_surely_meant(self) -> bool:
        return self.is_the_vote

    def may_be_one_rule(self, fit: Fit) -> bool:
        if self.is_the_vote:
            return False
        pieces = [fit.pieces[at] for at in self.sources.values() if isinstance(at, int)]
        if any(isinstance(each, list) and len(each) == fit.values["rounds"] for each in pieces):
            return False
        return bool(pieces) or self.function not in ("predict", "classify")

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
            if isinstance(source, Value):
                return source.value
            return fit.pieces[source] if isinstance(source, int) else values[source]

        bound = getattr(fit.owner, function) if isinstance(function, str) else function
        return call(bound, {name: argument(source) for name, source in self.sources.items()})


@dataclass(frozen=True)
class Scored(Applied):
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
