"""Code that cannot be called is never blamed. The error says what to do."""

from pathlib import Path

import pytest

from adaboost_spec.strategies.datasets import line
from adaboost_verify import CannotRun, check
from adaboost_verify.adapter import TEMPLATE
from catalogue import shapes

FILLED_IN = """
from types import SimpleNamespace
from catalogue.shapes import boost, label, vote

def my_boost(X, y, rounds):
    terms = [(alpha, rule) for alpha, rule, _, _ in boost(X, y, rounds)]
    return SimpleNamespace(
        predict=lambda points: label(vote(points, terms)),
        alphas=[alpha for alpha, _ in terms],
        rules=[rule.predict for _, rule in terms],
    )
"""


class FixedRounds(shapes.RoundsInFit):
    def fit(self, X, y):
        super().fit(X, y, 10)


class UnrelatedCount(FixedRounds):
    def __init__(self, patience=3):
        self.patience = patience


class NeedsMore(shapes.RoundsInFit):
    def __init__(self, mode):
        self.scale = {"plain": 1, "doubled": 2}[mode]


def counts_second(X, y, mode, k):
    return [{"plain": 0.5}[mode] for _ in range(k)]


class PredictsByMode(shapes.RoundsInFit):
    def predict(self, X, mode):
        return {"labels": super().predict(X)}[mode]


class ForOneDataSet(shapes.RoundsInFit):
    def fit(self, X, y, M):
        super().fit(X[["age", "height"]], y, M)


class NoPredict:
    def fit(self, X, y, T): ...


def wants_pairs(X, y, weak_learner, T):
    rule, _error = weak_learner(X, y, y * 0 + 1)
    return rule


def returns_accuracy(X, y, T):
    return 0.9


@pytest.mark.parametrize(
    ("target", "trouble"),
    [
        (FixedRounds, "its round count"),
        (UnrelatedCount, "which argument of UnrelatedCount is its round count"),
        (NeedsMore, "expects as mode. Give it with --param mode=VALUE"),
        (counts_second, "expects as mode"),
        (PredictsByMode, "expects as mode"),
        (ForOneDataSet, "columns of one data set by name"),
        (NoPredict, "a way to predict"),
        (wants_pairs, "expects as weak_learner"),
        (returns_accuracy, "a way to predict"),
        (lambda: None, "where the data goes"),
        (42, "neither a class nor a function"),
    ],
)
def test_the_error_names_the_trouble_and_shows_the_template(tried_out, target, trouble):
    with pytest.raises(CannotRun, match=trouble) as raised:
        tried_out(target)
    assert TEMPLATE in str(raised.value)


def test_a_parameter_reaches_predict_and_keywords(tried_out):
    class TakesAnything(PredictsByMode):
        def __init__(self, **options):
            assert options == {"depth": 1}

    adapter = tried_out(TakesAnything, mode="labels", depth=1)
    assert list(adapter.fit(line("--+", 1)).predictions[:3]) == [-1, -1, 1]


def test_a_parameter_supplies_what_was_missing(tried_out):
    assert tried_out(NeedsMore, mode="plain").capabilities.refit


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"depth": 2}, "has no parameter depth. It has: verbose, parliament"),
        ({"X": 2}, "Leave out --param X"),
    ],
)
def test_a_parameter_that_cannot_be_set_is_named(tried_out, parameters, message):
    with pytest.raises(CannotRun, match=message):
        tried_out(shapes.UnguessableRoundCount, **parameters)


def test_a_parameter_that_breaks_the_fit_is_blamed(tried_out):
    with pytest.raises(CannotRun, match="does not accept the values of --param"):
        tried_out(shapes.LearnerAsClass, weak_learner_class="stump")


def test_the_template_works_when_filled_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    (tmp_path / "mine.py").write_text(FILLED_IN + TEMPLATE)
    report = check(tmp_path / "mine.py", effort="quick", strict=True, require="step.coefficient")
    assert report.ok, str(report)


BOOST = "class Boost:\n  def predict(self, X): ...\n  def fit(self, X, y, T): "


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("a.py:Other", BOOST + "...", r"a\.py has no Other\. It defines: Boost\."),
        ("a.py", "def f(): ...\ndef g(): ...", r"Say what to check, as a\.py:Name.*: f, g\."),
        ("a.py", "for _ in range(3): ...", "no class or function.*top level"),
        ("a.py", "def f(X, y, T): ...\ndef boost(): log(1)", "of boost where the data goes"),
        ("a.py", "import absent\n" + BOOST + "absent.f()", "needs the module absent.*install"),
        ("a.py", BOOST + "import not_installed", "needs the module not_installed.*install"),
        ("a.py", "import numpy\n" + BOOST + "numpy.float(1)", "written for an older NumPy"),
        ("a.py", "print 'old'", r"Cannot load a\.py: SyntaxError"),
        ("a.py", "\nraise OSError('no')\n" + BOOST + "...", r"a\.py \(line 2\): OSError: no"),
        ("a.py", "import os\nclass Boost: os._exit(3)", "did not start: it exited with code 3"),
        ("a.ipynb", "{}", "not a notebook of format 4"),
        ("a.ipynb:B", '{"cells": [{"cell_type": "code", "source": "class B"}]}', "cell 1, line 1"),
        ("no_module:Boost", None, "There is no module no_module"),
        ("a.py:Boost", None, r"There is no file a\.py"),
        ("boost.js", None, "is not a target.*--command"),
    ],
)
def test_what_will_not_load_gets_its_fix(tmp_path, monkeypatch, start, name, source, message):
    monkeypatch.chdir(tmp_path)
    if source is not None:
        Path(name.partition(":")[0]).write_text(source)
    with pytest.raises(CannotRun, match=message):
        _ = start(name).hello


def test_a_file_that_its_package_imports_can_be_named_by_path(tmp_path, programs, start):
    package = tmp_path / "library"
    package.mkdir()
    for name in ("relative.py", "stump.py"):
        (package / name).write_bytes(Path("package", name).read_bytes())
    (package / "__init__.py").write_text("from .relative import Booster")
    assert start(f"{package / 'relative.py'}:Booster").hello.name == "Booster"
