"""Check every library, confirm each finding on the library alone, and write docs/libraries.md."""

import os
import platform
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from string import Template

import click
from causes import CAUSES, FOLDER, REPRODUCERS, Cause, Unconfirmed, cause_of, reproduce

import adaboost_verify
from adaboost_spec.conventions import Conventions
from adaboost_verify.checking.options import EFFORTS, EffortName
from adaboost_verify.errors import CannotRun
from adaboost_verify.report import Finding, Report
from adaboost_verify.reports.witness import describe
from adaboost_verify.targets import BUILT_IN

LIBRARIES = [name for name in BUILT_IN if name != "reference"]
PAGE = FOLDER.parents[1] / "docs" / "libraries.md"
WORST_FIRST = ["fail", "warn", "pass", "unobservable"]
LANGUAGES = {".py": "python", ".java": "java", ".R": "r"}
# The longest cases take the R packages far more than the usual limit for one fit.
FIT_SECONDS = 120

Reports = dict[str, list[Report]]
Found = dict[Cause, list[tuple[str, Finding]]]


@click.command(help=__doc__)
@click.option("--effort", type=click.Choice(list(EFFORTS)), default="standard", show_default=True)
@click.option("--seeds", type=click.IntRange(1), default=3, show_default=True)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=PAGE)
def main(effort: EffortName, seeds: int, output: Path) -> None:
    try:
        reports = {name: [run(name, effort, seed) for seed in range(seeds)] for name in LIBRARIES}
        output.write_text(page(reports), encoding="utf-8")
    except (CannotRun, Unconfirmed) as error:
        raise click.ClickException(str(error)) from None


def run(name: str, effort: EffortName, seed: int) -> Report:
    report = adaboost_verify.check(name, effort=effort, seed=seed, timeout=FIT_SECONDS)
    click.echo(f"{name}, seed {seed}, {report.seconds:.0f} s: {report.headline}", err=True)
    # Stop now, and not after the slow libraries, if a finding is unconfirmed.
    by_cause({name: [report]})
    return report


def page(reports: Reports) -> str:
    found, some = by_cause(reports), next(iter(reports.values()))
    return Template((FOLDER / "page.md").read_text("utf-8")).substitute(
        effort=some[0].effort,
        seeds=", ".join(str(report.seed) for report in some),
        machine=f"{platform.system()} {platform.machine()} with {os.cpu_count()} cores",
        families=family_table(reports),
        summary=summary_table(found),
        conventions=convention_table(reports),
        findings="\n\n".join(section(cause, findings) for cause, findings in found.items()),
    )


def by_cause(reports: Reports) -> Found:
    found: Found = defaultdict(list)
    for name, runs in reports.items():
        for finding in (finding for report in runs for finding in report.findings):
            found[cause_of(name, finding)].append((name, finding))
    return {cause: found[cause] for cause in CAUSES if cause in found}


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def family_table(reports: Reports) -> str:
    rows = []
    for name, runs in reports.items():
        families = statuses_by_family(runs)
        seconds = sum(report.seconds for report in runs) / len(runs)
        cells = map(family_cell, families.values())
        rows.append([code([name]), runs[0].target, *cells, f"{seconds:.0f} s"])
    return table(["Target", "Library", *families, "Time"], rows)


def statuses_by_family(runs: list[Report]) -> dict[str, list[str]]:
    """The worst status, over the seeds, of each clause that binds an implementation."""
    families = defaultdict(list)
    for result in runs[0].clauses:
        if result.kind == "I":
            worst = min((run.clause(result.id).status for run in runs), key=WORST_FIRST.index)
            families[result.id.partition(".")[0]].append(worst)
    return families


def family_cell(statuses: list[str]) -> str:
    worst = min(statuses, key=WORST_FIRST.index)
    if worst == "unobservable":
        return "–"
    word = "**fail**" if worst == "fail" else worst
    return f"{word} {statuses.count('pass')}/{len(statuses) - statuses.count('unobservable')}"


def summary_table(found: Found) -> str:
    rows = []
    for cause, findings in found.items():
        status = min((finding.status for _, finding in findings), key=WORST_FIRST.index)
        rows.append([code(name for name, _ in findings), cause.title, status, cause.kind])
    return table(["Target", "Finding", "Status", "Kind"], rows)


def convention_table(reports: Reports) -> str:
    rows = [
        [code([field]), *(convention_cell(field, runs) for runs in reports.values())]
        for field in Conventions.__struct_fields__
    ]
    return table(["Convention", *reports], [row for row in rows if any(row[1:])])


def convention_cell(field: str, runs: list[Report]) -> str:
    values = (getattr(report.conventions, field) for report in runs)
    texts = {
        f"{value:.3g}" if isinstance(value, float) else str(value).replace("False", "false")
        for value in values
        if value is not None
    }
    text = " or ".join(sorted(texts))
    return f"*{text}*" if text and field not in runs[0].declared else text


def section(cause: Cause, findings: list[tuple[str, Finding]]) -> str:
    clauses = code(sorted(clause for _, each in findings for clause in (each.clause, *each.also)))
    smallest = min((finding for _, finding in findings), key=witness_size)
    assert smallest.witness is not None
    parts = [
        f"### {findings[0][0]}: {cause.title}",
        f"{cause.kind.capitalize()}. Reported under {clauses}.",
        cause.text,
        "The smallest case that the suite found:",
        f"```text\n{describe(smallest.witness)}\n{smallest.message}\n```",
        *map(reproduction, cause.reproducers),
    ]
    return "\n\n".join(parts)


def witness_size(finding: Finding) -> tuple[bool, int]:
    assert finding.witness is not None
    case = finding.witness.case
    return finding.witness.variation is not None, case.features.size * case.rounds


def reproduction(name: str) -> str:
    path = REPRODUCERS / name
    gives, right = reproduce(name)
    return (
        f"On the library alone, [{name}](../benchmarks/libraries/reproducers/{name}) "
        f"gives `{gives}`. Right is `{right}`.\n\n"
        f"```{LANGUAGES[path.suffix]}\n{path.read_text('utf-8')}```"
    )


if __name__ == "__main__":
    main()
