"""Common ways to get one step of a round wrong. Those with an unknown size are in fitted.py."""

import math
from collections.abc import Callable

import numpy as np

from adaboost_spec.formats.cases import Case
from adaboost_verify.diagnosis.simulation import TIE, State, Suspect

_FORMULA = "It should be ½ ln((1 − ε)/ε)."
_UPDATE = "Each weight should be multiplied by exp(−αyh)."
_SUM = "and ε is taken to be the plain sum over the mistakes. Divide the weights by their sum."


def _balanced(case: Case) -> np.ndarray:
    weights, is_positive = case.initial_weights, case.labels > 0
    totals = np.where(is_positive, weights[is_positive].sum(), weights[~is_positive].sum())
    return np.asarray(weights / totals)


def _starting(name: str, text: str, start: Callable[[Case], np.ndarray]) -> Suspect:
    return Suspect(f"start.{name}", text, start=start)


def _first_weights(name: str, text: str, start: Callable[[Case], np.ndarray]) -> Suspect:
    return Suspect(f"start.{name}", f"{text}, {_SUM}", start=start, normalises_start=False)


_START = [
    _starting("ignored", "The sample weights are ignored.", lambda case: np.ones(case.rows)),
    _starting(
        "squared", "The sample weights are applied twice.", lambda case: case.given_weights**2
    ),
    _starting("balanced", "Each class starts with half of the weight.", _balanced),
    _starting(
        "rounded", "The sample weights are rounded up.", lambda case: np.ceil(case.given_weights)
    ),
    _starting(
        "rounded",
        "The sample weights are cut down to integers.",
        lambda case: case.given_weights // 1,
    ),
    _starting(
        "zero",
        "A sample weight of 0 is replaced by 1.",
        lambda case: np.where(case.given_weights == 0, 1, case.given_weights),
    ),
    _starting(
        "reordered",
        "The rows are sorted by class, and the sample weights are left where they were.",
        lambda case: case.given_weights[case.labels.argsort(kind="stable").argsort()],
    ),
    _first_weights(
        "unnormalised", "The weights start at 1, not 1/n", lambda case: case.given_weights
    ),
    _first_weights(
        "unnormalised",
        "The sample weights are used as given",
        lambda case: case.initial_weights if case.sample_weights is None else case.sample_weights,
    ),
    _first_weights(
        "unnormalised",
        "The weights start at 1/(n + 1)",
        lambda case: case.initial_weights * case.rows / (case.rows + 1),
    ),
]


def _offering(name: str, what: str, offer: Callable[[State], np.ndarray]) -> Suspect:
    return Suspect(f"learner.{name}", f"The weak learner is fitted to {what}.", offer=offer)


def _searching(name: str, text: str, search: Callable[[np.ndarray, np.ndarray], object]) -> Suspect:
    return Suspect(f"learner.{name}", f"The search for a stump {text}.", search=search)


def _columns(kept: slice) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    return lambda rising, falling: np.vstack([rising[kept], falling[kept]])


def _trimmed(state: State) -> np.ndarray:
    ascending = np.sort(state.weights)
    least_kept = ascending[ascending.cumsum().searchsorted(0.05)]
    return np.where(state.weights < least_kept * (1 - TIE), 0, state.weights)


_LEARNER = [
    Suspect(
        "learner.blind",
        "Round 2 returns the rule of round 1, so the weak learner does not use the new weights. "
        "Does it count mistakes where it should weigh them?",
        offer=lambda state: np.sign(state.weights) if state.case.script is None else state.weights,
    ),
    _offering("blind", "equal weights in every round", lambda state: np.ones(state.case.rows)),
    _offering("blind", "the weights from before the update", lambda state: state.earlier_weights),
    _offering("trimmed", "only the heaviest rows, with 95% of the weight", _trimmed),
    _offering("power", "the square roots of the weights", lambda state: np.sqrt(state.weights)),
    _offering("power", "the squares of the weights", lambda state: state.weights**2),
    _searching("one-sided", "never tries +1 below the threshold", lambda rising, _: rising),
    _searching("one-sided", "never tries +1 above the threshold", lambda _, falling: falling),
    _searching("features", "leaves out the last feature", _columns(slice(-1))),
    _searching("features", "leaves out the first feature", _columns(slice(1, None))),
    _searching("features", "always ends on the last feature", _columns(slice(-1, None))),
    _searching("features", "only tries the first feature", _columns(slice(1))),
]


def _erring(name: str, text: str, error: Callable[[State], float]) -> Suspect:
    return Suspect(f"error.{name}", f"{text} ε should be the weight of the mistakes.", error=error)


def _smoothed(prior: float) -> Callable[[State], float]:
    return lambda state: (state.case.rows * state.wrong + prior) / (state.case.rows + 2 * prior)


def _wrong_among(rows: slice) -> Callable[[State], float]:
    return lambda state: float(state.weights[rows] @ state.mistakes[rows])


