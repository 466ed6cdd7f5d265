from pathlib import Path

import pytest
from click.testing import CliRunner

from adaboost_verify.cli import main

CATALOGUE = Path(__file__).parents[1] / "catalogue"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command line in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, map(str, arguments), catch_exceptions=False)


@pytest.fixture
def tutorial():
    """The source of a file whose one booster is called Boost, from the name of a tutorial."""
    source = (CATALOGUE / "tutorials.py").read_text("utf-8")
    return lambda name: f"{source}\nBoost = {name}\n"
