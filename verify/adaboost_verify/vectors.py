"""Test vectors: cases on which every correct AdaBoost of stumps agrees, with their answers."""

import math
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from adaboost_oracles.rules import outputs_of, stumps
from adaboost_oracles.runs import Round, boost, error_of
from adaboost_spec.algorithms.discrete.rulebook import RULEBOOK
from adaboost_spec.formats.arrays import Matrix, Vector
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.conventions import Conventions, Precision
from adaboost_spec.formats.runs import Run
from adaboost_spec.judge.outcomes import judge_outcome
from adaboost_spec.strategies import datasets
from adaboost_verify.errors import CannotRun
from adaboost_verify.files import write_whole
from adaboost_verify.stored import read_stored, stored_text

VECTOR_VERSION = 1


class Answers(msgspec.Struct, frozen=True, eq=False):
    """Worked out to 50 digits, then rounded once to float64.

    For each round: its rule's outputs on the training rows and then the probes, its error ε, and
    its coefficient να. For each of those points: the score F and the label.
    """

    rules: Matrix
    errors: Vector
    coefficients: Vector
    scores: Vector
    predictions: Vector


class Tolerances(msgspec.Struct, frozen=True, eq=False):
    """The largest absolute difference that rounding explains: in each round, and in any score."""

    errors: Vector
    coefficients: Vector
    scores: float


class VectorFile(msgspec.Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """One case and its answers. A precision too low to decide the case has no tolerances."""

    version: int
    description: str
    case: Case
    expected: Answers
    float64: Tolerances | None
    float32: Tolerances | None


def write_vectors(folder: Path) -> int:
    """Write one file for each vector, and count them. Only earlier vectors are written over."""
    cases = {folder / f"{name}.json": (text, case) for name, text, case in _cases()}
    for path in filter(Path.exists, cases):
        try:
            read_stored(path, VectorFile, VECTOR_VERSION, "vector")
        except CannotRun:
            raise CannotRun(f"{path} is not a vector, and would be lost. Move it.") from None
    for path, (description, case) in cases.items():
        write_whole(path, stored_text(_vector(description, case)))
    return len(cases)


def _cases() -> Iterator[tuple[str, str, Case]]:
    weighted = _noisy(4, 6, 8, weighted=True)
    slowed = replace(_noisy(5, 6, 8), learning_rate=0.5)
    yield "one-round", "The first error and coefficient.", _noisy(0, 3, 1)
    yield "two-rounds", "The first update of the weights.", _noisy(1, 3, 2)
    yield "eight-rounds", "Rules that come back.", _noisy(2, 6, 8)
    yield "forty-rounds", "A longer run.", _noisy(3, 12, 40)
    yield "sample-weights", "Sample weights that do not sum to 1.", weighted
    yield "learning-rate", "A rate that scales both the coefficient and the update.", slowed
    yield "small-edge", "An error just below 1/2.", datasets.small_edge(2.0**-7, 1)
    yield "small-error", "A first error near 1e-4.", datasets.tiny_error(2.0**-11, 3)
    yield "tiny-error", "A first error near 1e-9.", datasets.tiny_error(2.0**-28, 3)


def _noisy(seed: int, columns: int, rounds: int, weighted: bool = False) -> Case:
    """One point has both labels, since correct code may stop once it gets every row right."""
    random = np.random.default_rng(seed)
    distinct = datasets.noisy_columns(random, 2 * columns + 6, columns)
    distinct[0] = -distinct[1]
    agreements = np.repeat(distinct, random.integers(1, 4, len(distinct)), axis=0)
    weights = random.integers(1, 20, len(agreements)) / 4 if weighted else None
    return datasets.mirrored(agreements, rounds, weights)


def _vector(description: str, case: Case) -> VectorFile:
    # Every value is ±1, so that no placement of a threshold can matter.
    case = datasets.on_values(case, -1, 1)
    rounds = boost(
        case.features,
        case.labels,
        case.rounds,
        sample_weight=case.sample_weights,
        learning_rate=case.learning_rate,
    ).rounds
    rules = np.array([outputs_of(each.rule, case.points) for each in rounds])
    scores = np.array([each.coefficient for each in rounds]) @ rules.astype(object)
    answers = Answers(
        rules=rules,
        errors=np.array([each.error for each in rounds], float),
        coefficients=np.array([each.coefficient for each in rounds], float),
        scores=np.array(scores, float),
        predictions=np.sign(scores).astype(int),
    )
    leads = np.array([_lead(case, each) for each in rounds])
    tolerances = (_tolerances(case, answers, leads, each) for each in ("float64", "float32"))
    return VectorFile(VECTOR_VERSION, description, case, answers, *tolerances)


def _lead(case: Case, chosen: Round) -> float:
    """How much larger the error of the next best stump is."""
    labels = tuple(case.labels)
    outputs = (stump(case.features) for stump in stumps(case.features))
    best, runner_up, *_ = sorted(error_of(each, labels, chosen.weights) for each in outputs)
    return float(runner_up - best)


def _tolerances(
    case: Case, answers: Answers, leads: np.ndarray, precision: Precision
) -> Tolerances | None:
    """The bounds that `check` would apply to the exact run, if they settle each rule and label."""
    conventions = Conventions(precision=precision, coefficient_scale=1)
    run = Run(rules=answers.rules.astype(float), coefficients=answers.coefficients)
    replay = judge_outcome(RULEBOOK, case, run, conventions, conventions).replay
    if replay is None or len(replay.rounds) < case.rounds:
        return None
    errors = np.array([step.error.bound for step in replay.rounds])
    coefficients = np.array([step.bound for step in replay.rounds])
    scores = math.fsum(coefficients) + replay.score_bound
    is_settled = (leads > 2 * errors).all() and (np.abs(answers.scores) > scores).all()
    return Tolerances(errors, coefficients, scores) if is_settled else None
