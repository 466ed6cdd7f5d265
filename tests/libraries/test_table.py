"""The page of libraries, and the README's short table."""

import runpy
from pathlib import Path

import pytest

from adaboost_verify import CannotRun, check

FOLDER = Path(__file__).parents[2] / "benchmarks" / "libraries"
README = "Before\n<!-- libraries -->\nStale\n<!-- /libraries -->\nAfter\n"


def test_the_tables_are_made_from_a_real_check(need, monkeypatch):
    need("mlpack")
    monkeypatch.syspath_prepend(FOLDER)
    table = runpy.run_path(str(FOLDER / "table.py"))
    reports = {"mlpack": check("mlpack", effort="quick")}

    page = table["page"](reports)
    assert "### mlpack: Two equal errors" in page and "gives `training error 0.25`" in page

    readme = table["with_short_table"](README, reports)
    assert readme.startswith("Before\n<!-- libraries -->\n| Target") and "Stale" not in readme
    assert readme.endswith("\n<!-- /libraries -->\nAfter\n") and "**Probability columns" in readme
    with pytest.raises(CannotRun, match="<!-- libraries -->"):
        table["with_short_table"]("No markers\n", reports)
