"""Finding and ending every process that came from one of ours."""

import secrets
from contextlib import suppress

import psutil


def new_mark() -> dict[str, str]:
    """An environment variable that descendants inherit, even those that leave their parent."""
    return {f"ADABOOST_VERIFY_FAMILY_{secrets.token_hex(8).upper()}": "1"}


def descendants(process_id: int) -> set[psutil.Process]:
    """The process itself, and all that still descend from it."""
    with suppress(psutil.Error):
        root = psutil.Process(process_id)
        return {root, *root.children(recursive=True)}
    return set()


def marked(mark: dict[str, str]) -> set[psutil.Process]:
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if mark.items() <= process.environ().items():
                found.add(process)
    return found


def kill(family: set[psutil.Process]) -> None:
    for member in family:
        with suppress(psutil.Error):
            member.kill()


def memory_of(family: set[psutil.Process]) -> int:
    used = 0
    for member in family:
        with suppress(psutil.Error):
            used += member.memory_info().rss
    return used
