import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from adaboost_verify.cli import main

TESTS = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, with a run file, a faulty booster, and its counterexample."""
    (folder := tmp_path / "my work").mkdir()
    for name in ("run.json", "faulty.py", "counterexample.json"):
        shutil.copy(TESTS / "released" / "1" / name, folder)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def run():
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


@pytest.fixture
def program(monkeypatch):
    """The installed command, which a shell finds too."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    return "adaboost-verify"