_ERROR = [
    _erring(
        "unweighted", "Mistakes are counted, not weighed.", lambda state: state.mistakes.mean()
    ),
    _erring(
        "mean",
        "The error is divided by the number of rows.",
        lambda state: state.wrong / state.case.rows,
    ),
    _erring(
        "scaled", "The error is doubled: |y − h| is 2 on a mistake.", lambda state: 2 * state.wrong
    ),
    _erring(
        "odds", "The error is divided by 1 − ε.", lambda state: state.wrong / (1 - state.wrong)
    ),
    _erring("rows", "A mistake on the last row is never counted.", _wrong_among(slice(-1))),
    _erring("rows", "A mistake on the first row is never counted.", _wrong_among(slice(1, None))),
    _erring("smoothed", "Half a row is added to each side.", _smoothed(0.5)),
    _erring("smoothed", "A row is added to each side.", _smoothed(1)),
    Suspect(
        "error.reported",
        "It boosts rightly, but reports 1 − ε.",
        reported=lambda state: 1 - state.error,
    ),
    Suspect(
        "error.reported",
        "It boosts rightly, but reports the unweighted share of mistakes.",
        reported=lambda state: state.mistakes.mean(),
    ),
]


def _formula(spelled: str, step: Callable[[float], float]) -> Suspect:
    text = f"The coefficient is {spelled}. {_FORMULA}"
    return Suspect("step.formula", text, step=lambda state: state.rate * step(state.error))


def _rate(text: str, step: Callable[[State], float]) -> Suspect:
    return Suspect("step.rate", f"The learning rate {text}. The step should be ν·α.", step=step)


def _arc_gv(least_allowed: float) -> Suspect:
    def step(state: State) -> float:
        least = state.margins[state.weights > 0].min() / (sum(state.steps) or 1)
        return state.rate * (state.best_step - float(np.arctanh(max(least_allowed, least))))

    text = "This is arc-gv, not AdaBoost: atanh of the least margin is taken off each step."
    return Suspect("algorithm.arc-gv", text, step=step)


_STEP = [
    _formula("½ (1 − ε)/ε, with no logarithm", lambda error: (1 - error) / error / 2),
    _formula("(1 − ε)/ε, with no logarithm", lambda error: (1 - error) / error),
    _formula("½ ln(1/ε)", lambda error: -math.log(error) / 2),
    _formula(
        "½ ln(1 − ε)/ε, with a misplaced bracket", lambda error: math.log1p(-error) / error / 2
    ),
    _formula("ln(½ (1 − ε)/ε), with the ½ inside", lambda error: math.log((1 - error) / error / 2)),
    _formula("½ ln((1 + ε)/(1 − ε)), which is meant for the edge", math.atanh),
    Suspect(
        "step.edge",
        f"The coefficient is 1 − 2ε, as in gradient boosting on an even split. {_FORMULA}",
        step=lambda state: state.rate * (1 - 2 * state.error),
    ),
    _formula("½ − ε", lambda error: 0.5 - error),
    _formula("1 − ε", lambda error: 1 - error),
    _rate("is ignored", lambda state: state.best_step),
    _rate("is applied twice", lambda state: state.rate**2 * state.best_step),
    _rate("is inside the logarithm", lambda state: state.best_step + math.log(state.rate) / 2),
    _rate("is limited to 1", lambda state: min(state.rate, 1) * state.best_step),
    _rate(
        "is left out of round 1", lambda state: (state.rate if state.steps else 1) * state.best_step
    ),
    Suspect(
        "step.rate",
        "The learning rate is in the update, but not in the vote. It belongs in both.",
        step=lambda state: state.best_step,
        update=lambda state: state.tilted(state.rate * state.step),
    ),
    _arc_gv(0.0),
    _arc_gv(-1 + 1e-12),
]


def _updating(name: str, text: str, update: Callable[[State], np.ndarray]) -> Suspect:
    return Suspect(f"update.{name}", text, update=update)


def _exponent(spelled: str, step: Callable[[State], float]) -> Suspect:
    text = f"The update uses {spelled} in place of α. {_UPDATE}"
    return _updating("exponent", text, lambda state: state.tilted(step(state)))


def _multiplying(spelled: str, factors: Callable[[State], np.ndarray]) -> Suspect:
    text = f"The update multiplies by {spelled}. {_UPDATE}"
    return _updating("formula", text, lambda state: state.weights * factors(state))


def _unnormalised(text: str, update: Callable[[State], np.ndarray]) -> Suspect:
    return Suspect("update.unnormalised", f"{text}, {_SUM}", update=update, normalises_update=False)


def _divided_by(size: Callable[[np.ndarray], float]) -> Callable[[State], np.ndarray]:
    return lambda state: state.tilted(state.step) / size(state.tilted(state.step))


def _skipping(row: int) -> Callable[[State], np.ndarray]:
    def update(state: State) -> np.ndarray:
        weights = state.tilted(state.step)
        weights[row] = state.weights[row]
        return weights

    return update


