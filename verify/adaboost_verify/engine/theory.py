"""Checking the facts of the theory, on the oracles and the reference's formulas."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

import adaboost_reference
from adaboost_oracles import boost
from adaboost_spec import strategies
from adaboost_spec.core.clause import Clause
from adaboost_spec.core.comparisons import Comparison
from adaboost_spec.judge.applying import Judgement
from adaboost_spec.judge.rulebook import Violation
from adaboost_spec.theory import FACTS_OF_RUNS, FACTS_OF_SETTINGS, Trace
from adaboost_verify.findings import finding_of
from adaboost_verify.report_data import Finding
from adaboost_verify.tally import Tally

# A whole run costs several settings, so there is one for this many of them.
SETTINGS_PER_RUN = 6


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def check_theory(count: int, seed: int) -> tuple[Tally, list[Finding]]:
    """No target has a part in this, so one result serves them all."""
    tally = Tally()
    findings: dict[str, Finding] = {}
    for fact, example, comparisons in _evaluations(count, seed):
        worst = max(comparisons, key=lambda each: each.ratio, default=None)
        if worst is None:
            continue
        judgement = Judgement({fact: worst.ratio}, [Violation(fact, worst)] * worst.violated)
        tally.add(judgement)
        if worst.violated:
            note = f"This is a fault in adaboost-verify, not in the target. It shows on {example}."
            findings.setdefault(fact.id, finding_of(judgement, None, output=note))
    return tally, list(findings.values())


def _evaluations(count: int, seed: int) -> Iterator[tuple[Clause, Any, Iterable[Comparison]]]:
    """Facts alone: a binding clause that holds on the oracle's run says nothing of the target."""
    from adaboost_spec.algorithms.discrete.theorems import settings
    from adaboost_verify.engine.drawing import draw

    drawn_settings = draw(settings.settings(), count, seed) if count else []
    for setting in [*settings.DIRECTED_SETTINGS, *drawn_settings]:
        for fact in FACTS_OF_SETTINGS:
            yield fact, setting, fact.check(setting, adaboost_reference)
    runs = count // SETTINGS_PER_RUN
    drawn_problems = draw(strategies.problems(), runs, seed) if runs else []
    for problem in [*settings.DIRECTED_PROBLEMS, *drawn_problems]:
        trace = Trace(boost(**problem))
        for fact in FACTS_OF_RUNS:
            yield fact, problem, fact.check(trace)
