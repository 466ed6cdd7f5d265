"""Judging the outcome of a case: a run, a refusal or a crash."""

from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np

from adaboost_spec.algorithms.discrete.requirements.boundary import LONG_RUN
from adaboost_spec.core.comparisons import holds
from adaboost_spec.core.errors import NO_EDGE, Regime
from adaboost_spec.core.tolerances import SLACK, tolerance_of
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.runs import Crashed, Outcome, Refused, Run
from adaboost_spec.judge.judging import Judgement, Violation, judge
from adaboost_spec.judge.recording import bare_record, records
from adaboost_spec.judge.records import Record, Twin
from adaboost_spec.judge.replay import Replay
from adaboost_spec.judge.searching import TooManyCourses
from adaboost_spec.judge.shapes import malformed
from adaboost_spec.learners.stumps import Stumps

THE_FIT = "the fit"

_BOUNDARY_CLAUSES = {
    Regime.ZERO: "boundary.zero",
    Regime.TINY: "boundary.near",
    Regime.HALF: "boundary.half",
    Regime.ABOVE_HALF: "boundary.above-half",
    Regime.ONE: "boundary.one",
}


@np.errstate(all="ignore")
def judge_outcome(
    case: Case,
    outcome: Outcome,
    conventions: Conventions,
    declared: Conventions,
    twin: Twin | None = None,
) -> Judgement:
    if len(np.unique(case.labels)) == 1:
        # One class is no two-class problem: any error is a fair answer, and the classes of the
        # rules are anyone's guess. But a model that is returned must be right.
        if not isinstance(outcome, Run):
            return Judgement()
        outcome = Run(predictions=outcome.predictions)
    if not isinstance(outcome, Run):
        return _judge_no_run(case, outcome, conventions, declared)
    fault = malformed(case, outcome)
    if fault is not None:
        return Judgement(violations=[Violation(*fault)])
    if not outcome.shows_a_model:
        return Judgement()
    bare = replace(bare_record(case, outcome, conventions, declared), twin=twin)
    try:
        return judge(lambda tolerance: records(case, bare, tolerance), conventions, SLACK)
    except TooManyCourses:
        return judge(lambda _: [bare], conventions, SLACK)


@np.errstate(all="ignore")
def first_replay(case: Case, run: Run, conventions: Conventions) -> Replay | None:
    """A replay of the likeliest reading of a run, if its rules can be known."""
    tolerance = tolerance_of(conventions)
    with suppress(TooManyCourses):
        record = next(records(case, bare_record(case, run, conventions, Conventions()), tolerance))
        return None if record.terms is None else Replay(record, tolerance)
    return None


def _judge_no_run(
    case: Case, outcome: Refused | Crashed, conventions: Conventions, declared: Conventions
) -> Judgement:
    """Name the boundary that a correct run meets here, and say whether refusing there is fair."""
    regimes = _boundaries_met(case, conventions)
    if isinstance(outcome, Refused):
        no_edge = [regime for regime in regimes if regime in NO_EDGE]
        if no_edge and not _goes_on(no_edge[0], declared):
            return Judgement(held={_BOUNDARY_CLAUSES[no_edge[0]]: 0.0})
        if _has_options(case) or (not no_edge and _may_find_no_edge(case, conventions)):
            return Judgement()
    clause = _BOUNDARY_CLAUSES[regimes[0]] if regimes else "model.rounds"
    if case.rounds > LONG_RUN:
        clause = "boundary.long-run"
    verb = "was refused" if isinstance(outcome, Refused) else "failed"
    failure = holds(THE_FIT, False, f"{verb}: {outcome.message}", "a model")
    return Judgement(violations=[Violation(clause, failure)])


def _goes_on(regime: Regime, declared: Conventions) -> bool:
    policy = declared.at_half if regime is Regime.HALF else declared.above_half
    return regime is not Regime.ONE and policy not in (None, "stop")


def _has_options(case: Case) -> bool:
    """An implementation may set limits to its options, as long as it says so."""
    is_varied = case.coding is not None or case.dtype != "float64" or case.refit
    return is_varied or case.sample_weights is not None or case.learning_rate != 1


def _may_find_no_edge(case: Case, conventions: Conventions) -> bool:
    return case.script is None and not Stumps(case, conventions).predictable


def _boundaries_met(case: Case, conventions: Conventions) -> list[Regime]:
    """The boundaries that correct runs of this case meet, in order."""
    if case.script is None and not np.ptp(case.features, axis=0).any():
        # With nothing to split on, a learner without constant rules has no edge at all.
        return [Regime.HALF]
    exhaustive = msgspec.structs.replace(
        conventions,
        learner="stump",
        randomised=False,
        thresholds="all",
        leaf_rows=1,
        criterion=None if conventions.criterion == "other" else conventions.criterion,
    )
    tolerance = tolerance_of(conventions)
    found: list[Record] = []
    with suppress(TooManyCourses):
        found.extend(records(case, bare_record(case, Run(), exhaustive, Conventions()), tolerance))
    steps = [step for record in found for step in Replay(record, tolerance).steps]
    return [step.error.regime for step in steps if step.error.regime is not Regime.ORDINARY]
