"""Applying the clauses to one replay, up to its first wrong step."""

import math
from dataclasses import dataclass, field
from typing import Literal

from adaboost_spec.core.clause import Clause
from adaboost_spec.core.comparisons import Comparison
from adaboost_spec.core.evidence import Evidence, Gap, Stage
from adaboost_spec.core.quantities import Quantity
from adaboost_spec.judge.replay import Replay
from adaboost_spec.judge.rulebook import Rulebook, Violation


@dataclass(frozen=True)
class Judgement:
    # The worst residual ÷ bound of each clause that was put to the test and held.
    held: dict[Clause, float] = field(default_factory=dict)
    # The clauses broken by the first wrong step, the most telling first.
    violations: list[Violation] = field(default_factory=list)
    # The clauses that held on derived numbers alone, as those that they follow from held too.
    implied: set[Clause] = field(default_factory=set)
    # The comparisons behind `held`.
    passed: list[Comparison] = field(default_factory=list)
    # The stages that it verified or, if it failed, those that may be at fault.
    verified: dict[Stage, Evidence] = field(default_factory=dict)
    suspects: tuple[Stage, ...] = ()
    # Why the case, or a part of it, was not judged.
    gap: Gap | None = None
    replay: Replay | None = None
    # The worst residual ÷ bound in each round.
    by_round: dict[int, float] = field(default_factory=dict)

    # Why the violations are harmless, if they are, and whether a guard is why.
    excuse: str = ""
    guarded: bool = False
    # What else is wrong, apart from the failure: a warning before it, or a write to the inputs.
    apart: "Judgement | None" = None

    @property
    def status(self) -> Literal["pass", "warn", "fail"]:
        return "pass" if not self.violations else "warn" if self.excuse else "fail"

    @property
    def failing_round(self) -> float:
        return _time(self.violations[0].comparison) if self.violations else math.inf


def apply_clauses(rulebook: Rulebook, replay: Replay) -> Judgement:
    made = [(clause, each) for clause in rulebook.requirements for each in clause.check(replay)]
    # Derived numbers say nothing of the program, so they never blame it by themselves.
    blaming = (each for _, each in made if each.violated and each.evidence is not Evidence.DERIVED)
    end = min(map(_time, blaming), default=None)
    writes = [
        Violation(clause, each) for clause, each in made if _is_write(each) and end != math.inf
    ]
    made = [(clause, each) for clause, each in made if end is None or _time(each) <= end]
    violations = _violations(made, end)

    shows, broken = replay.record.shows, {violation.clause for violation in violations}
    unbroken = [pair for pair in made if pair[0] not in broken and not pair[1].violated]
    counted = [(clause, each) for clause, each in unbroken if clause.needs & shows and each.telling]
    tested = [(clause, each) for clause, each in counted if each.evidence is not Evidence.DERIVED]
    held: dict[Clause, float] = {}
    for clause, comparison in tested:
        held[clause] = max(held.get(clause, 0.0), comparison.ratio)
    implied = {clause for clause, _ in counted if clause.follows_from in held} - held.keys()

    passed = [comparison for _, comparison in tested]
    return Judgement(
        held,
        violations,
        implied,
        passed,
        verified={} if violations else rulebook.verified(replay, passed),
        suspects=rulebook.suspects(replay, violations[0].comparison) if violations else (),
        gap=None if violations else _gap(replay, made),
        replay=replay,
        by_round=_worst_by_round(made),
        apart=Judgement(violations=writes) if writes else None,
    )


def _violations(made: list[tuple[Clause, Comparison]], end: float | None) -> list[Violation]:
    """One for each clause that breaks at that time, led by one that rests on the program."""
    violations: dict[Clause, Violation] = {}
    at_end = [(clause, each) for clause, each in made if each.violated and _time(each) == end]
    for clause, comparison in sorted(at_end, key=lambda pair: pair[1].evidence is Evidence.DERIVED):
        violations.setdefault(clause, Violation(clause, comparison))
    return list(violations.values())


def _is_write(comparison: Comparison) -> bool:
    """A write to the caller's data may spoil a round, which must not hide it."""
    return comparison.violated and comparison.what == Quantity.INPUTS


def _gap(replay: Replay, made: list[tuple[Clause, Comparison]]) -> Gap | None:
    if replay.record.terms is None:
        return Gap.UNDECIDED
    is_cut_short = len(replay.rounds) < len(replay.terms) and not replay.ends_at_extreme
    is_wide = any(each.too_wide and each.evidence is not Evidence.DERIVED for _, each in made)
    return Gap.TOO_WIDE if is_cut_short or is_wide else None


def _worst_by_round(made: list[tuple[Clause, Comparison]]) -> dict[int, float]:
    worst: dict[int, float] = {}
    for _, comparison in made:
        if comparison.round is not None:
            worst[comparison.round] = max(worst.get(comparison.round, 0.0), comparison.ratio)
    return worst


def _time(comparison: Comparison) -> float:
    """The finished model's outputs come after every round."""
    return math.inf if comparison.round is None else comparison.round
