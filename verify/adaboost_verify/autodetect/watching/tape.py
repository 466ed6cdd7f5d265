"""The tape on which taps note the numbers that pass them, while a fit is recorded."""

import builtins
import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np

from adaboost_verify.autodetect.watching.sites import TAP, Site

# The vote is the call of the model's main predicting method.
Phase = Literal["fit", "vote"]
# None stands for anything that is not numbers.
Value = float | np.ndarray | None

_NUMBERS = (float, int, np.floating, np.integer, np.bool_)


@dataclass(slots=True)
class Stream:
    """What passed one site in one phase. Times order the values of all the streams."""

    # How many more numbers it will take. Below 0, some were missed.
    room: float = math.inf
    times: list[int] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)

    def between(self, start: float, stop: float) -> list[Value]:
        return self.values[bisect_left(self.times, start) : bisect_left(self.times, stop)]


class Pass(NamedTuple):
    """One pass of a loop. It is not finished if `break`, `continue` or `return` cut it short."""

    start: int
    stop: float
    is_finished: bool


Streams = dict[Site, Stream]


class _Recorder:
    def __init__(self) -> None:
        self.phases: dict[Phase, dict[int, Stream]] = {}
        self.open: dict[int, Stream] = {}
        self._clock = count()

    def tap(self, number: int, value: Any) -> Any:
        stream = self.open.get(number)
        if stream is not None and stream.room >= 0:
            numbers = _copied(value, stream.room)
            stream.room -= numbers.size if isinstance(numbers, np.ndarray) else 1
            stream.times.append(next(self._clock))
            stream.values.append(numbers)
        return value


_recorder = _Recorder()


@contextmanager
def recording(tape: Mapping[Phase, Streams], numbers: Mapping[Site, int]) -> Iterator[None]:
    """Fill these streams. The phase is the fit until `end_of_fit` is called."""
    setattr(builtins, TAP, _recorder.tap)
    _recorder.phases = {
        phase: {numbers[site]: stream for site, stream in streams.items()}
        for phase, streams in tape.items()
    }
    _recorder.open = _recorder.phases["fit"]
    try:
        yield
    finally:
        _recorder.phases, _recorder.open = {}, {}


def end_of_fit() -> None:
    _recorder.open = {}


@contextmanager
def voting() -> Iterator[None]:
    """Only the first call in a recording is noted."""
    _recorder.open = _recorder.phases.pop("vote", {})
    try:
        yield
    finally:
        _recorder.open = {}


def marks_of(head: Site) -> list[Site]:
    return [head, head._replace(kind="end"), head._replace(kind="exit")]


def passes_of(head: Site, streams: Streams) -> list[Pass]:
    heads, ends, exits = (streams.get(mark, Stream()) for mark in marks_of(head))
    borders = [*sorted(heads.times + exits.times), math.inf]
    stops = [borders[bisect_left(borders, start) + 1] for start in heads.times]
    return [
        Pass(start, stop, bool(ends.between(start, stop)))
        for start, stop in zip(heads.times, stops, strict=True)
    ]


def _copied(value: Any, room: float) -> Value:
    """A copy, since the program may go on to change the value in place."""
    with suppress(Exception):
        if isinstance(value, _NUMBERS):
            return float(value)
        if isinstance(value, dict):
            keys = sorted(value) if all(isinstance(key, _NUMBERS) for key in value) else value
            value = [value[key] for key in keys]
        if _may_be_numbers(value) and np.size(value) <= room:
            array = np.array(value)
            if array.dtype.kind in "biufO":
                numbers = array.astype(float).squeeze()
                return numbers if numbers.ndim else float(numbers)
    return None


def _may_be_numbers(value: Any) -> bool:
    """Converting a list of other objects would call their methods."""
    if isinstance(value, list | tuple):
        return bool(value) and all(map(_may_be_numbers, (value[0], value[-1])))
    return isinstance(value, _NUMBERS) or hasattr(type(value), "__array__")
