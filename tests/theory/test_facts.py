"""The facts about one round hold, are reached, and could have failed."""

import math
from types import SimpleNamespace

import hypothesis
import msgspec
import numpy as np
import pytest

import adaboost_reference as reference
from adaboost_oracles import exact, games, search
from adaboost_spec.algorithms.discrete.theorems import direction, population, step
from adaboost_spec.algorithms.discrete.theorems.examples import DIRECTED_SETTINGS, settings
from adaboost_spec.algorithms.discrete.theorems.facts import FACTS_OF_SETTINGS
from adaboost_spec.algorithms.discrete.theorems.setting import HALF, Setting

FACTS = {fact.id: fact for fact in FACTS_OF_SETTINGS}
REPEATABLE = hypothesis.settings(max_examples=150, derandomize=True, deadline=None, database=None)
SLIGHTLY = 1 + 1e-12


def comparisons(id, formulas=reference, examples=DIRECTED_SETTINGS):
    return [found for example in examples for found in FACTS[id].check(example, formulas)]


def violations(*arguments):
    return [found for found in comparisons(*arguments) if found.violated]


def doubled_step(*logs, signed):
    best = reference.best_step(*logs, signed=signed)
    return best and 2 * best


def capped_step(*logs, signed):
    best = reference.best_step(*logs, signed=signed)
    return 18.0 if best is None else best


def worst_choice(outputs, y, weights):
    return reference.least_error_rule(outputs, -y, weights)


def loose_normaliser(*arguments):
    return reference.log_normaliser(*arguments) * SLIGHTLY


WRONG_FORMULAS = [
    ("step.loss-ratio", "reweight", lambda logs, signs, a: reference.reweight(logs, signs, 2 * a)),
    ("step.loss-ratio", "log_distribution", lambda weights: np.zeros(len(weights))),
    ("step.loss-ratio", "log_mass", lambda logs: logs.max(initial=-math.inf)),
    ("step.convex", "best_step", lambda wrong, right, signed: (right - wrong) / 2 * SLIGHTLY),
    ("step.convex", "best_step", lambda wrong, right, signed: None),
    ("step.nonnegative", "best_step", lambda wrong, right, signed: (right - wrong) / 2),
    ("direction.monotone", "best_step", doubled_step),
    ("direction.fixed-step", "log_normaliser", loose_normaliser),
    ("direction.equivalence", "least_error_rule", worst_choice),
    ("direction.equivalence", "best_step", doubled_step),
    ("direction.negation", "least_error_rule", worst_choice),
    ("direction.steepest", "least_error_rule", worst_choice),
    ("margin.sampling", "margin", lambda scores, y, votes: y * scores / votes.sum()),
    ("margin.generalisation", "margin", lambda scores, y, votes: np.abs(scores)),
    ("population.minimiser", "best_step", doubled_step),
    ("population.bayes", "probability", lambda scores: reference.probability(scores / 2)),
    ("population.bayes", "label", lambda scores: np.ones(len(scores))),
    ("population.unattained", "best_step", capped_step),
    ("population.logistic", "probability", lambda f: reference.probability(f).clip(1e-15)),
    ("population.calibration", "label", lambda scores: -reference.label(scores)),
    ("population.influence", "probability", lambda scores: np.exp(np.minimum(scores, 9))),
    ("margin.duality", "least_error_rule", worst_choice),
    ("gradient.newton", "best_step", doubled_step),
]

WRONG_ORACLES = [
    ("step.convex", exact, "loss_ratio", lambda error, growth: 1 + error),
    ("step.nonnegative", step, "line_search", lambda error, signed: search.Minimum(1, 2)),
    ("direction.monotone", direction, "compare_rules", lambda *errors, signed: 0),
    ("direction.fixed-step", exact, "loss_ratio", lambda error, growth: 1 / growth),
    ("direction.equivalence", direction, "best_rules", lambda errors, signed: [0]),
    ("direction.steepest", exact, "loss_ratio", lambda error, growth: error * growth),
    ("margin.duality", games, "solve", lambda rules: (0, [1] + [0] * (len(rules) - 1), [1])),
    ("margin.sampling", exact, "binomial_tail", lambda *_: HALF),
    ("population.logistic", population, "logistic_step", lambda error: 0),
]


@pytest.mark.parametrize("id", FACTS)
def test_a_fact_is_reached_and_holds_on_the_directed_settings(id):
    assert comparisons(id)
    assert not violations(id)


@REPEATABLE
@hypothesis.given(settings())
def test_every_fact_holds_on_generated_settings(setting):
    for id in FACTS:
        assert not violations(id, reference, [setting]), id


def test_every_fact_has_a_wrong_formula_to_catch():
    assert {id for id, _, _ in WRONG_FORMULAS} == set(FACTS)


@pytest.mark.parametrize(("id", "name", "wrong"), WRONG_FORMULAS)
def test_a_fact_fails_on_a_wrong_formula(id, name, wrong):
    assert violations(id, SimpleNamespace(**vars(reference) | {name: wrong}))


@pytest.mark.parametrize(("id", "module", "name", "wrong"), WRONG_ORACLES)
def test_a_fact_fails_on_a_wrong_oracle(monkeypatch, id, module, name, wrong):
    monkeypatch.setattr(module, name, wrong)
    assert violations(id)


HARD_PLACES = {
    "a zero weight": lambda setting: 0 in setting.weights,
    "a tie": lambda setting: len(set(setting.errors)) < len(set(setting.rules)),
    "an error of 0": lambda setting: 0 in setting.errors,
    "an error of 1/2": lambda setting: HALF in setting.errors,
    "an error of 1": lambda setting: 1 in setting.errors,
    "next to 0": lambda setting: any(0 < error < 1e-200 for error in setting.errors),
    "next to 1/2": lambda setting: any(0 < abs(error - HALF) < 1e-15 for error in setting.errors),
    "next to 1": lambda setting: any(0 < 1 - error < 1e-200 for error in setting.errors),
    "a certain label": lambda setting: setting.eta in (0, 1),
}


@pytest.mark.parametrize("reached", HARD_PLACES.values(), ids=HARD_PLACES)
def test_the_strategy_reaches_a_hard_place(reached):
    limits = hypothesis.settings(REPEATABLE, max_examples=2000, phases=[hypothesis.Phase.generate])
    hypothesis.find(settings(), reached, settings=limits)


@pytest.mark.parametrize("setting", DIRECTED_SETTINGS)
def test_a_setting_can_be_saved_and_replayed(setting):
    assert msgspec.json.decode(msgspec.json.encode(setting), type=Setting) == setting
