"""Runs written by hand, on x = 0, 1, 2 with y = −, +, −, whose errors are 1/3, 1/4 and 1/6."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from adaboost_spec.algorithms.discrete.rulebook import RULEBOOK
from adaboost_spec.clauses import CLAUSES
from adaboost_spec.core.evidence import Gap
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.runs import Crashed, Refused, Run
from adaboost_spec.judge.applying import Judgement
from adaboost_spec.judge.outcomes import judge_outcome
from adaboost_spec.strategies import datasets

CASE = replace(datasets.line("-+-", 3), probes=np.empty((0, 1)))
RULES = np.array([[-1.0, -1, -1], [-1, 1, 1], [1, 1, -1]])
STEPS = np.log([2, 3, 5]) / 2
STUMPS = Conventions(learner="stump", criterion="error", thresholds="all")


def judged(outcome, case=CASE, conventions=STUMPS):
    return judge_outcome(RULEBOOK, case, outcome, conventions, Conventions())


def lead(judgement):
    clause, comparison = judgement.violations[0]
    return judgement.status, clause.id, comparison.round


@pytest.mark.parametrize("rules", [RULES, None], ids=["shown", "hidden"])
@pytest.mark.parametrize(
    ("factor", "expected"),
    [(1, None), (1 + 1e-10, "warn"), (1 + 1e-3, "fail"), (math.nan, "fail")],
)
def test_the_size_of_a_deviation_decides_its_status(rules, factor, expected):
    judgement = judged(Run(rules=rules, coefficients=STEPS * [1, factor, 1]))
    if expected is None:
        assert judgement.status == "pass"
        assert judgement.held[CLAUSES["step.coefficient"]] < 1
    else:
        assert lead(judgement) == (expected, "step.coefficient", 2)


def test_float32_passes_only_as_float32():
    run = Run(rules=RULES, coefficients=STEPS.astype(np.float32).astype(float))
    assert judged(run).status == "warn"
    assert judged(run, conventions=replace(STUMPS, precision="float32")).status == "pass"


def test_labels_alone_are_judged():
    assert judged(Run(predictions=CASE.labels)).status == "pass"
    assert judged(Run(predictions=-np.ones(3))).status == "fail"


def test_a_refusal_is_fair_only_where_there_is_no_edge():
    assert judged(Refused("no edge"), datasets.xor(1, 2)) == Judgement(gap=Gap.REFUSED)
    assert judged(Crashed("IndexError"), datasets.xor(1, 2)).status == "fail"
    assert lead(judged(Refused("ε = 0"), datasets.line("-+", 1)))[:2] == ("fail", "boundary.zero")


def test_an_unknown_learner_need_not_split_two_rows():
    run = Run(rules=np.ones((1, 2)), coefficients=np.zeros(1), predictions=np.ones(2))
    case = replace(datasets.line("-+", 1), probes=np.empty((0, 1)))
    assert judged(run, case).status == "fail"
    assert judged(run, case, Conventions(learner="other")).status == "pass"
