"""The likely cause of a failure, worked out from the runs that were seen."""

from adaboost_verify.diagnosis.algorithms import other_algorithm
from adaboost_verify.diagnosis.boundaries import boundary_cause
from adaboost_verify.diagnosis.evidence import Evidence
from adaboost_verify.diagnosis.inputs import input_cause
from adaboost_verify.diagnosis.outputs import output_cause
from adaboost_verify.diagnosis.process import process_cause
from adaboost_verify.diagnosis.rounds import revision_cause, stopping_cause
from adaboost_verify.diagnosis.rules import search_cause, stored_rule_cause
from adaboost_verify.report import Cause

__all__ = ["Evidence", "diagnose"]

# From the most specific to the least. Each stays silent unless the numbers bear it out.
_READERS = (
    input_cause,
    other_algorithm,
    process_cause,
    output_cause,
    stored_rule_cause,
    revision_cause,
    boundary_cause,
    stopping_cause,
    search_cause,
)


def diagnose(evidence: Evidence) -> Cause | None:
    return next(filter(None, (reader(evidence) for reader in _READERS)), None)
