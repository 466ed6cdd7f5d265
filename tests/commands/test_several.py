import csv
import json
from pathlib import Path

import pytest

from adaboost_verify.report import unchecked
from adaboost_verify.reports.table import render_csv


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def test_a_folder_gives_a_row_for_each_file(run, tutorial):
    sources = {
        "ann.py": tutorial("textbook"),
        "bob/late.py": tutorial("WrongExponentTutorial"),
        "cy [red].py": "def oops(:",
        ".ipynb_checkpoints/ann.py": "",
        "notes.txt": "",
    }
    for name, source in sources.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(source, "utf-8")
    options = "--effort=quick", "--workers=2", "--csv=marks.csv", "--json=marks.json"
    options += ("--handouts=back",)
    result = run("check", "class:Boost", "--command=./no-port", *options)
    rows = rows_of(Path("marks.csv").read_text("utf-8"))
    assert [row["verdict"] for row in rows] == ["pass", "fail", "inconclusive", "inconclusive"]
    assert rows[1]["first failure"].startswith("update.")
    assert "; expected 0." in rows[1]["what went wrong"]
    assert rows[2]["target"] == "class/cy [red].py:Boost"
    assert "SyntaxError" in rows[2]["headline"]
    assert "[red]" in result.stdout
    assert result.stdout.startswith("4 targets: 1 right, 0 edge-cases, 1 wrong, 2 unchecked.\n")
    several = json.loads(Path("marks.json").read_bytes())
    assert (result.exit_code, several["verdict"], several["grades"]["unchecked"]) == (1, "fail", 2)
    assert [row["grade"] for row in several["rows"]] == [row["grade"] for row in rows]
    assert several["rows"][1]["stage"] == rows[1]["stage"] == "update"

    authors = ["ann.py", "late.py", "cy [red].py", "no-port"]
    texts = [path.read_text("utf-8") for path in sorted(Path("back").iterdir())]
    named = [[author for author in authors if author in text] for text in texts]
    assert named == [[author] for author in authors]


def test_each_target_has_a_time_limit(run):
    Path("stuck.py").write_text("import time\nclass Boost: time.sleep(600)")
    options = "--effort=quick", "--time-limit=0.5", "--workers=1", "--csv=marks.csv"
    result = run("check", "stuck.py", "stuck.py:Boost", *options)
    headlines = [row["headline"] for row in rows_of(Path("marks.csv").read_text("utf-8"))]
    assert ["time limit of 0.5 s" in each for each in headlines] == [True, True]
    assert result.exit_code == 2


@pytest.mark.parametrize(
    "name", ["=1+1", "+x.py", "-x.py", "@SUM(A1)", "\t=cmd", "007", "1e5", "1/2", "TRUE"]
)
def test_a_cell_that_a_spreadsheet_would_interpret_stays_text(name):
    (row,) = rows_of(render_csv([unchecked(name, name)]))
    assert row["target"] == row["headline"] == f"'{name.strip()}"


def test_other_cells_are_left_as_they_are():
    name = '2024, "final"; é.py'
    assert rows_of(render_csv([unchecked(name, "")]))[0]["target"] == name
