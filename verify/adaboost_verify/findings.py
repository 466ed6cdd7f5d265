"""From a judgement to a finding: first its key, and last its words."""

from adaboost_spec.core.quantities import Quantity
from adaboost_spec.core.variations import VARIATIONS
from adaboost_spec.formats.trials import Trial
from adaboost_spec.judge.applying import Judgement
from adaboost_verify.keys import Circumstance, FailureKey, ending_of
from adaboost_verify.report_data import Cause, Finding
from adaboost_verify.reports import sentences

MANY_ROWS = 250
MANY_ROUNDS = 40


def finding_of(
    judgement: Judgement,
    trial: Trial | None,
    cause: Cause | None = None,
    output: str = "",
    edge_case: bool = False,
) -> Finding:
    (clause, comparison), *others = judgement.violations
    key = key_of(judgement, trial)
    return Finding(
        clause=clause.id,
        key=key,
        status="warn" if judgement.status == "warn" else "fail",
        what=sentences.noun(key.quantity, key.variation),
        got=sentences.stored_value(comparison.got),
        expected=sentences.stored_value(comparison.expected),
        message=sentences.sentence(comparison, trial),
        round=comparison.round or None,
        stages=judgement.suspects,
        edge_case=edge_case,
        cause=cause,
        also=tuple(violation.clause.id for violation in others),
        circumstances=tuple(sentences.CIRCUMSTANCES[each] for each in key.circumstances),
        witness=trial,
        output=output.strip("\n"),
        reason=judgement.excuse,
    )


def key_of(judgement: Judgement, trial: Trial | None) -> FailureKey:
    comparison = judgement.violations[0].comparison
    if judgement.guarded:
        return FailureKey(str(Quantity.GUARD))
    ending = ending_of(comparison.got) if comparison.what == Quantity.FIT else ""
    circumstances = () if trial is None else _circumstances(judgement, trial)
    return FailureKey(str(comparison.what), comparison.variation, ending, circumstances)


def _circumstances(judgement: Judgement, trial: Trial) -> tuple[Circumstance, ...]:
    case = VARIATIONS[trial.variation].fits(trial.case)[-1] if trial.variation else trial.case
    failing = judgement.violations[0].comparison.round
    usual_rate = judgement.replay.record.conventions.learning_rate if judgement.replay else None
    present = {
        Circumstance.SAMPLE_WEIGHTS: case.sample_weights is not None,
        Circumstance.LEARNING_RATE: case.learning_rate != (usual_rate or 1),
        Circumstance.MANY_ROWS: case.rows > MANY_ROWS,
        Circumstance.MANY_ROUNDS: (failing or case.rounds) > MANY_ROUNDS,
        Circumstance.LATER_ROUND: (case.rounds if failing is None else failing) > 1,
    }
    return tuple(name for name, is_present in present.items() if is_present)
