"""Standard output and error, which may be closed, full, or no longer read."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


def prepare() -> None:
    # Otherwise the next file to be opened would take the number of a closed stream.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for name, number in (("stdout", 1), ("stderr", 2)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(number, "w", closefd=False))
        # A console that lacks ε should still get its report.
        getattr(sys, name).reconfigure(errors="backslashreplace")


@contextmanager
def if_possible(stream: TextIO) -> Iterator[None]:
    """Text that cannot be shown must cost neither the report files nor the exit code."""
    try:
        yield
    except OSError:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
