"""What the commands that give a report do: run, show, write the files, and give the exit code."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from adaboost_verify import api, known
from adaboost_verify.declarations import declared_conventions, given_conventions
from adaboost_verify.engine.parallel import in_parallel
from adaboost_verify.errors import CannotRun
from adaboost_verify.report import EXIT_CODES, Report, overall, unchecked
from adaboost_verify.reports import terminal
from adaboost_verify.reports.outputs import Outputs
from adaboost_verify.reports.wording import printable
from adaboost_verify.transport import targets

if TYPE_CHECKING:
    from adaboost_verify.engine.checking import Progress

# For each of several targets, unless the effort is deep.
TIME_LIMIT = 120.0

# The one argument of `api.check` that says what to check.
Job = dict[str, Any]


def run_checks(names: tuple[str, ...], commands: tuple[str, ...], options: dict[str, Any]) -> int:
    expanded = [each for name in names for each in targets.expanded(name)]
    jobs: list[Job] = [{"target": each} for each in expanded]
    jobs += [{"command": each} for each in commands]
    is_table = len(jobs) > 1 or expanded != list(names)
    sources = [Path(targets.split_target(each)[0]) for each in expanded]
    outputs = Outputs.taken_from(options, sources, is_table)
    with _progress() as progress:
        if is_table:
            reports = _check_several(jobs, options, progress)
        else:
            reports = [api.check(**jobs[0], **options, progress=progress)]
    return _finish(reports, outputs)


def run_audit_of_files(
    model: Path,
    data: Path | None,
    label: str | None,
    weight: str | None,
    allow_pickle: bool,
    options: dict[str, Any],
) -> int:
    from adaboost_verify.auditing.audit import run_audit
    from adaboost_verify.auditing.sources import from_files

    outputs = Outputs.taken_from(options, [model, data], is_table=False)
    report = run_audit(
        partial(from_files, model, data, label, weight, allow_pickle),
        str(model),
        options["strict"],
        given_conventions(options["conventions"]),
        api.required_clauses(options["require"]),
        known.read(options["known_failures"]),
    )
    return _finish([report], outputs)


def run_replay(file: Path, target: str | None, command: str | None) -> int:
    report = api.replay(file, target, command=command)
    terminal.show_replay(report, Console())
    return report.exit_code


def _check_several(jobs: list[Job], options: dict[str, Any], progress: "Progress") -> list[Report]:
    # A mistake in these is the user's, and not a row of the table.
    api.check_ranges(**options)
    declared_conventions(options["conventions"])
    api.required_clauses(options["require"])
    if options["known_failures"]:
        raise CannotRun("--known-failures goes with one target at a time.")
    limit = options["time_limit"] or (None if options["effort"] == "deep" else TIME_LIMIT)
    check = partial(_check_one_of_several, options | {"time_limit": limit, "workers": 1})
    reports: list[Report] = []
    progress("Checking targets", 0, len(jobs))
    for report in in_parallel(check, jobs, options["workers"]):
        reports.append(report)
        progress("Checking targets", len(reports), len(jobs))
    return reports


def _check_one_of_several(options: dict[str, Any], job: Job) -> Report:
    try:
        return api.check(**job, **options)
    except CannotRun as error:
        (name,) = job.values()
        return unchecked(printable(name), printable(str(error)))


def _finish(reports: list[Report], outputs: Outputs) -> int:
    console = Console()
    if outputs.is_table:
        terminal.show_table(reports, console)
    else:
        terminal.show(reports[0], console)
    outputs.write(reports)
    return EXIT_CODES[overall(reports)]


@contextmanager
def _progress() -> Iterator["Progress"]:
    """A bar on a terminal. In a log, a line for each stage."""
    console = Console(stderr=True)
    if not console.is_terminal:
        stages: set[str] = set()

        def log(stage: str, *_: int) -> None:
            if stage not in stages:
                stages.add(stage)
                console.out(f"{stage}...", highlight=False)

        yield log
        return
    from rich.progress import Progress as Bar

    with Bar(console=console, transient=True) as bar:
        task = bar.add_task("Starting")
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
