"""From a run to its record, by the most direct route that what it shows allows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np

from adaboost_spec.algorithms.discrete.round import DISCRETE
from adaboost_spec.algorithms.discrete.vote import score_factor
from adaboost_spec.core.errors import Regime
from adaboost_spec.core.evidence import Evidence
from adaboost_spec.core.loop import Offer, Prefix
from adaboost_spec.core.tolerances import ROUNDINGS, Tolerance, tolerance_of
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.runs import Run
from adaboost_spec.judge.records import Record, Term, bare_record, shown_terms
from adaboost_spec.judge.replay import Replay
from adaboost_spec.judge.searching import Search, TooManyCandidates

MOST_SOLVED_STEPS = 64


def readings(case: Case, bare: Record, tolerance: Tolerance) -> Iterator[Record]:
    """The readings of a run. It is right if any one of them is; most runs have only one."""
    bare = _with_rules_on_every_point(case, bare)
    run = bare.run
    if run.rules is not None and run.coefficients is not None:
        yield _with_stored_rules(case, bare, run.rules, shown_terms(run, bare.conventions))
    elif case.script is not None:
        yield from _with_scripted_rules(case, case.script, bare, tolerance)
    elif run.rules is not None:
        yield from _search(bare, tolerance, run.rules, None, len(run.rules)).records()
    else:
        yield from _with_hidden_rules(case, bare, tolerance)


def boundaries_met(case: Case, conventions: Conventions) -> list[Regime]:
    """The boundaries that correct runs of this case meet, in order."""
    if case.script is None and not np.ptp(case.features, axis=0).any():
        # With nothing to split on, a learner without constant rules has no edge at all.
        return [Regime.CHANCE]
    exhaustive = msgspec.structs.replace(
        conventions,
        learner="stump",
        randomised=False,
        thresholds="all",
        leaf_rows=1,
        criterion=None if conventions.criterion == "other" else conventions.criterion,
    )
    tolerance = tolerance_of(conventions)
    bare = bare_record(DISCRETE, case, Run(), exhaustive, Conventions())
    found: list[Record] = []
    with suppress(TooManyCandidates):
        found.extend(readings(case, bare, tolerance))
    rounds = [round for record in found for round in Replay(record, tolerance).rounds]
    return [round.error.regime for round in rounds if round.error.regime is not Regime.ORDINARY]


def scripted_rules(script: np.ndarray, calls: int) -> np.ndarray:
    return np.asarray(script[np.minimum(np.arange(calls), len(script) - 1)])


def _with_rules_on_every_point(case: Case, bare: Record) -> Record:
    """Rules that were seen on the training rows alone hold elsewhere only if they are stumps."""
    seen, stumps = bare.run.rules, bare.stumps
    if seen is None or len(seen) == 0 or seen.shape[1] == bare.point_count:
        return bare
    if stumps is None:
        # The script says more than they do.
        return replace(bare, run=msgspec.structs.replace(bare.run, rules=None))
    is_stump = bare.conventions.learner == "stump"
    every = stumps.every() if is_stump else np.empty((0, bare.point_count))
    distinct, which = np.unique(seen, axis=0, return_inverse=True)
    # Where the stumps that match a rule all agree, their mean is ±1.
    matches = distinct @ every[:, : case.rows].T == case.rows
    means = matches @ every / np.maximum(matches.sum(axis=1, keepdims=True), 1)
    means[:, : case.rows] = distinct
    agreed = np.flatnonzero((np.abs(means) == 1).all(axis=0))
    rules = np.where(means < 0, -1.0, 1.0)[which.ravel()]
    bare = replace(bare, run=msgspec.structs.replace(bare.run, rules=rules))
    return bare.on_points(np.intersect1d(agreed, stumps.settled_points))


def _with_stored_rules(case: Case, bare: Record, stored: np.ndarray, terms: list[Term]) -> Record:
    rules = list(stored)
    if case.script is not None:
        calls = len(case.script) if bare.run.weights is None else len(bare.run.weights)
        offered = scripted_rules(case.script, max(calls, len(stored)))
        rules, terms = _by_call(offered, stored, terms)
        bare = replace(bare, script=case.script)
    return bare.with_terms(terms, rules, rules_observed=True)


def _by_call(
    offered: np.ndarray, stored: np.ndarray, terms: list[Term]
) -> tuple[list[np.ndarray], list[Term]]:
    """A term for each call of the learner: 0 for a skipped rule, negative for a negated one."""
    rules: list[np.ndarray] = []
    aligned: list[Term] = []
    for index, (rule, term) in enumerate(zip(stored, terms, strict=True)):
        candidates = offered[len(rules) : len(offered) - len(stored) + index + 1]
        matches = np.flatnonzero(np.abs(candidates @ rule) == len(rule))
        skipped = int(matches[0]) if len(matches) else 0
        rules += list(candidates[:skipped])
        aligned += [Term(0.0, stored=False)] * skipped
        if len(matches) and candidates[skipped] @ rule < 0:
            rule, term = -rule, _negated(term)
        rules.append(rule)
        aligned.append(term._replace(faithful=bool(len(matches))))
    return rules, aligned


def _negated(term: Term) -> Term:
    # The error may have been noted before the rule was negated or after.
    error = term.reported_error
    before = None if error is None else max(error, 1 - error) if term.step > 0 else 1 - error
    return term._replace(step=-term.step, reported_error=before)


def _with_scripted_rules(
    case: Case, script: np.ndarray, bare: Record, tolerance: Tolerance
) -> Iterator[Record]:
    bare = replace(bare, script=script)
    calls = None if bare.run.weights is None else len(bare.run.weights)
    offered = scripted_rules(script, case.rounds if calls is None else calls)
    solved = _solved_terms(offered, bare, tolerance)
    if solved is not None:
        yield bare.with_terms(solved, list(offered), rules_observed=True)
        return
    # Coefficients can be matched to calls only if no rule was skipped.
    coefficients = bare.run.coefficients
    matched = coefficients is not None and len(coefficients) == calls
    terms = shown_terms(bare.run, bare.conventions) if matched else None
    unmatched = replace(bare, run=msgspec.structs.replace(bare.run, errors=None, normalisers=None))
    yield from _search(bare if matched else unmatched, tolerance, offered, terms, calls).records()


def _solved_terms(rules: np.ndarray, bare: Record, tolerance: Tolerance) -> list[Term] | None:
    """The steps, solved from the scores, where the rules are independent and explain them."""
    scores, scale = bare.run.scores, bare.conventions.score
    if scores is None or scale not in ("F", "2F") or not np.isfinite(scores).all():
        return None
    if not 0 < len(rules) <= MOST_SOLVED_STEPS or np.linalg.matrix_rank(rules) < len(rules):
        return None
    votes = scores / score_factor(scale, 1.0)
    inverse = np.linalg.pinv(rules.T)
    steps = inverse @ votes
    score_bound = ROUNDINGS * tolerance.output_unit * (len(rules) + 1) * np.abs(steps).sum()
    doubts = np.abs(inverse).sum(axis=1) * score_bound
    if np.abs(rules.T @ steps - votes).max() > score_bound + doubts.sum():
        return None
    steps[np.abs(steps) <= doubts] = 0
    # The learner's last rules may have been turned down.
    kept = len(np.trim_zeros(steps, "b"))
    return [
        Term(
            float(step),
            Evidence.INFERRED,
            doubt=2 * float(doubts.sum()),
            step_doubt=2 * float(doubt),
        )
        for step, doubt in zip(steps[:kept], doubts, strict=False)
    ]


def _with_hidden_rules(case: Case, bare: Record, tolerance: Tolerance) -> Iterator[Record]:
    run, stumps = bare.run, bare.stumps
    assert stumps is not None
    terms = None if run.coefficients is None else shown_terms(run, bare.conventions)
    count = None if terms is None else len(terms)
    is_stump = bare.conventions.learner != "other"
    search = _search(bare.on_points(stumps.settled_points), tolerance, None, terms, count)
    if case.rounds == 1 and _predictions_are_the_rule(bare, tolerance):
        assert run.predictions is not None
        yield from _search(bare, tolerance, run.predictions[None], terms, count).records()
    elif stumps.predictable or (is_stump and terms is not None):
        yield from search.records()
    else:
        yield bare


def _predictions_are_the_rule(bare: Record, tolerance: Tolerance) -> bool:
    """A model of one rule with a positive vote predicts just what that rule does."""
    predictions, coefficients = bare.run.predictions, bare.run.coefficients
    if predictions is None or not (np.abs(predictions) == 1).all():
        return False
    if coefficients is None:
        return _first_round_is_ordinary(bare, tolerance)
    is_other = bare.conventions.learner == "other"
    return is_other and len(coefficients) == 1 and bool(coefficients[0] > 0)


def _first_round_is_ordinary(bare: Record, tolerance: Tolerance) -> bool:
    if bare.stumps is None or not bare.stumps.predictable:
        return False
    weights = bare.first_weights(tolerance)
    offers = map(bare.empty_prefix(weights).offer, bare.stumps.best(weights))
    return all(offer.error.regime is Regime.ORDINARY for offer in offers)


def _disagreement(bare: Record, prefix: Prefix, reach: float) -> int:
    run, scores = bare.run, prefix.scores[bare.shown]
    if run.scores is not None:
        own = run.scores / score_factor(bare.conventions.score or "F", prefix.total_vote)
        return int(np.count_nonzero(~(np.abs(own - scores) <= 2 * reach)))
    if run.predictions is None:
        return 0
    return int(np.count_nonzero((np.abs(scores) > reach) & (run.predictions * scores <= 0)))


def _propagated(prefix: Prefix, offer: Offer, responses: np.ndarray, bound: float) -> np.ndarray:
    """α* = ½ ln(right mass / wrong mass), and ln w moves by −y times the change in F."""
    weights, error = prefix.weights, offer.error
    assert weights is not None
    masses = np.where(offer.losses, -error.value, error.complement)
    slopes = -weights.learning_rate * prefix.labels * weights.shares / (2 * masses)
    step_responses = slopes @ responses[: len(prefix.labels)]
    return np.column_stack([responses + np.outer(offer.rule, step_responses), offer.rule * bound])


_search = partial(Search, disagreement=_disagreement, propagated=_propagated)
