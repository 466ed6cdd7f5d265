"""A clause passes only on what was shown, and a case that was not judged is counted."""

import time

import numpy as np
import pytest

import adaboost_reference
from adaboost_verify import Adapter, Capabilities, Refusal, Run, check
from adaboost_verify.adapter import LeftOut

ABOUT_PREDICTIONS = """training.error-bound training.zero-error margin.bound margin.geometric
    boundary.zero model.prediction model.score population.estimate"""


class Showing(Adapter):
    """The reference, of which only some parts are shown."""

    capabilities = Capabilities(sample_weights=True)

    def __init__(self, parts, trouble=""):
        self.parts, self.trouble = parts.split(), trouble

    def fit(self, case):
        if self.trouble == "refuses" and not case.given_weights.all():
            raise Refusal("weights must be positive")
        if self.trouble == "leaves out" and case.rounds >= 100:
            raise LeftOut("no room for so many rounds")
        if self.trouble == "mostly silent" and case.rounds > 2:
            return Run()
        if self.trouble == "slow":
            time.sleep(0.002 * case.rounds * (case.rounds >= 100))
        arguments = case.features, case.labels, case.rounds
        model = adaboost_reference.fit(*arguments, sample_weight=case.sample_weights)
        parts = {
            "coefficients": [each.coefficient for each in model.rounds],
            "rules": [each.rule(case.points) for each in model.rounds],
            "predictions": model.predict(case.points),
        }
        return Run(**{name: np.array(parts[name]) for name in self.parts})


def checked(parts, trouble="", **options):
    return check(Showing(parts, trouble), effort="quick", **options)


def stages(report):
    return {each.stage: each.evidence or each.status for each in report.stages}


def test_coefficients_alone_say_nothing_of_the_predictions():
    report = checked("coefficients")
    assert {report.clause(name).status for name in ABOUT_PREDICTIONS.split()} == {"unobservable"}
    assert (report.grade, "Not verified: vote" in report.headline) == ("right", True)
    assert (stages(report)["step"], stages(report)["update"]) == ("observed", "inferred")


def test_an_implied_clause_meets_a_requirement_and_is_not_a_pass():
    report = checked("coefficients rules", require=["training.error-bound"])
    implied = report.clause("training.error-bound")
    assert (report.ok, implied.status, implied.cases) == (True, "implied", 0)
    assert "step.coefficient" in implied.detail


def test_close_calls_let_the_steps_be_inferred_from_predictions():
    report = checked("predictions")
    assert report.grade == "right"
    assert set(stages(report).values()) == {"inferred", "observed"}
    assert (stages(report)["step"], stages(report)["vote"]) == ("inferred", "observed")
    assert report.clause("step.coefficient").status == "unobservable"


def test_refusals_are_counted_and_the_largest_case_is_given():
    report = checked("coefficients", "refuses")
    cases = report.coverage
    assert cases.gaps["refused"] >= 2 and f"{cases.gaps['refused']} refused" in " ".join(
        str(report).split()
    )
    assert (cases.rows, cases.rounds, cases.classes) == (5000, 1100, 2)


def test_a_program_that_answers_few_cases_is_not_right():
    report = checked("coefficients", "mostly silent")
    assert report.grade == "unchecked" and "more than were judged" in report.headline


def test_a_case_that_the_adapter_leaves_out_neither_passes_nor_fails():
    report = checked("coefficients", "leaves out")
    assert (report.grade, report.clause("boundary.long-run").status) == ("right", "unobservable")
    assert report.coverage.gaps["left-out"] > 0


@pytest.mark.filterwarnings("ignore")
def test_a_long_run_that_is_too_slow_does_not_pass(monkeypatch):
    monkeypatch.setattr("adaboost_verify.transport.pace.Pace.patience", lambda *_: 1.5)
    report = checked("coefficients", "slow")
    assert (report.grade, report.coverage.gaps["too-slow"]) == ("right", 1)
    assert report.clause("boundary.long-run").status == "unobservable"
