"""A file for each target, to hand back to its author."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from adaboost_verify.errors import CannotRun
from adaboost_verify.files import write_whole
from adaboost_verify.report_data import ReportData
from adaboost_verify.reports.terminal import render_for_author

# With the rest of the name, this is within the 255 bytes that file systems allow.
_LONGEST_STEM = 200
# What a file's booster is called, which is known only if it loads and may change with each version.
_TITLE = re.compile(r"(\.(?:py|ipynb)(?::[\w.]+)?): .*")


def file_names(targets: Sequence[str]) -> list[str]:
    """The hash parts targets that differ only in case, in punctuation or beyond the stem."""
    seen: Counter[str] = Counter()
    names = []
    for target in (_TITLE.sub(r"\1", each) for each in targets):
        words = re.sub(r"\W+", "-", target).encode()[:_LONGEST_STEM].decode(errors="ignore")
        name = f"{words.strip('-') or 'target'}-{_digest(target)}"
        seen[name.casefold()] += 1
        copy = seen[name.casefold()]
        names.append(f"{name}.{copy}.txt" if copy > 1 else f"{name}.txt")
    return names


def write(path: Path, report: ReportData) -> None:
    if os.path.lexists(path) and not _is_untouched_report(path):
        raise CannotRun(
            f"{path} was not replaced, since it is not a report as this tool wrote it. "
            "Move it, or choose another folder."
        )
    # The saved counterexamples stay with whoever ran the check, and are shared among targets.
    findings = [replace(finding, replay="") for finding in report.findings]
    body = render_for_author(replace(report, findings=findings))
    write_whole(path, body + _seal(body))


def _is_untouched_report(path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file():
            return False
        content = path.read_text("utf-8")
    except (OSError, UnicodeError):
        return False
    body = content[: -len(_seal(""))]
    return content == body + _seal(body)


def _seal(body: str) -> str:
    """The last line, which tells a report from any other file, and from one with comments added."""
    return f"\nadaboost-verify report {_digest(body)}\n"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:10]
