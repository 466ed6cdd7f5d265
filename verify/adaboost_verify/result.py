"""What came of one trial."""

from dataclasses import dataclass

from adaboost_spec.formats.runs import Outcome
from adaboost_spec.formats.trials import Trial
from adaboost_spec.judge.applying import Judgement


@dataclass(frozen=True)
class Result:
    trial: Trial
    judgement: Judgement
    # Of the fit that decided the judgement: with a variation at fault, the varied one.
    outcome: Outcome
    # Whether what is wrong with it needs an edge case to show.
    is_edge_case: bool = False
