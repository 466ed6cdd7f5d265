"""Doing independent jobs on several cores."""

import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from adaboost_verify.errors import CannotRun

Job = TypeVar("Job")
Done = TypeVar("Done")


def in_parallel(
    work: Callable[[Job], Done], jobs: Sequence[Job], workers: int | None
) -> Iterator[Done]:
    """The results in the order of the jobs. `None` workers means one for each core."""
    from concurrent.futures import BrokenExecutor

    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    import loky

    from adaboost_verify.transport import family

    count = min(workers or loky.cpu_count(), len(jobs))
    if count <= 1:
        yield from map(work, jobs)
        return
    mark = family.new_mark()
    pool = loky.ProcessPoolExecutor(count, initializer=_leave_interrupts_to_parent, env=mark)
    try:
        # Not `pool.map`, whose cancelling of jobs on an interrupt races with the shutdown.
        for result in [pool.submit(work, job) for job in jobs]:
            yield result.result()
    except BrokenExecutor:
        raise CannotRun("A worker was killed, perhaps for memory. Try fewer --workers.") from None
    finally:
        pool.shutdown(kill_workers=True)
        family.kill(family.marked(mark))


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
