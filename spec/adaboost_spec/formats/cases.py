"""A case: everything that one fit is given."""

from typing import Literal

import msgspec
import numpy as np

from adaboost_spec.formats.arrays import Matrix, Vector

Coding = Literal["-1/+1", "0/1", "1/2", "strings"]
Dtype = Literal["float64", "float32", "int64", "int8", "uint8"]

# A run of more rounds than this is a long one.
LONG_RUN = 100
# From this learning rate on, a step no longer lowers the loss.
LARGE_RATE = 2

# The negative class, then the positive one. They are also in sorted order.
CLASSES: dict[Coding, tuple[int, int] | tuple[str, str]] = {
    "-1/+1": (-1, 1),
    "0/1": (0, 1),
    "1/2": (1, 2),
    "strings": ("no", "yes"),
}


class Case(msgspec.Struct, frozen=True, eq=False, tag="fit"):
    """Fit on `features` and `labels` (±1), then report on those rows followed by the `probes`.

    With a `script`, the weak learner is replaced: its call number k returns the rule whose output
    on point i is `script[k][i]`, and the only feature of point i is i. Past the end of the script
    the last rule is returned again.

    With `pause_after`, the fit ends after that many rounds, and a second one on the same object
    continues it until there are `rounds` in all.
    """

    features: Matrix
    labels: Vector
    rounds: int
    probes: Matrix
    sample_weights: Vector | None = None
    learning_rate: float = 1.0
    script: Matrix | None = None
    coding: Coding | None = None
    dtype: Dtype = "float64"
    refit: bool = False
    seed: int = 0
    # Left out of the message unless it is set, so only a program that asks for it ever sees it.
    pause_after: int | msgspec.UnsetType = msgspec.UNSET

    @property
    def rows(self) -> int:
        return len(self.labels)

    @property
    def points(self) -> np.ndarray:
        """The training rows, then the probes: the places where a run reports its outputs."""
        return np.vstack([self.features, self.probes.reshape(-1, self.features.shape[1])])

    @property
    def given_weights(self) -> np.ndarray:
        """The sample weights as they stand, or ones if there are none."""
        return np.ones(self.rows) if self.sample_weights is None else self.sample_weights

    @property
    def initial_weights(self) -> np.ndarray:
        return normalised(self.sample_weights, self.rows)


def with_rows(case: Case, rows: np.ndarray) -> Case:
    """The case on these training rows, in this order."""
    weights = None if case.sample_weights is None else case.sample_weights[rows]
    chosen = msgspec.structs.replace(
        case, features=case.features[rows], labels=case.labels[rows], sample_weights=weights
    )
    if case.script is None:
        return chosen
    probes = np.arange(case.rows, case.script.shape[1])
    return with_script(chosen, case.script[:, np.append(rows, probes)])


def with_script(case: Case, script: np.ndarray) -> Case:
    """The case with scripted rules. Columns past the training rows are probes."""
    points = np.arange(script.shape[1], dtype=float)[:, None]
    return msgspec.structs.replace(
        case, features=points[: case.rows], probes=points[case.rows :], script=script
    )


def normalised(weights: np.ndarray | None, rows: int) -> np.ndarray:
    """Weights that sum to 1; equal ones if none are given."""
    if weights is None:
        return np.full(rows, 1 / rows)
    scaled: np.ndarray = weights / weights.max()
    return np.asarray(scaled / scaled.sum())


def coded(labels: np.ndarray, coding: Coding) -> np.ndarray:
    """Labels of ±1, written in another coding."""
    negative, positive = CLASSES[coding]
    return np.where(labels > 0, positive, negative)


def signs(labels: np.ndarray, coding: Coding) -> np.ndarray:
    """Coded labels as ±1, with NaN for anything that is neither class."""
    negative, positive = CLASSES[coding]
    return np.where(labels == positive, 1.0, np.where(labels == negative, -1.0, np.nan))
