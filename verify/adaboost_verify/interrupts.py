"""Unwinding on SIGTERM and SIGHUP as on Ctrl-C, so that every target's process is ended."""

import os
import signal
import sys
import threading
from typing import NoReturn

_RETRY_SECONDS = 0.05


class _Terminated(KeyboardInterrupt):
    """Not a SystemExit, which Hypothesis would take for a failing example."""

    def __init__(self, number: int) -> None:
        self.number = number


def unwind_on_signals() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # Under nohup, SIGHUP is meant to stay ignored.
        if number is not None and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _terminate)
    sys.unraisablehook = _repeat_if_lost


def signal_of(interrupt: KeyboardInterrupt) -> int:
    return interrupt.number if isinstance(interrupt, _Terminated) else signal.SIGINT


def _terminate(number: int, _: object) -> NoReturn:
    raise _Terminated(number)


def _repeat_if_lost(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an interrupt that lands in a finaliser, or in a callback of the collector."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        number = signal_of(unraisable.exc_value)
        threading.Timer(_RETRY_SECONDS, os.kill, [os.getpid(), number]).start()
    else:
        sys.__unraisablehook__(unraisable)
