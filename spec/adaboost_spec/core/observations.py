"""What a stage gave in one round, beside what the run's own inputs to that stage call for."""

from dataclasses import dataclass, field

import numpy as np

from adaboost_spec.core.evidence import Stage


@dataclass(frozen=True)
class Observation:
    stage: Stage
    # Such as "the error". Observations of one noun are described together.
    noun: str
    seen: float | np.ndarray
    due: float | np.ndarray
    # False if `seen`, or an input of the stage, was worked out on trust in the other stages.
    is_direct: bool = True
    # What would be due with a lag, or from a subset of the rows, by words that follow "if".
    variants: dict[str, float | np.ndarray] = field(default_factory=dict)
