"""Faults in the rule: the one that is stored, and the search for it."""

import math
from collections import Counter

import numpy as np

from adaboost_spec.core.quantities import Quantity
from adaboost_spec.formats.runs import Run
from adaboost_verify.diagnosis.evidence import Evidence, failing_step, implied_error
from adaboost_verify.report import Cause
from adaboost_verify.result import Result

_DIFFERS = "The coefficient is that of the best stump, but the rule that is stored"
_CAUSES = {
    "threshold": f"{_DIFFERS} differs from it at the threshold: < in one place and ≤ in another? "
    "The opposite of x < t is x ≥ t.",
    "negated": f"{_DIFFERS} is its opposite: is the polarity lost, or applied twice?",
    "shared": f"{_DIFFERS} is the same in every round: is one learner refitted, not copied?",
    "stale": f"{_DIFFERS} is that of an earlier round.",
    "other": f"{_DIFFERS} is another one: are its feature, threshold and polarity all kept?",
}


def stored_rule_cause(evidence: Evidence) -> Cause | None:
    if evidence.comparison.what == Quantity.RULE_OUTPUT:
        return _abstention(evidence)
    if not _differences(evidence.failure) and evidence.clause.startswith(("boundary", "update")):
        return None
    found = [kinds for each in evidence.alike if (kinds := _differences(each)) is not None]
    # Now and then another stump has the same error by chance, but not every time.
    if len(found) < 2 or not all(found):
        return None
    counts = Counter(kind for kinds in found for kind in kinds)
    kind = next(kind for kind in _CAUSES if counts[kind] == len(found))
    is_ever_right = any(
        replay.formula_rounds and not result.judgement.violations
        for result in evidence.results
        if (replay := result.judgement.replay)
    )
    if kind == "negated" and not is_ever_right:
        # Then it may as well be the vote that is turned round.
        return None
    return Cause(f"rule.{kind}", _CAUSES[kind])


def _abstention(evidence: Evidence) -> Cause | None:
    """On the first, plain cases, every output other than ±1 is a 0."""
    runs = [each.outcome for each in evidence.alike if isinstance(each.outcome, Run)]
    if all(run.rules is not None and np.isin(run.rules, (-1, 0, 1)).all() for run in runs):
        return Cause("rule.abstains", "A rule gives 0: is it sign(x − t), at x = t? Use x > t.")
    return None


def _differences(result: Result) -> set[str] | None:
    """How the stored rule differs from a best stump that earns its step, if that is known."""
    replay, case = result.judgement.replay, result.trial.case
    stumps = replay.record.stumps if replay else None
    if replay is None or stumps is None or not stumps.predictable or not replay.rounds:
        return None
    record, predictions = replay.record, replay.run.predictions
    step = failing_step(result.judgement)
    if record.rules_observed and step is not None:
        stored = [record.rule(index)[: case.rows] for index in range(len(replay.terms))]
    elif len(replay.terms) == 1 and not record.rules_observed and predictions is not None:
        if np.ptp(predictions[: case.rows]) < 2:
            # One label everywhere could as well come from the vote.
            return None
        step, stored = replay.rounds[0], [predictions[: case.rows]]
    else:
        return None
    if step.before is None or not step.term.shown or not 0 < step.taken < 5:
        return None
    error, own, kinds = implied_error(step, case.learning_rate), stored[step.number - 1], set()
    for best in stumps.best(step.before)[:, : case.rows]:
        differs = own != best
        best_error = step.before.measure(best != case.labels).value
        if best_error == 0:
            return None
        if differs.any() and math.isclose(best_error, error, rel_tol=1e-4):
            tests = {
                "threshold": (np.ptp(case.features[differs], axis=0) == 0).any(),
                "negated": differs.all(),
                "shared": len(stored) > 1 and all((own == each).all() for each in stored),
                "stale": any((own == each).all() for each in stored[: step.number - 1]),
                "other": True,
            }
            kinds |= {kind for kind, holds in tests.items() if holds}
    return kinds


def search_cause(evidence: Evidence) -> Cause | None:
    """Scripted runs take its own learner out of the way."""
    scripted = [each for each in evidence.results if each.trial.case.script is not None]
    is_right = scripted and not any(each.judgement.violations for each in scripted)
    if is_right and evidence.clause == "direction.chosen":
        return Cause(
            "learner.search",
            "With rules supplied from outside it boosts rightly, so look at how its own weak "
            "learner is fitted and searches.",
        )
    return None
