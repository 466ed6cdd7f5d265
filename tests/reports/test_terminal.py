"""What a reader of the terminal or of a log sees, and in which order."""

import re
import tomllib

import pytest
from msgspec.structs import replace

from adaboost_spec.formats.conventions import Conventions
from adaboost_verify.report_data import Coverage, Location
from adaboost_verify.reports import excerpts, overview, terminal
from adaboost_verify.reports.layout import plain_console
from reports.samples import FIX, RIGHT, UNLOADED, located, sample


def verbose(report):
    return terminal.render(report, plain_console(), verbose=True)


def test_the_first_screen_has_all_that_is_needed_to_mend_the_code():
    report = located(also=("step.sign",))
    screen = str(replace(report, findings=report.findings * 5)).splitlines()[:24]
    assert max(map(len, screen)) <= 80
    assert screen[:12] == [
        "WRONG plain",
        "plain",
        "",
        "FAIL step.coefficient",
        "  Round 2: plain",
        "  --> boost.py:12, in fit",
        "  12 | alpha = log(odds)",
        "     | ^^^^^^^^^^^^^^^^^",
        "  Likely cause: plain",
        "  A copy passed with this edit to line 12:",
        "    - alpha = log(odds)",
        "    + alpha = log(odds) / 2",
    ]


def test_later_findings_are_brief_and_tables_wait_for_verbose():
    report = located(also=("step.sign",))
    report = replace(report, findings=report.findings * 2)
    short, long = str(report), verbose(report)
    assert [short.count(part) for part in ("FAIL", "boost.py:12", "Counterexample")] == [2, 2, 1]
    assert long.count("Counterexample") == 2
    for detail in ("step.sign", "step.error", "[tool.adaboost-verify]"):
        assert detail in long and detail not in short
    assert re.search(r"step\.normaliser +implied", long)


@pytest.mark.parametrize(("strict", "in_full"), [(False, False), (True, True)])
def test_a_warning_is_in_full_only_when_it_fails_the_build(strict, in_full):
    text = str(replace(located(status="warn"), strict=strict))
    assert "\nWARN step.coefficient\n" in text
    assert ("Counterexample" in text) == in_full


def test_a_right_program_gets_a_few_lines_and_conventions_until_they_are_declared():
    report = replace(RIGHT, coverage=Coverage(90, {"refused": 2, "silent": 0}, 5000, 40, 2))
    text, table = str(report).split("# Conventions")
    assert tomllib.loads(f"#{table}") == {"tool": {"adaboost-verify": {"coefficient_scale": 2}}}
    assert str(replace(report, declared=["coefficient_scale"])) == text.removesuffix("\n")
    assert len(text.splitlines()) < 8 and "Verified: step. Not verified: vote." in text
    assert (
        "90 cases judged in full, with up to 5,000 rows, 40 rounds and 2 classes; 2 refused."
        in (" ".join(text.split()))
    )


@pytest.mark.parametrize(
    ("convention", "words"),
    [
        ({"early_stop": "allowed"}, "may stop early"),
        ({"early_stop": "switched off"}, "was switched off"),
        ({"thresholds": "grid"}, "on a grid"),
        ({"randomised": True}, "is randomised"),
    ],
)
def test_a_convention_that_weakens_the_check_is_always_said(convention, words):
    assert words not in str(sample())
    assert words in str(sample(conventions=Conventions(**convention), declared=list(convention)))


@pytest.mark.parametrize(
    ("location", "place", "marked"),
    [
        (Location("a.py", 3, 3), "a.py:3", ""),
        (Location("a.py", 3, 3, source=("\t重み = 1\r",)), "a.py:3", "3 | 重み = 1\n  | ^^^^^^^^"),
        (
            Location("a.ipynb", 9, 10, 2, source=("  if a:", "    b")),
            "a.ipynb:cell 2:9-10",
            " 9 > if a:\n10 >   b",
        ),
        (
            Location("a.py", 1, 9, source=tuple("abcdef")),
            "a.py:1-9",
            "1 > a\n2 > b\n3 > c\n4 > d\n  > …",
        ),
    ],
)
def test_source_is_marked(location, place, marked):
    assert (excerpts.place(location), excerpts.excerpt(location)) == (place, marked)


def test_a_fix_keeps_a_change_of_indentation():
    assert excerpts.diff(replace(FIX, old="        a", new="    a")) == "-     a\n+ a"


@pytest.mark.parametrize(
    "text",
    ["::error::a", "a\n \xa0::error::a", "a\r::error::a", "a ##[error]b", "::error::a " * 40],
)
def test_no_text_can_start_a_workflow_command(text):
    report = sample(text, problems=[text])
    table = overview.render(
        [report, replace(UNLOADED, target=text, headline=text)], plain_console()
    )
    log = str(report) + verbose(report) + terminal.render_replay(report, plain_console()) + table
    assert "error" in log and "##[" not in log
    assert not any(line.lstrip().startswith("::") for line in log.splitlines())


def test_an_error_cannot_start_a_workflow_command(run):
    result = run(["audit", "a\n::error::##[b].json"])
    assert result.exit_code == 2 and "\n:\\x3aerror::##\\x5bb]" in result.output


def test_markup_and_control_characters_stay_text():
    assert str(sample("[red]a\x1b[2J")).startswith("WRONG [red]a\\x1b[2J\n")
