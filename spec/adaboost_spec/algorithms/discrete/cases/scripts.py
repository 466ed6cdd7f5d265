"""Cases with a scripted weak learner, which can force any error in any round."""

from typing import Literal

import numpy as np

from adaboost_spec.algorithms.discrete.cases.simulation import close_calls, first_position
from adaboost_spec.core.errors import Regime
from adaboost_spec.core.positions import Position
from adaboost_spec.formats.cases import Case, with_script

# What a round's rule is to be. "lightest" is wrong on the lightest row alone, "only lightest" is
# right on it alone, and "again" repeats the rule before, whose error the update has made ½.
Move = Literal[
    "good", "bad", "perfect", "inverted", "half", "again", "lightest", "only lightest", "cycle"
]


def scripted(
    seed: int, rows: int, moves: list[Move], weights: object = None, learning_rate: float = 1.0
) -> Case:
    random = np.random.default_rng(seed)
    labels = random.permutation(np.resize([1.0, -1.0, -1.0], rows))
    sample_weights = None if weights is None else np.array(weights, dtype=float)
    empty = np.empty((0, 1))
    case = Case(empty, labels, len(moves), empty, sample_weights, learning_rate)
    position = first_position(case)
    script: list[np.ndarray] = []
    steps = np.zeros(len(moves))
    for index, move in enumerate(moves):
        mistakes = script[-1] if move == "again" and script else _mistakes(move, position, random)
        script.append(mistakes)
        error = position.measure(mistakes)
        if error.regime in (Regime.ORDINARY, Regime.TINY) and error.step < 350:
            steps[index] = error.step
            position = position.after(mistakes, error, error.step)
    outputs = np.hstack([np.where(script, -labels, labels), _probes(steps, random)])
    return with_script(case, outputs)


def forgetting(rounds: int, recalls: list[int], learning_rate: float = 1.0) -> Case:
    """Five rows take turns to be wrong, and a sixth, always right, is wrong in the `recalls`.

    Each round halves the sixth row's weight. It also multiplies the total of unnormalised weights
    by about 2, ¼ or 1/30, depending on the form of the update, so all leave float64 by round 1100.
    """
    moves: list[Move] = [
        "lightest" if number in recalls else "cycle" for number in range(1, rounds + 1)
    ]
    return scripted(0, 6, moves, learning_rate=learning_rate)


def _mistakes(move: Move, position: Position, random: np.random.Generator) -> np.ndarray:
    rows = np.arange(len(position.logs))
    lightest = rows == np.where(position.counted, position.logs, np.inf).argmin()
    match move:
        case "perfect":
            return ~position.counted
        case "inverted":
            return position.counted
        case "half":
            return np.asarray(rows % 2 == 0)
        case "lightest":
            return np.asarray(lightest)
        case "only lightest":
            return np.asarray(~lightest)
        case "cycle":
            return np.asarray(rows == position.logs[:-1].argmin())
        case "bad":
            return ~_with_an_edge(position, random)
        case _:
            return _with_an_edge(position, random)


def _with_an_edge(position: Position, random: np.random.Generator) -> np.ndarray:
    """Mistakes that weigh under 0.45, and more than nothing where the weights allow it."""
    order = random.permutation(len(position.logs))
    order = order[position.weights[order] < 0.45]
    count = np.searchsorted(np.cumsum(position.weights[order]), random.uniform(0.15, 0.45))
    mistakes = np.zeros(len(position.logs), dtype=bool)
    mistakes[order[: max(1, int(count))]] = True
    return mistakes


def _probes(steps: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Close calls, and in a short run points from whose scores each step can be solved."""
    rounds = len(steps)
    if rounds > 32:
        return np.asarray(random.choice([-1.0, 1.0], (rounds, 4)))
    one_against_all = np.hstack([np.ones((rounds, 1)), 1 - 2 * np.eye(rounds)])
    return np.hstack([one_against_all, close_calls(steps, random).T])
