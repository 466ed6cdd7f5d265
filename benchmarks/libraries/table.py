"""Check every library, and confirm each finding on the library alone.

Writes docs/libraries.md, and the short table in README.md.
"""

import platform
import re
from collections import defaultdict
from collections.abc import Iterable
from string import Template

import click
from causes import CAUSES, FOLDER, REPRODUCERS, Cause, Unconfirmed, cause_of, reproduce

import adaboost_verify
from adaboost_spec.formats.conventions import Conventions
from adaboost_verify.engine.options import EFFORTS, EffortName
from adaboost_verify.errors import CannotRun
from adaboost_verify.files import write_whole
from adaboost_verify.report import Report
from adaboost_verify.report_data import Finding
from adaboost_verify.reports.witness import describe
from adaboost_verify.targets import BUILT_IN

LIBRARIES = [name for name in BUILT_IN if name != "reference"]
PAGE = FOLDER.parents[1] / "docs" / "libraries.md"
README = FOLDER.parents[1] / "README.md"
README_TABLE = re.compile(r"(?<=<!-- libraries -->\n).*?(?=<!-- /libraries -->)", re.DOTALL)
LEGEND = "Bugs are in bold. The rest are choices of the library, or rounding."
WORST_FIRST = ["fail", "warn", "pass", "implied", "unobservable"]
# Not "python", which marks the snippets of the docs that run with no optional library.
LANGUAGES = {".py": "py", ".java": "java", ".R": "r"}
# The longest cases take the R packages far more than the usual limit for one fit.
FIT_SECONDS = 120

Reports = dict[str, Report]
Found = dict[Cause, list[tuple[str, Finding]]]


@click.command(help=__doc__)
@click.option("--effort", type=click.Choice(list(EFFORTS)), default="standard", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(effort: EffortName, seed: int) -> None:
    try:
        reports = {name: run(name, effort, seed) for name in LIBRARIES}
        write_whole(PAGE, page(reports))
        write_whole(README, with_short_table(README.read_text("utf-8"), reports))
    except (CannotRun, Unconfirmed) as error:
        raise click.ClickException(str(error)) from None


def run(name: str, effort: EffortName, seed: int) -> Report:
    report = adaboost_verify.check(name, effort=effort, seed=seed, timeout=FIT_SECONDS)
    click.echo(f"{name}, {report.seconds:.0f} s: {report.headline}", err=True)
    # Stop now, and not after the slow libraries, if a finding is unconfirmed.
    by_cause({name: report})
    return report


def page(reports: Reports) -> str:
    found, any_report = by_cause(reports), next(iter(reports.values()))
    return Template((FOLDER / "page.md").read_text("utf-8")).substitute(
        effort=any_report.effort,
        seed=any_report.seed,
        machine=f"{platform.system()} {platform.machine()}",
        families=family_table(reports),
        summary=summary_table(found),
        conventions=convention_table(reports),
        findings="\n\n".join(section(cause, findings) for cause, findings in found.items()),
    )


def with_short_table(readme: str, reports: Reports) -> str:
    rows = [
        [code([name]), library(report), *(titles(name, report, each) for each in ("fail", "warn"))]
        for name, report in reports.items()
    ]
    short = table(["Target", "Library", "Fails", "Warns"], rows)
    text, count = README_TABLE.subn(lambda _: f"{short}\n\n{LEGEND}\n", readme)
    if count != 1:
        raise CannotRun("The README needs the lines <!-- libraries --> and <!-- /libraries -->.")
    return text


def titles(name: str, report: Report, status: str) -> str:
    """The causes of one library's findings with this status."""
    found = by_cause({name: report})
    causes = [cause for cause, findings in found.items() if worst_finding(findings) == status]
    marked = [f"**{cause.title}**" if cause.kind == "bug" else cause.title for cause in causes]
    return "<br>".join(marked) or "–"


def by_cause(reports: Reports) -> Found:
    found: Found = defaultdict(list)
    for name, report in reports.items():
        for finding in report.findings:
            found[cause_of(name, finding)].append((name, finding))
    return {cause: found[cause] for cause in CAUSES if cause in found}


def worst(statuses: Iterable[str]) -> str:
    return min(statuses, key=WORST_FIRST.index)


def worst_finding(findings: list[tuple[str, Finding]]) -> str:
    return worst(finding.status for _, finding in findings)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def library(report: Report) -> str:
    """The name and version, which follow the target's name in a report."""
    return report.target.split(": ", 1)[-1]


def family_table(reports: Reports) -> str:
    rows = []
    for name, report in reports.items():
        families = statuses_by_family(report)
        cells = map(family_cell, families.values())
        rows.append([code([name]), library(report), report.grade, *cells])
    return table(["Target", "Library", "Grade", *families], rows)


def statuses_by_family(report: Report) -> dict[str, list[str]]:
    """Of the clauses that bind an implementation."""
    families = defaultdict(list)
    for result in report.clauses:
        if result.kind == "I":
            families[result.id.partition(".")[0]].append(result.status)
    return families


def family_cell(statuses: list[str]) -> str:
    status = worst(statuses)
    if status == "unobservable":
        return "–"
    if status == "implied":
        return status
    tested = sum(each not in ("implied", "unobservable") for each in statuses)
    word = "**fail**" if status == "fail" else status
    return f"{word} {statuses.count('pass')}/{tested}"


def summary_table(found: Found) -> str:
    rows = [
        [code(name for name, _ in findings), cause.title, worst_finding(findings), cause.kind]
        for cause, findings in found.items()
    ]
    return table(["Target", "Finding", "Status", "Kind"], rows)


def convention_table(reports: Reports) -> str:
    rows = [
        [code([field]), *(convention_cell(field, report) for report in reports.values())]
        for field in Conventions.__struct_fields__
    ]
    return table(["Convention", *reports], [row for row in rows if any(row[1:])])


def convention_cell(field: str, report: Report) -> str:
    value = getattr(report.conventions, field)
    if value is None:
        return ""
    text = f"{value:.3g}" if isinstance(value, float) else str(value)
    text = text.lower() if isinstance(value, bool) else text
    return text if field in report.declared else f"*{text}*"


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
