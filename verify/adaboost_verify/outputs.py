"""The outputs that a command has been asked for, and the writing of those that are files."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from adaboost_verify import handouts, known
from adaboost_verify.errors import CannotRun, need
from adaboost_verify.files import write_whole
from adaboost_verify.report import Report, Reports, overall
from adaboost_verify.report_data import REPORT_VERSION
from adaboost_verify.reports import html, junit, markdown, overview, table
from adaboost_verify.stored import stored_text

_KNOWN = "write_known_failures"
_FORMATS = ("json", "junit", "markdown", "html", "csv", _KNOWN)
# No report belongs in a file of code, whether or not the target is loaded from it.
_CODE = re.compile(
    r".*\.(py[iwx]?|ipynb|[cm]?js|ts|java|kt|scala|[ch](pp|xx|c)?|cs|go|rs|r|jl|m|rb|sh)"
    r"|pyproject\.toml",
    re.IGNORECASE,
)
_FOR_ONE_TARGET = ("html", _KNOWN)


@dataclass(frozen=True)
class Outputs:
    paths: dict[str, Path]
    is_table: bool
    # The entries that were read, and those of a file that is to be written anew.
    earlier: list[known.Entry]
    handouts: Path | None
    verbose: bool
    annotations: bool

    @staticmethod
    def taken_from(
        options: dict[str, Any], inputs: Iterable[Path | None], is_table: bool
    ) -> "Outputs":
        """Takes its options out of `options`, and refuses before the work what would fail after."""
        paths = {name: path for name in _FORMATS if (path := options.pop(name)) is not None}
        accepted, rewritten = options["known_failures"], paths.get(_KNOWN)
        _check_formats(paths, is_table)
        _check_paths(paths, [path for path in inputs if path is not None], accepted)
        # Reading it also refuses to replace a file of some other kind.
        replaced = known.read(rewritten).failures if rewritten and _has_content(rewritten) else []
        return Outputs(
            paths,
            is_table,
            earlier=known.read(accepted).failures + replaced,
            handouts=options.pop("handouts", None),
            verbose=options.pop("verbose"),
            annotations=options.pop("github_annotations"),
        )

    def write(self, reports: list[Report]) -> None:
        """Every file that can be written is, before an error tells of those that cannot."""
        writes = [partial(self._write, name, reports) for name in self.paths]
        if self.handouts is not None:
            names = handouts.file_names([report.target for report in reports])
            for name, report in zip(names, reports, strict=True):
                writes.append(partial(handouts.write, self.handouts / name, report))
        troubles = []
        for write in writes:
            try:
                write()
            except CannotRun as error:
                troubles.append(str(error))
        if troubles:
            raise CannotRun("\n".join(troubles))

    def _write(self, name: str, reports: list[Report]) -> None:
        path = self.paths[name]
        if name == _KNOWN and overall(reports) == "inconclusive":
            raise CannotRun(f"{path} was not written, since the check was inconclusive.")
        write_whole(path, self._text(name, reports))

    def _text(self, name: str, reports: list[Report]) -> str:
        if name == "json":
            rows, grades = list(map(overview.row_of, reports)), overview.grade_counts(reports)
            several = Reports(REPORT_VERSION, overall(reports), reports, rows, grades)
            return stored_text(several if self.is_table else reports[0])
        if name == _KNOWN:
            return known.text_of(reports[0], self.earlier)
        if name == "html":
            return html.render(reports[0])
        if name == "markdown":
            return markdown.render(reports, self.is_table)
        return {"junit": junit.render, "csv": table.render_csv}[name](reports)


def _check_formats(paths: dict[str, Path], is_table: bool) -> None:
    for name in _FOR_ONE_TARGET:
        if is_table and name in paths:
            raise CannotRun(f"{_flag(name)} goes with one target at a time.")
    if "html" in paths:
        need("--html", "jinja2", "matplotlib", extra="html")


def _check_paths(paths: dict[str, Path], inputs: list[Path], accepted: Path | None) -> None:
    """No file may take the place of an input or of another, but the known failures of their own."""
    taken = list(inputs)
    for name, path in paths.items():
        in_use = taken if accepted is None or name == _KNOWN else [*taken, accepted]
        if any(_is_same_file(path, other) for other in in_use):
            raise CannotRun(
                f"{_flag(name)} would overwrite {path}, which is in use. Choose another path."
            )
        if any(_CODE.fullmatch(each.name) for each in (path, Path(os.path.realpath(path)))):
            raise CannotRun(
                f"{_flag(name)} would overwrite {path}, which is named like code. "
                "Choose another path."
            )
        taken.append(path)


def _is_same_file(path: Path, other: Path) -> bool:
    try:
        # This also sees through a file system that ignores letter case.
        return path.samefile(other)
    except OSError:
        return os.path.realpath(path) == os.path.realpath(other)


def _has_content(path: Path) -> bool:
    try:
        return path.is_file() and path.stat().st_size > 0
    except OSError:
        # Writing will name the cause.
        return False


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
