"""The child process that puts a Python object behind the JSON-lines protocol."""

import faulthandler
import os
import random
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import msgspec
import numpy as np

from adaboost_spec.arrays import decode, encode
from adaboost_spec.cases import Case
from adaboost_spec.protocol import PROTOCOL_VERSION, Greeting, Hello
from adaboost_spec.runs import Crashed, Outcome, Refused, Run
from adaboost_verify.adapter import Adapter, Refusal
from adaboost_verify.checking.targets import LOADED
from adaboost_verify.errors import CannotRun
from adaboost_verify.python.automatic import Automatic
from adaboost_verify.python.loading import load


def serve(target: str, trial_seconds: float) -> None:
    """With `trial_seconds` of 0, the target is not tried out to learn what it shows."""
    requests, replies = _take_standard_streams()
    faulthandler.enable()
    warnings.simplefilter("ignore")
    sys.path.append(os.curdir)
    greeting = decode(requests.readline(), Greeting)
    try:
        adapter = _adapter(load(target), greeting.parameters)
        if isinstance(adapter, Automatic) and trial_seconds:
            replies.write(LOADED)
            replies.flush()
            with _ending_after(trial_seconds):
                adapter.try_out()
    except CannotRun as error:
        _send(replies, Refused(str(error)))
        return
    _send(replies, Hello(PROTOCOL_VERSION, adapter.name, adapter.capabilities, adapter.conventions))
    for line in requests:
        _send(replies, _outcome(adapter, decode(line, Case)))


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the protocol's pipes from the target, which may print, or ask for input."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _adapter(subject: Any, parameters: dict[str, Any]) -> Adapter:
    if isinstance(subject, Adapter) and not parameters:
        return subject
    if isinstance(subject, type) and issubclass(subject, Adapter):
        try:
            return subject(**parameters)
        except (TypeError, ValueError, ImportError) as error:
            raise CannotRun(f"Cannot set up {subject.__name__}: {error}") from None
    return Automatic(subject, parameters)


@contextmanager
def _ending_after(seconds: float) -> Iterator[None]:
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _outcome(adapter: Adapter, case: Case) -> Outcome:
    random.seed(case.seed)
    np.random.seed(case.seed)
    try:
        return _as_arrays(adapter.fit(case))
    except Refusal as refusal:
        return Refused(str(refusal))
    except (Exception, SystemExit) as error:
        return Crashed(f"{type(error).__name__}: {error}", _own_traceback(error))


def _as_arrays(run: Run) -> Run:
    """An adapter may fill a run with lists, Series or arrays of any dtype."""
    parts = msgspec.structs.asdict(run)
    changed_inputs = parts.pop("changed_inputs")
    arrays = {name: np.asarray(part, float) for name, part in parts.items() if part is not None}
    return Run(**arrays, changed_inputs=changed_inputs)


def _own_traceback(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if "adaboost_verify" not in frame.filename]
    return "".join(traceback.format_list(theirs[-6:]))


def _send(replies: BinaryIO, message: object) -> None:
    sys.stdout.flush()
    replies.write(encode(message) + b"\n")
    replies.flush()


if __name__ == "__main__":
    serve(sys.argv[1], float(sys.argv[2]))
