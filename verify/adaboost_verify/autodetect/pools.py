"""Loading and guarding as the worker does, in the processes of a pool that the target starts.

Unless it is forked, such a process imports the target's file again, and would run all of it.
"""

import sys
from pathlib import Path
from typing import Any

from adaboost_verify.autodetect.guard import protect_files
from adaboost_verify.autodetect.importing import Importer


class ScriptName(str):
    """For `sys.argv`, which multiprocessing and joblib unpickle first in a new process."""

    home: Path | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _prepare, (str(self), self.home)


def _prepare(name: str, home: Path | None) -> str:
    if not any(isinstance(finder, Importer) for finder in sys.meta_path):
        protect_files()
        Importer(home)
    return name
