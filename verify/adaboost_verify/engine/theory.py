"""Checking the facts of the theory, on the oracles and the reference's formulas."""

from functools import lru_cache, partial

import numpy as np

import adaboost_reference
from adaboost_spec.judge.applying import Judgement
from adaboost_spec.judge.rulebook import Violation
from adaboost_spec.specification import Specification
from adaboost_verify.engine.drawing import draw
from adaboost_verify.findings import finding_of
from adaboost_verify.report_data import Finding
from adaboost_verify.tally import Tally


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def check_theory(
    specification: Specification, count: int, seed: int
) -> tuple[Tally, list[Finding]]:
    """No target has a part in this, so one result serves them all."""
    tally = Tally()
    findings: dict[str, Finding] = {}
    for fact, example, comparisons in specification.evaluations(
        adaboost_reference, partial(draw, seed=seed), count
    ):
        worst = max(comparisons, key=lambda each: each.ratio, default=None)
        if worst is None:
            continue
        judgement = Judgement({fact: worst.ratio}, [Violation(fact, worst)] * worst.violated)
        tally.add(judgement)
        if worst.violated:
            note = f"This is a fault in adaboost-verify, not in the target. It shows on {example}."
            findings.setdefault(fact.id, finding_of(judgement, None, output=note))
    return tally, list(findings.values())
