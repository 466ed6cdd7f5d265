"""Checking the facts of the theory, on the oracles and the reference's formulas."""

from functools import lru_cache

import numpy as np

import adaboost_reference
from adaboost_spec.clauses import CLAUSES
from adaboost_spec.judge.judging import Judgement
from adaboost_spec.judge.rulebook import Violation
from adaboost_verify.findings import finding_of
from adaboost_verify.report import Finding
from adaboost_verify.tally import Tally


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def check_theory(count: int, seed: int) -> tuple[Tally, list[Finding]]:
    """No target has a part in this, so one result serves them all."""
    from adaboost_spec.algorithms.discrete.theorems.settings import DIRECTED_SETTINGS, settings
    from adaboost_verify.engine.drawing import draw

    tally = Tally()
    findings: dict[str, Finding] = {}
    facts = [clause for clause in CLAUSES.values() if clause.kind == "T"]
    for setting in [*DIRECTED_SETTINGS, *draw(settings(), count, seed)]:
        for fact in facts:
            worst = max(
                fact.check(setting, adaboost_reference), key=lambda each: each.ratio, default=None
            )
            if worst is None:
                continue
            judgement = Judgement({fact: worst.ratio}, [Violation(fact, worst)] * worst.violated)
            tally.add(judgement)
            if worst.violated:
                note = (
                    f"This is a fault in adaboost-verify, not in the target. It shows on {setting}."
                )
                findings.setdefault(fact.id, finding_of(judgement, None, output=note))
    return tally, list(findings.values())
