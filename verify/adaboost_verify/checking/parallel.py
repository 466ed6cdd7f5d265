"""Doing independent jobs on several cores."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn, TypeVar

Job = TypeVar("Job")
Done = TypeVar("Done")


def exit_on_termination() -> None:
    """Unwind on SIGTERM and SIGHUP as on Ctrl-C, so that every target's process is ended."""

    def leave(number: int, _: object) -> NoReturn:
        sys.exit(128 + number)

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)


def in_parallel(
    work: Callable[[Job], Done], jobs: Iterable[Job], workers: int | None
) -> Iterator[Done]:
    """The results in the order of the jobs. `None` workers means one for each core."""
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=exit_on_termination)
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(kill_workers=True)
