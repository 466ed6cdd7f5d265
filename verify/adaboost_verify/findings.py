"""From a judgement to a finding in words."""

import math
import re
from fractions import Fraction

from adaboost_spec.core.comparisons import Comparison
from adaboost_spec.core.variations import VARIATIONS
from adaboost_spec.formats.arrays import Number, number
from adaboost_spec.formats.trials import Trial
from adaboost_spec.judge.judging import Judgement
from adaboost_spec.judge.outcomes import THE_FIT
from adaboost_verify.report import Cause, Finding
from adaboost_verify.reports.witness import listed

MANY_ROWS = 250
MANY_ROUNDS = 40
GUARD = "a guard"
LATER_ROUND = "a round after the first"


def finding_of(
    judgement: Judgement, trial: Trial | None, cause: Cause | None = None, output: str = ""
) -> Finding:
    (clause, comparison), *others = judgement.violations
    return Finding(
        clause=clause,
        status="warn" if judgement.status == "warn" else "fail",
        what=GUARD if judgement.guarded else kind_of(comparison),
        got=_value(comparison.got),
        expected=_value(comparison.expected),
        message=sentence(comparison, trial),
        round=comparison.round or None,
        cause=cause,
        also=tuple(violation.clause for violation in others),
        circumstances=circumstances(judgement, trial),
        witness=trial,
        output=output.strip("\n"),
        reason=judgement.excuse,
    )


def kind_of(comparison: Comparison) -> str:
    """What was compared, without the particulars that differ from one case to the next."""
    if comparison.what.endswith(THE_FIT):
        # An exception's type, or the way in which the process ended.
        ending = ":".join(re.sub(r"[0-9.]+", "", comparison.got).split(":")[:2])
        return f"{comparison.what} {ending.partition(' (')[0]}"
    return re.sub(r"in round \d+ | after \d+ of \d+ rounds| up to \S+", "", comparison.what)


def circumstances(judgement: Judgement, trial: Trial | None) -> tuple[str, ...]:
    """The features of a failure that a plainer one could do without."""
    if trial is None or judgement.guarded:
        return ()
    case = VARIATIONS[trial.variation].fits(trial.case)[-1] if trial.variation else trial.case
    failing = judgement.violations[0].comparison.round
    usual_rate = judgement.replay.record.conventions.learning_rate if judgement.replay else None
    present = {
        "sample weights": case.sample_weights is not None,
        "a learning rate": case.learning_rate != (usual_rate or 1),
        "many rows": case.rows > MANY_ROWS,
        "many rounds": (failing or case.rounds) > MANY_ROUNDS,
        LATER_ROUND: (case.rounds if failing is None else failing) > 1,
    }
    return tuple(name for name, is_present in present.items() if is_present)


def sentence(comparison: Comparison, trial: Trial | None) -> str:
    when = f"Round {comparison.round}: " if comparison.round else ""
    if comparison.what.endswith(THE_FIT):
        text = f"{comparison.what} {comparison.got}"
    elif comparison.what.endswith("the run"):
        text = f"{comparison.what} {comparison.got}; expected {comparison.expected}"
    else:
        got, expected = _spelled(comparison.got, comparison.expected)
        allowed = f" (rounding allows ±{comparison.bound:.1g})" if comparison.bound else ""
        where = _place(comparison.point, trial)
        text = (
            f"{comparison.what}{where} is {got}; expected {comparison.relation}{expected}{allowed}"
        )
    text = f"{when}{text}".rstrip(".")
    return f"{text[0].upper()}{text[1:]}."


def _place(point: int | None, trial: Trial | None) -> str:
    if point is None:
        return ""
    if trial is None:
        return f" of row {point + 1}"
    case = trial.case
    if case.script is not None and point >= case.rows:
        return f" where the rules give {listed(case.script[:, point])}"
    if case.script is not None:
        return f" of row {point + 1}"
    return f" at x = {listed(case.points[point])}"


def _spelled(got: object, expected: object) -> tuple[str, str]:
    """Both values, with enough digits to tell them apart."""
    values = _value(got), _value(expected)
    for digits in (6, 10, 14, 17):
        texts = [f"{each:.{digits}g}" if isinstance(each, float) else each for each in values]
        if texts[0] != texts[1]:
            break
    return texts[0], texts[1]


def _value(value: object) -> Number | str:
    if isinstance(value, Fraction) or hasattr(value, "__float__"):
        try:
            return number(float(value))
        except OverflowError:
            return number(math.inf)
    return str(value)
