"""A run file is right only if every round was held to a bound that means something."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import adaboost_reference
from adaboost_verify.cli import main


@pytest.fixture
def audited(tmp_path):
    def audited(**content):
        path, report = tmp_path / "run.json", tmp_path / "report.json"
        path.write_text(json.dumps(content, default=np.ndarray.tolist))
        result = CliRunner().invoke(main, ["audit", str(path), "--json", str(report)])
        report = json.loads(report.read_text("utf-8"))
        return report["grade"], result.exit_code, report["headline"]

    return audited


def float32_run(rows):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 4))
    y = np.where(X.sum(axis=1) + random.normal(size=rows) > 0, 1, -1)
    rounds = adaboost_reference.fit(X, y, 4).rounds
    return {
        "labels": y,
        "rules": [each.rule(X).astype(int) for each in rounds],
        "coefficients": np.float32([each.coefficient for each in rounds]),
        "conventions": {"precision": "float32"},
    }


@pytest.mark.parametrize(
    ("rows", "factors", "expected"),
    [
        (1_000, 1, ("right", 0)),
        (1_000, 1.03, ("wrong", 1)),
        (50_000, 1.03, ("unchecked", 2)),
        (250_000, [1, -150, 300, 0.003], ("unchecked", 2)),
    ],
)
def test_a_bound_that_is_too_wide_passes_nothing(audited, rows, factors, expected):
    run = float32_run(rows)
    assert audited(**run | {"coefficients": run["coefficients"] * factors})[:2] == expected


LABELS = [-1, 1, -1, 1]


@pytest.mark.parametrize(
    ("labels", "rules", "coefficients", "reason"),
    [
        ([1, 1, 1], [[1, 1, 1]], [123], "one class"),
        (LABELS, [[1, 1, 1, 1], [-1, -1, -1, -1]], [0, 0], "no step to verify"),
        (LABELS, [LABELS, [1, 1, -1, 1], [1, 1, 1, -1]], [50, 7, -3], "2 of its 3 rounds"),
    ],
)
def test_a_run_with_nothing_to_verify_is_unchecked(audited, labels, rules, coefficients, reason):
    grade, code, headline = audited(labels=labels, rules=rules, coefficients=coefficients)
    assert (grade, code) == ("unchecked", 2) and reason in headline


def test_a_perfect_rule_may_be_repeated(audited):
    assert audited(labels=LABELS, rules=[LABELS] * 3, coefficients=[5.8] * 3)[:2] == ("right", 0)
