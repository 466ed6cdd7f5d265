"""Every format says where the fault lies, in the way that its consumers read."""

import csv
import io
from html import unescape
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from adaboost_verify.report_data import Row
from adaboost_verify.reports import annotations, html, junit, markdown, overview, table
from adaboost_verify.reports.layout import plain_console
from reports.samples import LOCATION, RIGHT, UNLOADED, located

IN_CELL = replace(LOCATION, file="boost.ipynb", cell=3)
DIFF = "- alpha = log(odds)\n+ alpha = log(odds) / 2"


@pytest.mark.parametrize(
    ("location", "file", "line"),
    [(LOCATION, "boost.py", "12"), (IN_CELL, "boost.ipynb", None), (None, None, None)],
)
def test_junit_puts_the_place_on_the_test_case(location, file, line):
    root = ElementTree.fromstring(junit.render([located(location=location)]).encode())
    case = root.find(".//testcase[failure]")
    assert (case.get("file"), case.get("line")) == (file, line)
    assert DIFF in case.findtext("failure")


def test_markdown_has_the_line_and_a_diff():
    source = markdown.render([located()])
    fences = [(each.info, each.content) for each in MarkdownIt().parse(source) if each.info]
    assert "boost.py:12, in fit" in MarkdownIt().render(source)
    assert fences[0][1].startswith("12 | alpha = log(odds)\n")
    assert fences[1] == ("diff", f"{DIFF}\n")


def test_the_page_has_the_line_and_a_diff():
    page = unescape(html.render(replace(located(), curves=None)))
    parts = ["<h1>Wrong", "boost.py:12", "<mark>alpha = log(odds)<", "<ins>+ alpha = log(odds) / 2"]
    places = [page.index(part) for part in parts]
    assert places == sorted(places)


def test_an_annotation_is_one_line_with_its_properties_escaped():
    location = replace(LOCATION, file="a,b::c%0A\n.py", last_line=13, source=())
    report = located(location=location, message="50%\n::error::b", cause=None, fix=None)
    assert annotations.render([report]) == (
        "::error file=a%2Cb%3A%3Ac%250A%0A.py,line=12,endLine=13,title=step.coefficient in plain"
        "::50%25%0A::error::b%0A--> a,b::c%250A%0A.py:12-13, in fit\n"
    )


@pytest.mark.parametrize(
    ("report", "start"),
    [
        (located(location=IN_CELL), "::error file=boost.ipynb,title="),
        (located(location=None), "::error title="),
        (located(status="warn"), "::warning file="),
        (replace(located(status="warn"), strict=True), "::error file="),
        (UNLOADED, "::error title=plain%3A unchecked::"),
        (replace(RIGHT, problems=["stale"]), "::error title=plain::stale"),
    ],
)
def test_the_level_and_the_place_of_an_annotation(report, start):
    (line,) = annotations.render([report]).splitlines()
    assert line.startswith(start)


def test_what_passes_has_no_annotation():
    assert annotations.render([RIGHT, located(status="known")]) == ""


def test_each_of_several_targets_has_its_grade_stage_and_line():
    own = replace(located(), target="boost.py:Boost")
    reports = [own, located(stages=("step", "update"), location=IN_CELL), RIGHT, UNLOADED]
    totals = "4 targets: 1 right, 0 edge-cases, 2 wrong, 1 unchecked."
    lines = overview.render(reports, plain_console()).splitlines()
    assert lines[0] == totals
    assert lines[3].split() == ["boost.py:Boost", "wrong", "step", "12", "step.coefficient"]

    page = unescape(MarkdownIt().enable("table").render(markdown.render(reports, is_table=True)))
    assert totals in page and "<td>step or update</td>\n<td>boost.ipynb:cell 3:12</td>" in page

    header, *rows = csv.reader(io.StringIO(table.render_csv(reports)))
    assert header[-4:] == ["stage", "line", "file", "cell"]
    assert [row[-4:] for row in rows[1:3]] == [
        ["step or update", "12", "boost.ipynb", "3"],
        [""] * 4,
    ]
    assert overview.row_of(own) == Row("boost.py:Boost", "wrong", "step", 12, "boost.py")
