"""Running one trial, and judging it."""

from dataclasses import dataclass, replace

from adaboost_spec.arrays import encode
from adaboost_spec.cases import Case
from adaboost_spec.comparisons import Comparison
from adaboost_spec.conventions import Conventions
from adaboost_spec.judging import Judgement
from adaboost_spec.outcomes import judge_outcome
from adaboost_spec.records import Twin
from adaboost_spec.runs import Crashed, Outcome, Run
from adaboost_spec.shapes import malformed
from adaboost_spec.trials import Trial
from adaboost_spec.variations import VARIATIONS
from adaboost_verify.checking.session import Session, TooSlow
from adaboost_verify.errors import CannotRun


@dataclass(frozen=True)
class Result:
    trial: Trial
    judgement: Judgement
    # Of the fit that decided the judgement: with a variation at fault, the varied one.
    outcome: Outcome


class Runner:
    """Remembers its latest outcomes, so that probes and variations of one case share a fit."""

    def __init__(self, session: Session, declared: Conventions) -> None:
        self.session = session
        self.declared = self.conventions = declared
        self.probes: list[Case] = []
        self._outcomes: dict[bytes, Outcome] = {}
        self._last: tuple[Case, Judgement] | None = None

    def probe(self, case: Case) -> Run | None:
        """Fit a case for inference. If it crashes, it is judged once the conventions are known."""
        try:
            outcome = self._outcomes[encode(case)] = self.session.fit(case)
        except TooSlow:
            return None
        self.probes.append(case)
        return outcome if isinstance(outcome, Run) and malformed(case, outcome) is None else None

    def has_crashed(self, probe: Case) -> bool:
        return isinstance(self._outcomes[encode(probe)], Crashed)

    def check_can_run(self, trial: Trial) -> None:
        """A saved trial may ask for something that this target does not offer."""
        case, able = trial.case, self.session.hello.capabilities
        variation = VARIATIONS.get(trial.variation or "")
        lacks = {
            "sample weights": case.sample_weights is not None and not able.sample_weights,
            "a scripted weak learner": case.script is not None and not able.scripted_rules,
            f"a learning rate of {case.learning_rate:g}": case.learning_rate
            != (self.declared.learning_rate or 1)
            and (not able.learning_rate or self.declared.learning_rate is not None),
            f"{trial.variation}": trial.variation and not (variation and variation.applies(able)),
        }
        for need, is_lacking in lacks.items():
            if is_lacking:
                raise CannotRun(f"The saved case needs {need}, which this target does not take.")

    def run(self, trial: Trial) -> Result:
        case, is_repeat = trial.case, self._last is not None and self._last[0] is trial.case
        key = encode(case)
        outcome = self._outcomes.get(key) or self.session.fit(case)
        if trial.variation is not None:
            self._outcomes[key] = outcome
        plain = self._last[1] if self._last and is_repeat else self._judge(case, outcome)
        self._last = case, plain
        if trial.variation is None or plain.status == "fail" or not isinstance(outcome, Run):
            return Result(Trial(trial.family, case), plain, outcome)
        result = self._run_variation(trial, trial.variation, outcome, plain)
        # The case itself has been counted already.
        clause = VARIATIONS[trial.variation].clause
        held = {
            name: ratio
            for name, ratio in result.judgement.held.items()
            if name == clause or not is_repeat
        }
        return replace(result, judgement=replace(result.judgement, held=held))

    def _run_variation(
        self, trial: Trial, variation: str, outcome: Run, plain: Judgement
    ) -> Result:
        *earlier, varied_case = VARIATIONS[variation].fits(trial.case)
        if not all(isinstance(self.session.fit(case), Run) for case in earlier):
            return Result(Trial(trial.family, trial.case), plain, outcome)
        varied_outcome = self.session.fit(varied_case)
        varied = self._judge(varied_case, varied_outcome)
        deviation: Comparison | None = (
            varied.violations[0].comparison if varied.violations else None
        )
        if deviation is None and "training.error-bound" not in varied.held:
            # Nothing of substance was decided about it.
            return Result(Trial(trial.family, trial.case), plain, outcome)
        twin = Twin(variation, deviation, harmless=varied.status == "warn")
        judgement = self._judge(trial.case, outcome, twin)
        return Result(trial, judgement, varied_outcome)

    def _judge(self, case: Case, outcome: Outcome, twin: Twin | None = None) -> Judgement:
        return judge_outcome(case, outcome, self.conventions, self.declared, twin)
