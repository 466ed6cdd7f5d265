"""Suspects with an unknown size, which is solved for on a wrong step and then tried on the rest."""

from collections.abc import Iterator

import numpy as np

from adaboost_spec.core.errors import Regime, exp
from adaboost_spec.judge.rounds import Round
from adaboost_verify.diagnosis.evidence import failing_step, implied_error
from adaboost_verify.diagnosis.simulation import Suspect
from adaboost_verify.diagnosis.suspects import adjusted, digits_of, scaled_step, scaled_update
from adaboost_verify.result import Result

PLACES = range(1, 9)


def fitted_suspects(failures: list[Result]) -> Iterator[Suspect]:
    yield from _rounding()
    for failure in failures:
        step, rate = failing_step(failure.judgement), failure.trial.case.learning_rate
        if step is None or step.error.regime not in (Regime.ORDINARY, Regime.TINY):
            continue
        if step.term.shown and 0 < abs(step.taken / rate) < 300 and step.error.value > 0:
            yield from _of_step(step, rate)
            yield from _of_error(step.error.value, implied_error(step, rate))
        yield from _of_update(step)


def _rounding() -> Iterator[Suspect]:
    def to(places: int) -> list[Suspect]:
        text = f"is rounded to {places} decimal place{'s' * (places > 1)} before it is used."
        return [
            Suspect(
                "error.rounded", f"The error {text}", error=lambda state: round(state.wrong, places)
            ),
            Suspect(
                "step.rounded",
                f"The coefficient {text}",
                step=lambda state: state.rate * round(state.best_step, places),
            ),
            Suspect(
                "update.rounded",
                f"Each weight {text}",
                update=adjusted(lambda weights: weights.round(places)),
            ),
        ]

    return (suspect for places in PLACES for suspect in to(places))


def _of_step(step: Round, rate: float) -> Iterator[Suspect]:
    factor, size = step.taken / step.error.step, step.taken / rate
    offset = size - step.error.log_odds / 2
    padding = _tidy(step.error.complement * exp(-2 * size) - step.error.value)
    both = _tidy((step.error.complement - exp(2 * size) * step.error.value) / np.expm1(2 * size))
    hint = ": a learning rate that was not asked for? If it is meant, declare learning_rate."
    yield scaled_step(factor, hint if 0 < factor < 0.999 else ".")
    yield Suspect(
        "step.constant",
        f"Every coefficient is {size:.6g}, whatever the error. If the rules carry their own sizes, "
        "this is real or gradient boosting.",
        step=lambda state: state.rate * size,
    )
    yield Suspect(
        "step.capped",
        f"The coefficient is limited to {size:.6g}.",
        step=lambda state: state.rate * min(state.best_step, size),
    )
    yield Suspect(
        "step.offset",
        f"Every coefficient is off by {offset:.5g}. With two classes, SAMME's ln(K − 1) is 0.",
        step=lambda state: state.rate * (state.best_step + offset),
    )
    yield Suspect(
        "step.padded",
        f"The coefficient is ½ ln((1 − ε)/(ε + {padding:g})). Treat ε = 0 as a case of its own.",
        step=lambda state: state.rate * np.log((1 - state.error) / (state.error + padding)) / 2,
    )
    yield Suspect(
        "step.padded",
        f"{both:g} is added to both ε and 1 − ε. Treat ε = 0 as a case of its own.",
        step=lambda state: state.rate * np.log((1 - state.error + both) / (state.error + both)) / 2,
    )


def _of_error(error: float, implied: float) -> Iterator[Suspect]:
    factor, padding, least = implied / error, _tidy(implied - error), _tidy(implied)
    hint = ": is a constant added to the total weight?" if 0.999 < factor < 1 else "."
    yield Suspect(
        "error.scaled",
        f"Every error is {factor:.{digits_of(factor)}g} times the true one{hint}",
        error=lambda state: factor * state.wrong,
    )
    yield Suspect(
        "step.padded",
        f"{padding:g} is added to every error.",
        error=lambda state: state.wrong + padding,
    )
    yield Suspect(
        "step.capped",
        f"An error below {least:g} is raised to that, which caps the coefficient.",
        error=lambda state: max(state.wrong, least),
    )


def _of_update(step: Round) -> Iterator[Suspect]:
    old, new, mistakes = step.term.weights, step.term.next_weights, step.losses
    if old is None or new is None or mistakes is None or step.after is None:
        return
    gains = new[mistakes].sum() / old[mistakes].sum(), new[~mistakes].sum() / old[~mistakes].sum()
    used = float(np.log(gains[0] / gains[1])) / 2
    factor = used / step.taken if step.taken else np.nan
    if np.isfinite(factor):
        yield scaled_update(
            f"It reweights with {factor:.{digits_of(factor)}g} times the coefficient.", factor
        )
        yield Suspect(
            "update.clipped",
            f"The exponent of the update is limited to ±{used:.3g}.",
            update=lambda state: state.tilted(np.clip(state.step, -used, used)),
        )
    yield from _of_limits(new, step.after.shares)


def _of_limits(seen: np.ndarray, right: np.ndarray) -> Iterator[Suspect]:
    """A limit shows on the least or the greatest weight, once the normalisation is undone."""
    unscaled = seen / np.median(seen[right > 0] / right[right > 0])
    floor, cap = _tidy(unscaled[seen > 0].min(initial=1)), _tidy(unscaled.max())
    yield Suspect(
        "update.floor",
        f"Weights below {floor:g} are raised to that, so easy rows keep too much say.",
        update=adjusted(lambda weights: np.where(weights > 0, weights.clip(floor), 0)),
    )
    yield Suspect(
        "update.floor",
        f"Rows of no weight are given a weight of {floor:g}.",
        update=adjusted(lambda weights: np.where(weights > 0, weights, floor)),
    )
    yield Suspect(
        "update.floor",
        f"Every weight is raised to at least {floor:g}.",
        update=adjusted(lambda weights: weights.clip(floor)),
    )
    yield Suspect(
        "update.capped",
        f"Weights above {cap:g} are lowered to that.",
        update=adjusted(lambda weights: weights.clip(max=cap)),
    )
    limit = 10.0 ** np.ceil(np.log10(right[seen == 0].max(initial=0)))
    yield Suspect(
        "update.flushed",
        f"Weights below {limit:g} are set to 0, so those rows never count again.",
        update=adjusted(lambda weights: np.where(weights < limit, 0, weights)),
    )


def _tidy(value: float) -> float:
    """A constant that a person wrote has few digits, and solving for it has blurred the rest."""
    return float(f"{value:.3g}")
