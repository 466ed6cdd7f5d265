"""A conversation with one implementation, which outlives its crashes."""

import sys
import time
from dataclasses import dataclass
from types import TracebackType
from typing import Any

import msgspec

from adaboost_spec.arrays import decode, encode
from adaboost_spec.cases import Case
from adaboost_spec.protocol import PROTOCOL_VERSION, Greeting, Hello
from adaboost_spec.runs import Crashed, Outcome, Refused
from adaboost_verify.checking.process import Died, Process, TimedOut
from adaboost_verify.checking.targets import LOADED, Target
from adaboost_verify.errors import CannotRun

START_SECONDS = 60.0
# With this many deaths in a row, the implementation is taken to answer nothing.
MOST_DEATHS_IN_A_ROW = 5
# Rows × features × rounds. A larger case may be slow on correct code, so it is no proof of a hang.
SMALL_CASE = 10_000
LONG_RUN = 100

_PYTHON_ENVIRONMENT = {
    "MPLBACKEND": "Agg",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    # The cases are too small to gain from threads, and starting them takes time.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Limits:
    # For one fit, and for the whole check.
    fit_seconds: float = 10.0
    total_seconds: float = float("inf")
    memory_bytes: int = 2 << 30


class GaveUp(Exception):
    """No more cases can be run. The message says why."""


class TooSlow(Exception):
    """A large case did not finish in time."""


class _Version(msgspec.Struct):
    version: Any = PROTOCOL_VERSION


def read_reply(line: bytes, kind: Any) -> Any:
    """The message on a line. Raises `Died` for anything else, since all later lines are suspect."""
    try:
        return decode(line, kind)
    except msgspec.DecodeError as error:
        text = line[:120].decode(errors="replace").strip()
        raise Died(f"it broke the protocol ({error}) with the line: {text}") from None


class Session:
    def __init__(self, target: Target, limits: Limits) -> None:
        """Starts the process and returns at once, so that other work can overlap with its start."""
        self.target, self.limits = target, limits
        self.deaths = 0
        self._deadline = time.monotonic() + limits.total_seconds
        self._trial_seconds = limits.fit_seconds
        self._deaths_in_a_row = 0
        self._slowest = self._round_seconds = 0.0
        self._has_hung = False
        self._is_loaded = False
        self._hello: Hello | None = None
        self._process: Process | None = self._start()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._end()

    @property
    def hello(self) -> Hello:
        if self._hello is None:
            self._hello = self._handshake()
        return self._hello

    def fit(self, case: Case) -> Outcome:
        process = self._ready()
        is_small = case.features.size * case.rounds <= SMALL_CASE and case.rounds <= LONG_RUN
        started = time.monotonic()
        try:
            process.send(encode(case))
            outcome: Outcome = read_reply(process.receive(self._patience(case, is_small)), Outcome)
        except Died as death:
            self._end()
            return self._after_death(death, process.output, is_small)
        self._deaths_in_a_row = 0
        seconds = time.monotonic() - started
        self._slowest = max(self._slowest, seconds if is_small else 0)
        self._round_seconds = max(
            self._round_seconds, seconds / case.rounds if case.rounds >= 8 else 0
        )
        if isinstance(outcome, Crashed):
            return Crashed(outcome.message[:300], (outcome.output or process.output)[-2000:])
        return Refused(outcome.message[:300]) if isinstance(outcome, Refused) else outcome

    def _ready(self) -> Process:
        if self._deaths_in_a_row >= MOST_DEATHS_IN_A_ROW:
            raise GaveUp(f"it gave no answer to {MOST_DEATHS_IN_A_ROW} cases in a row")
        self._seconds_left()
        if self._process is None or self._hello is None:
            self._process = self._process or self._start()
            try:
                self._hello = self._handshake()
            except CannotRun as error:
                raise GaveUp(f"it would not start again: {error}") from None
        assert self._process is not None
        return self._process

    def _patience(self, case: Case, is_small: bool) -> float:
        # A long run gets the time that its rounds would take at the pace of the short ones.
        seconds = max(
            self.limits.fit_seconds, 0 if is_small else 4 * self._round_seconds * case.rounds
        )
        if self._has_hung:
            # The verdict is in. Waiting in full for every further hang would add nothing to it.
            seconds = min(seconds, max(1.0, 20 * self._slowest) * (1 if is_small else 3))
        return min(seconds, self._seconds_left())

    def _seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise GaveUp(f"it reached the time limit of {self.limits.total_seconds:g} s")
        return left

    def _after_death(self, death: Died, output: str, is_small: bool) -> Crashed:
        if isinstance(death, TimedOut):
            self._seconds_left()
            if not is_small:
                raise TooSlow
            self._has_hung = True
        self.deaths += 1
        self._deaths_in_a_row += 1
        return Crashed(str(death), output)

    def _start(self) -> Process:
        source, environment = self.target.source, {}
        if isinstance(source, str):
            worker = ["-P", "-m", "adaboost_verify.python.worker", source, str(self._trial_seconds)]
            source, environment = (sys.executable, *worker), _PYTHON_ENVIRONMENT
        try:
            greeting = encode(Greeting(PROTOCOL_VERSION, self.target.parameters))
            process = Process(list(source), environment, self.limits.memory_bytes)
        except OSError as error:
            raise CannotRun(
                f"Cannot run {source[0]}: {error.strerror}. Check the command and the PATH."
            ) from None
        process.send(greeting)
        return process

    def _handshake(self) -> Hello:
        process = self._process
        assert process is not None
        deadline = self._deadline - time.monotonic()
        try:
            line = process.receive(min(max(START_SECONDS, self.limits.fit_seconds), deadline))
            if isinstance(self.target.source, str) and line == LOADED:
                self._is_loaded = True
                line = process.receive(min(START_SECONDS + self._trial_seconds, deadline))
            _check_version(read_reply(line, _Version).version)
            reply = read_reply(line, Hello | Refused | Crashed)
        except Died as death:
            self._end()
            if self._is_loaded and self._trial_seconds:
                # It loads, but fitting ends the process. The trials will show where.
                self._trial_seconds = 0
                self._process = self._start()
                return self._handshake()
            wrote = f" It wrote:\n{process.output.strip()}" if process.output.strip() else ""
            raise CannotRun(f"The target did not answer the greeting: {death}.{wrote}") from None
        if not isinstance(reply, Hello):
            raise CannotRun(reply.message)
        return reply

    def _end(self) -> None:
        if self._process is not None:
            self._process.close()
        self._process = None


def _check_version(version: object) -> None:
    if version != PROTOCOL_VERSION:
        raise CannotRun(
            f"The target speaks version {version!r} of the protocol, and this tool speaks "
            f"version {PROTOCOL_VERSION}."
        )