def adjusted(adjust: Callable[[np.ndarray], np.ndarray]) -> Callable[[State], np.ndarray]:
    """The right update, and then a change to the normalised weights."""
    return lambda state: adjust(_divided_by(np.sum)(state))


def scaled_update(text: str, factor: float) -> Suspect:
    return _updating("scaled", text, lambda state: state.tilted(factor * state.step))


_UPDATES = [
    _updating(
        "missing",
        "The weights never change: is the update thrown away?",
        lambda state: state.weights,
    ),
    scaled_update(f"The update has the wrong sign, so mistakes lose weight. {_UPDATE}", -1),
    scaled_update(
        "It reweights with twice the coefficient. Either vote and update with ½ ln((1 − ε)/ε), or "
        "drop the ½ and multiply only the mistakes.",
        2,
    ),
    scaled_update(
        "It reweights with half the coefficient: are only the mistakes multiplied by e^α? The "
        "other rows need e^−α.",
        0.5,
    ),
    scaled_update(
        "It reweights with ln 2 times the coefficient: a power of 2, not of e?", math.log(2)
    ),
    _exponent("1", lambda _: 1),
    _exponent("the error ε", lambda state: state.error),
    _exponent("α²", lambda state: state.step**2),
    _exponent("|α|", lambda state: abs(state.step)),
    _exponent("the α of the round before", lambda state: (state.steps or [state.step])[-1]),
    _updating(
        "rate",
        "The learning rate is in the vote, but not in the update. It belongs in both.",
        lambda state: state.tilted(state.step / state.rate),
    ),
    _multiplying(
        "exp(−αh), without the label",
        lambda state: np.exp(-state.step * state.agreement * state.case.labels),
    ),
    _multiplying(
        "exp(−αy), without the rule", lambda state: np.exp(-state.step * state.case.labels)
    ),
    _multiplying("1 − αyh", lambda state: 1 - state.step * state.agreement),
    _multiplying(
        "exp(−yF), which counts earlier rounds again", lambda state: np.exp(-state.new_margins)
    ),
    _multiplying(
        "e^α where the whole vote is wrong, not the new rule",
        lambda state: np.exp(-state.step * np.sign(state.new_margins.round(9))),
    ),
    _updating(
        "forgets",
        "Each update starts again from the first weights, so earlier rounds are forgotten.",
        lambda state: state.case.initial_weights * np.exp(-state.step * state.agreement),
    ),
    _updating(
        "sample-weights",
        "The sample weights are lost after round 1. The weights should be w₀·exp(−yF).",
        lambda state: np.exp(-state.new_margins),
    ),
    _updating(
        "sample-weights",
        "The sample weights are multiplied in again in every round.",
        lambda state: state.tilted(state.step) * state.case.initial_weights,
    ),
    _updating(
        "formula",
        "The weights are 1/(1 + exp(yF)), those of the logistic loss. They should be exp(−yF).",
        lambda state: state.case.initial_weights / (1 + np.exp(state.new_margins)),
    ),
    _updating("rows", "The update leaves out the last row.", _skipping(-1)),
    _updating("rows", "The update leaves out the first row.", _skipping(0)),
    _updating(
        "formula",
        "The weights go through a softmax. Divide them by their sum.",
        adjusted(lambda weights: np.exp(weights) * (weights > 0)),
    ),
    _updating(
        "rounded",
        "The weights are held in half precision.",
        adjusted(lambda weights: weights.astype(np.float16).astype(float)),
    ),
    _unnormalised("The weights are never normalised", lambda state: state.tilted(state.step)),
    _unnormalised(
        "The mistakes are raised but never normalised",
        lambda state: state.weights * np.exp(2 * state.step * state.mistakes),
    ),
    _unnormalised(
        "The weights are divided by their length", _divided_by(lambda each: math.hypot(*each))
    ),
    _unnormalised("The weights are divided by the largest", _divided_by(np.max)),
    _unnormalised(
        "The weights are divided by their sum from before the update",
        lambda state: state.tilted(state.step) / state.weights.sum(),
    ),
]


def scaled_step(factor: float, hint: str) -> Suspect:
    text = f"Every coefficient is {factor:.{digits_of(factor)}g} times the expected one{hint}"
    return Suspect("step.scaled", text, step=lambda state: factor * state.rate * state.best_step)


def digits_of(factor: float) -> int:
    """Enough to tell a factor from 1."""
    return max(5, 2 - math.floor(math.log10(abs(factor - 1) or 1)))


_SCALED_STEPS = [
    scaled_step(1 / math.log(2), ": a base-2 logarithm?"),
    scaled_step(2 / math.log(2), ": a base-2 logarithm, and no ½?"),
    scaled_step(1 / math.log(10), ": a base-10 logarithm?"),
    scaled_step(2 / math.log(10), ": a base-10 logarithm, and no ½?"),
    scaled_step(0.5, ": is the logarithm halved twice?"),
    scaled_step(-1, ": are the odds upside down, as ε/(1 − ε)?"),
]

SUSPECTS = _START + _LEARNER + _ERROR + _STEP + _SCALED_STEPS + _UPDATES
