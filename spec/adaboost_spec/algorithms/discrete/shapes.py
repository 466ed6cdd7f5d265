"""Whether a run has the form that the clauses need."""

import numpy as np

from adaboost_spec.algorithms.discrete.requirements import direction, model, step, update
from adaboost_spec.core.clause import Clause
from adaboost_spec.core.comparisons import holds
from adaboost_spec.core.quantities import Quantity
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.runs import Run
from adaboost_spec.judge.rulebook import Violation


def malformed(case: Case, run: Run) -> Violation | None:
    """The first part of the run that has the wrong form, with the clause that it belongs to."""
    points = len(case.points)
    # Rules may be shown on the training rows alone.
    width = case.rows if run.rules is not None and run.rules.shape[1:] == (case.rows,) else points
    stored = None if run.rules is None else len(run.rules)
    shapes: list[tuple[Clause, str, tuple[int | None, ...]]] = [
        (model.prediction, "predictions", (points,)),
        (model.score, "scores", (points,)),
        (model.probability, "probabilities", (points, 2)),
        (model.score, "rules", (None, width)),
        (model.score, "coefficients", (stored,)),
        (step.reported_error, "errors", (None,)),
        (step.normaliser, "normalisers", (None,)),
        (direction.stagewise, "staged_scores", (None, points)),
        (direction.stagewise, "staged_predictions", (None, points)),
        (update.distribution, "weights", (None, case.rows)),
    ]
    for clause, name, shape in shapes:
        part = getattr(run, name)
        if part is not None and not _has_shape(part, shape):
            wanted = " × ".join("any" if size is None else str(size) for size in shape)
            found = " × ".join(map(str, part.shape))
            fault = holds(Quantity.SHAPE, False, found, wanted)
            return Violation(clause, fault.qualified(f"of the {name}"))
    return _stray_rule_output(run.rules)


def _has_shape(part: np.ndarray, shape: tuple[int | None, ...]) -> bool:
    if len(part) == 0:
        return not shape[0]
    sizes = zip(part.shape, shape, strict=False)
    return part.ndim == len(shape) and all(wanted in (None, size) for size, wanted in sizes)


def _stray_rule_output(rules: np.ndarray | None) -> Violation | None:
    if rules is None or (np.abs(rules) == 1).all():
        return None
    index, point = np.argwhere(np.abs(rules) != 1)[0].tolist()
    stray = holds(Quantity.RULE_OUTPUT, False, float(rules[index, point]), "−1 or +1")
    return Violation(model.score, stray.at(index + 1, point))
