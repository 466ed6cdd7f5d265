"""The files that a command has been asked to write."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from adaboost_verify import known
from adaboost_verify.errors import CannotRun, install_command
from adaboost_verify.report import REPORT_VERSION, Report, Reports, overall
from adaboost_verify.reports.files import write_whole
from adaboost_verify.stored import stored_text

_FORMATS = ("json", "junit", "markdown", "html", "csv", "write_known_failures")
_FOR_ONE_TARGET = ("html", "write_known_failures")


@dataclass(frozen=True)
class Outputs:
    paths: dict[str, Path]
    is_table: bool
    # The entries that were read, and those of a file that is to be written anew.
    earlier: list[known.Entry]

    @staticmethod
    def taken_from(options: dict[str, Any], inputs: list[Any], is_table: bool) -> "Outputs":
        """Takes its options out of `options`, and refuses before the work what would fail after."""
        paths = {name: path for name in _FORMATS if (path := options.pop(name)) is not None}
        taken = [path.resolve() for path in inputs if path is not None]
        read = options["known_failures"]
        for name, path in paths.items():
            flag = f"--{name.replace('_', '-')}"
            is_read = (
                read is not None
                and path.resolve() == read.resolve()
                and name != "write_known_failures"
            )
            if path.resolve() in taken or is_read:
                raise CannotRun(
                    f"{flag} would overwrite {path}, which is in use. Choose another path."
                )
            if is_table and name in _FOR_ONE_TARGET:
                raise CannotRun(f"{flag} goes with one target at a time.")
            taken.append(path.resolve())
        if "html" in paths and not all(map(find_spec, ("jinja2", "matplotlib"))):
            raise CannotRun(f"--html needs the html extra: {install_command('html')}")
        rewritten = paths.get("write_known_failures")
        earlier = known.read(rewritten if rewritten and rewritten.is_file() else None) + known.read(
            read
        )
        return Outputs(paths, is_table, earlier)

    def write(self, reports: list[Report]) -> None:
        for name, path in self.paths.items():
            write_whole(path, self._text(name, reports))

    def _text(self, name: str, reports: list[Report]) -> str:
        if name == "json":
            return stored_text(
                Reports(REPORT_VERSION, overall(reports), reports) if self.is_table else reports[0]
            )
        if name == "write_known_failures":
            return known.text_of(reports[0], self.earlier)
        if name == "html":
            from adaboost_verify.reports import html

            return html.render(reports[0])
        from adaboost_verify.reports import junit, markdown, table

        return {"junit": junit.render, "markdown": markdown.render, "csv": table.render_csv}[name](
            reports
        )
