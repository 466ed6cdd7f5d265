"""Arguments that stop a run early, and those that let it go on."""

import numpy as np
import pytest
from msgspec.structs import replace

import adaboost_reference
from adaboost_spec.algorithms.discrete.cases.steering import sensitive
from adaboost_spec.strategies.datasets import cycle
from catalogue import shapes

PAUSED = replace(sensitive(11, 5, 6), pause_after=2)
SEPARABLE = cycle(5, 20)


def alphas_of(case):
    model = adaboost_reference.fit(case.features, case.labels, case.rounds)
    return [each.coefficient for each in model.rounds]


class Voter:
    def predict(self, X):
        return shapes.label(shapes.vote(X, self.terms))


class CountsTheTotal(Voter):
    def __init__(self, n_estimators=10, warm_start=False):
        self._count, self.warm_start, self.terms = n_estimators, warm_start, []

    def fit(self, X, y):
        self.terms = self.terms if self.warm_start else []
        rounds = list(shapes.boost(X, y, self._count))
        self.terms += [each[:2] for each in rounds[len(self.terms) :]]


class CountsFurtherRounds(Voter):
    def fit(self, X, y, T=10, reset=True):
        done = 0 if reset else len(self.terms)
        self.terms = [each[:2] for each in shapes.boost(X, y, done + T)]


@pytest.mark.parametrize("kind", [CountsTheTotal, CountsFurtherRounds])
def test_a_paused_fit_ends_with_the_rounds_of_its_case(tried_out, kind):
    adapter = tried_out(kind)
    assert adapter.capabilities.continued_training and adapter.capabilities.refit
    assert adapter.fit(PAUSED).coefficients == pytest.approx(alphas_of(PAUSED))


def test_a_second_fit_that_forgets_the_weights_shows_it(tried_out):
    alphas = alphas_of(PAUSED)
    run = tried_out("warm_start_forgets.py:AdaBoost").fit(PAUSED)
    assert run.coefficients == pytest.approx(alphas[:2] + alphas[:4])


def test_a_model_that_is_set_to_go_on_is_not_asked_to_start_afresh(tried_out):
    assert not tried_out(CountsTheTotal, warm_start=True).capabilities.refit
    assert not tried_out(shapes.RoundsInFit).capabilities.continued_training


def stopping(default, has_ended):
    class Stops(Voter):
        def fit(self, X, y, T=10, limit=default, verbose=False):
            self.terms, accuracies = [], []
            for alpha, rule, error, _ in shapes.boost(X, y, T):
                self.terms.append((alpha, rule))
                accuracies.append(np.mean(self.predict(X) == y))
                if has_ended(limit, error, accuracies):
                    break

    return Stops


STOPS = {
    "training error": stopping(0.0, lambda limit, _, seen: 1 - seen[-1] <= limit),
    "weighted error": stopping(0.05, lambda limit, error, _: error < limit),
    "edge": stopping(0.001, lambda limit, error, _: 0.5 - error < limit),
    "accuracy": stopping(0.99, lambda limit, _, seen: seen[-1] >= limit),
    "patience": stopping(5, lambda limit, _, seen: len(seen) - np.argmax(seen) > limit),
    "flag": stopping(True, lambda limit, _, seen: limit and seen[-1] == 1),
}


@pytest.mark.parametrize("stop", STOPS)
def test_a_stop_is_switched_off(tried_out, stop):
    adapter = tried_out(STOPS[stop])
    assert adapter.conventions.early_stop == "switched off"
    assert adapter.fit(SEPARABLE).coefficients == pytest.approx(alphas_of(SEPARABLE))


def test_a_stop_that_the_user_set_is_left_and_allowed(tried_out):
    adapter = tried_out("stops_at_tolerance.py:Booster", tol=0.01)
    assert adapter.conventions.early_stop == "allowed"
    assert len(adapter.fit(SEPARABLE).coefficients) < SEPARABLE.rounds


@pytest.mark.parametrize(
    "kind",
    [
        stopping(1e-10, lambda limit, error, _: min(error, 0.5 - error) < limit),
        stopping(0.3, lambda limit, _, seen: seen[-1] == 1),
    ],
    ids=["a guard", "a stop that no argument sets"],
)
def test_nothing_else_is_taken_for_a_declared_stop(tried_out, kind):
    assert tried_out(kind).conventions.early_stop is None
