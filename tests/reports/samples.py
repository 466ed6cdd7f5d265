"""Reports built by hand, for the renderers."""

import numpy as np
from msgspec.structs import replace

from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.trials import Trial
from adaboost_verify.report import Report
from adaboost_verify.report_data import (
    Cause,
    ClauseResult,
    Curves,
    Finding,
    Fix,
    Location,
    MarginCurve,
    StageResult,
)

CASE = Case(np.array([[0.0], [1.0]]), np.array([-1.0, 1.0]), 2, np.empty((0, 1)))
FALLING = np.array([0.5, 0.25, 0.0])
MARGINS = [MarginCurve(3, FALLING[::-1], FALLING[::-1], np.array([0.5, 1, np.inf]))]


def sample(text="plain", **changes):
    """A report with every status, and `text` wherever a user's own words can appear."""
    finding = Finding(
        clause="step.coefficient",
        status="fail",
        what=text,
        got="NaN",
        expected=0.5,
        message=f"Round 2: {text}",
        cause=Cause("wrong-log", text),
        location=Location(text, 12, 12, function=text, source=(text,)),
        fix=Fix(12, text, text),
        witness=Trial("tiny", CASE),
        output=f"```\n{text}\n````",
        replay=text,
        reason=text,
    )
    report = Report(
        version=1,
        job="check",
        target=text,
        grade="wrong",
        verdict="fail",
        stages=[StageResult("step", "failed"), StageResult("vote", "verified", "observed", 3)],
        headline=text,
        findings=[finding],
        problems=[],
        notes=[text],
        clauses=[
            ClauseResult("step.coefficient", "I", "fail", 3, "Infinity", text),
            ClauseResult("step.error", "I", "pass", 3, 0.25),
            ClauseResult("step.convex", "T", "pass", 3, 0.25),
            ClauseResult("boundary.near", "I", "warn", 1, 2.0, text),
            ClauseResult("boundary.zero", "I", "known", 1, 2.0, text),
            ClauseResult("step.normaliser", "I", "implied", 0, 0.0, text),
            ClauseResult("model.score", "I", "unobservable", 0, 0.0, text),
        ],
        conventions=Conventions(coefficient_scale=2),
        declared=[],
        strict=False,
        seed=0,
        effort="quick",
        versions={"library": text},
        inputs={"model": "0" * 64},
        seconds=1.5,
        curves=Curves(text, *[FALLING] * 4, np.array([0, np.nan, np.inf]), MARGINS),
    )
    return replace(report, **changes)


UNLOADED = sample(grade="unchecked", verdict="inconclusive", findings=[], clauses=[], curves=None)
RIGHT = sample(
    grade="right",
    verdict="pass",
    findings=[],
    notes=[],
    stages=[StageResult("step", "verified", "observed", 3), StageResult("vote", "unverified")],
)
LOCATION = Location("boost.py", 12, 12, function="fit", source=("        alpha = log(odds)",))
FIX = Fix(12, "        alpha = log(odds)", "        alpha = log(odds) / 2")


def located(**changes):
    """A report whose one finding has a stage, a line and a fix."""
    usual = {"stages": ("step",), "location": LOCATION, "fix": FIX, "reason": ""}
    return sample(findings=[replace(sample().findings[0], **usual | changes)])
