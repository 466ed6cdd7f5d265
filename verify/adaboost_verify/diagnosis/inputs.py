"""Faults that depend on how the data is handed over, and not on what it is."""

from adaboost_spec.formats.runs import Run
from adaboost_verify.diagnosis.evidence import Evidence
from adaboost_verify.report import Cause


def input_cause(evidence: Evidence) -> Cause | None:
    outcome, variation = evidence.failure.outcome, evidence.failure.trial.variation or ""
    changed = outcome.changed_inputs if isinstance(outcome, Run) else None
    if changed and evidence.comparison.what == "inputs":
        return Cause("inputs.written", f"It changes {' and '.join(changed)} in place. Copy first.")
    # A varied run is only blamed if the plain one is right, which is what these rest on.
    if any(
        each.judgement.status == "fail" and _is_ordinary(each.judgement.violations[0].clause.id)
        for each in evidence.results
    ):
        return None
    if variation == "a second fit":
        return _refit_cause(evidence)
    if variation.startswith("labels as"):
        return _coding_cause(evidence, variation.removeprefix("labels as "))
    return _dtype_cause(evidence) if variation.startswith("features as") else None


def _is_ordinary(clause: str) -> bool:
    return not clause.startswith("boundary")


def _refit_cause(evidence: Evidence) -> Cause:
    has_more = evidence.comparison.what == "round-count"
    kept = (
        "the rules of the first are still there" if has_more else "something of the first is kept"
    )
    return Cause(
        "refit.state", f"A new object is right, but in a second fit {kept}. Reset it in fit."
    )


def _coding_cause(evidence: Evidence, coding: str) -> Cause:
    return Cause(
        "labels.coding",
        f"It is right with its usual labels, and wrong with {coding}. Map the classes to −1 and "
        "+1 before the first round, and back again in predict.",
    )


def _dtype_cause(evidence: Evidence) -> Cause | None:
    failing = {
        (each.trial.variation or "").removeprefix("features as ")
        for each in [evidence.failure, *evidence.others]
        if each.judgement.status == "fail" and (each.trial.variation or "").startswith("features")
    }
    if failing <= {"uint8", "int8"}:
        return Cause(
            "inputs.overflow",
            "It is right on wide integers and wrong on bytes, so a sum or a difference of feature "
            "values wraps around. Convert the features to float first.",
        )
    if "float32" not in failing:
        return Cause(
            "inputs.integers",
            "It is wrong on integer features only: is a threshold, a weight or a score stored in "
            "an array of their dtype?",
        )
    return None
