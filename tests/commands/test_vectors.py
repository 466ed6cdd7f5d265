"""The vectors are read here as a user would read them: as plain JSON."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import adaboost_reference
from adaboost_verify import CannotRun
from adaboost_verify.vectors import write_vectors
from catalogue import AdaBoost, correct

JAVASCRIPT = Path(__file__).parents[2] / "examples" / "javascript" / "boost.js"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors") / "new"
    assert write_vectors(folder) == len(list(folder.iterdir())) > 0
    return folder


@pytest.fixture(scope="module")
def vectors(folder):
    return {path.stem: json.loads(path.read_text()) for path in folder.iterdir()}


def disagreements(vectors, run, precision="float64"):
    """The names of the vectors that `run` does not reproduce."""
    names = set()
    for name, vector in vectors.items():
        for part, values in run(vector["case"]).items() if vector[precision] else ():
            expected, allowed = vector["expected"][part], vector[precision].get(part, 0)
            is_same_shape = np.shape(values) == np.shape(expected)
            if not (is_same_shape and np.all(np.abs(np.subtract(values, expected)) <= allowed)):
                names.add(name)
    return names


def reference(case):
    points = np.array(case["features"] + case["probes"])
    options = {"sample_weight": case["sample_weights"], "learning_rate": case["learning_rate"]}
    model = adaboost_reference.fit(case["features"], case["labels"], case["rounds"], **options)
    return {
        "rules": [each.rule(points) for each in model.rounds],
        "errors": [each.error for each in model.rounds],
        "coefficients": [each.coefficient for each in model.rounds],
        "scores": model.score(points),
        "predictions": model.predict(points),
    }


def estimator(kind):
    def run(case):
        points = np.array(case["features"] + case["probes"])
        model = kind(n_estimators=case["rounds"], learning_rate=case["learning_rate"])
        model.fit(case["features"], case["labels"], case["sample_weights"])
        return {
            "rules": [rule.predict(points) for rule in model.estimators_],
            "errors": model.estimator_errors_,
            "coefficients": np.divide(model.estimator_weights_, model._scale),
            "predictions": model.predict(points),
        }

    return run


def test_the_reference_reproduces_them(vectors):
    assert all(vector["float64"] for vector in vectors.values())
    assert not disagreements(vectors, reference)


def test_the_javascript_example_reproduces_them(vectors, tool):
    node = tool("javascript", "node")

    def run(case):
        line = json.dumps(case) + "\n"
        reply = json.loads(subprocess.check_output([node, JAVASCRIPT], input=line, text=True))
        return {part: reply[part] for part in vectors["one-round"]["expected"]}

    assert not disagreements(vectors, run)


@pytest.mark.parametrize(
    "kind",
    [
        correct.Samme,
        correct.ErrorThroughEdge,
        correct.LogWeights,
        correct.LastOfTies,
        correct.ThresholdsAtValues,
        correct.Gini,
        correct.Entropy,
        correct.StopsAtZeroTrainingError,
    ],
)
def test_no_free_choice_changes_the_answers(vectors, kind):
    assert not disagreements(vectors, estimator(kind))


def test_float32_code_meets_only_the_float32_tolerances(vectors):
    assert sum(bool(vector["float32"]) for vector in vectors.values()) >= 5
    assert not disagreements(vectors, estimator(correct.Float32), "float32")
    assert disagreements(vectors, estimator(correct.Float32), "float64")


def test_a_fault_fails_the_vectors_that_reach_it(vectors):
    class IgnoresSampleWeights(AdaBoost):
        def _start(self, y, sample_weight):
            return super()._start(y, None)

    class AddsToTheError(AdaBoost):
        def _error(self, weights, mistakes):
            return super()._error(weights, mistakes) + 1e-10

    weighted = {name for name, vector in vectors.items() if vector["case"]["sample_weights"]}
    assert disagreements(vectors, estimator(IgnoresSampleWeights)) == weighted
    assert disagreements(vectors, estimator(AddsToTheError)) == set(vectors)


def test_writing_again_keeps_other_files(folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    (folder / "notes.json").write_text("mine")
    write_vectors(folder)
    assert (folder / "notes.json").read_text() == "mine"
    assert all(path.read_bytes() == content for path, content in before.items())
    (folder / "notes.json").unlink()


def test_a_file_in_the_way_stops_it_before_anything_is_written(tmp_path):
    (tmp_path / "tiny-error.json").write_text('{"version": 1}')
    with pytest.raises(CannotRun, match=r"tiny-error\.json is not a vector"):
        write_vectors(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"version": 1}']
