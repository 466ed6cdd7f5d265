"""Writing a report so that nobody ever reads half of one."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from adaboost_verify.errors import CannotRun


def write_whole(path: Path, text: str) -> None:
    """Write all of `text` as UTF-8, or leave `path` as it was."""
    # A file name that is not valid Unicode may have found its way into the text.
    content = text.encode(errors="backslashreplace")
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device, such as /dev/stdout, must not be replaced.
            path.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not from tempfile, whose files only their owner can read.
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
