import json

import pytest
from click.testing import CliRunner
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier

from adaboost_verify.cli import main


@pytest.fixture(scope="session")
def cancer():
    return load_breast_cancer(return_X_y=True, as_frame=True)


@pytest.fixture(scope="session")
def model(cancer):
    return AdaBoostClassifier(n_estimators=30, random_state=0).fit(*cancer)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run `adaboost-verify audit` in an empty folder, for its result and its JSON report."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        path = tmp_path / "report.json"
        path.unlink(missing_ok=True)
        words = ["audit", *map(str, arguments), "--json", str(path)]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        return result, json.loads(path.read_text("utf-8")) if path.exists() else None

    return run
