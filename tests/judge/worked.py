"""Small runs that can be worked out on paper.

The labels are −, +, −, … and a rule is spelled by where it is wrong: ".x." errs on the middle row.
In the run of `RULES` the weights go from (1/3, 1/3, 1/3) to (1/4, 1/2, 1/4), (1/6, 1/3, 1/2) and
(1/2, 1/5, 3/10), and the errors are 1/3, 1/4 and 1/6.
"""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from adaboost_spec.algorithms.discrete.round import DISCRETE
from adaboost_spec.core.clause import Clause
from adaboost_spec.core.tolerances import Tolerance
from adaboost_spec.core.weights import first_weights
from adaboost_spec.formats.cases import Case, normalised, with_script
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.runs import Run
from adaboost_spec.judge.records import Term, bare_record

RULES = [".x.", "..x", "x.."]
STEPS = [math.log(odds) / 2 for odds in (2, 3, 5)]

UNIT = 2.0**-53
FLOAT64 = Tolerance(UNIT, 2.0**-1022, UNIT)
FLOAT32 = Tolerance(2.0**-24, 2.0**-126, 2.0**-24)

UNSTATED = Conventions()
STUMPS = Conventions(learner="stump", criterion="error", thresholds="all")
NOTHING = Run()


def close(expected, within=1e-12):
    """Relatively close, however small: pytest alone takes any bound on rounding for 0."""
    return pytest.approx(expected, rel=within, abs=0)


def afresh(text):
    """An equal string that is another object, as one read from a file may be."""
    return text.encode().decode()


def labels(rows):
    return np.resize([-1.0, 1.0], rows)


def mistakes(rule):
    return np.array([mark == "x" for mark in rule])


def outputs(rule):
    return np.where(mistakes(rule), -1, 1) * labels(len(rule))


def spelled(rule):
    return "".join(np.where(rule == labels(len(rule)), ".", "x"))


def exact_steps(rules, weights=None):
    """In fractions, by giving the mistakes and the other rows half of the weight each."""
    weights = np.array([Fraction(each) for each in weights or [1] * len(rules[0])])
    steps = []
    for wrong in map(mistakes, rules):
        wrong_mass, right_mass = weights[wrong].sum(), weights[~wrong].sum()
        steps.append(math.log(right_mass / wrong_mass) / 2)
        weights = np.where(wrong, weights / wrong_mass, weights / right_mass)
    return steps


def weights_of(weights, rate=1.0, tolerance=FLOAT64, algorithm=DISCRETE, **guards):
    shares = normalised(np.array(weights, dtype=float), len(weights))
    return first_weights(algorithm, shares, rate, replace(tolerance, **guards))


def line(rows=3, rounds=3, weights=None, **options):
    """A case for the program's own learner, on x = 0, 1, 2, …"""
    weights = None if weights is None else np.array(weights, dtype=float)
    features = np.arange(rows, dtype=float)[:, None]
    return Case(features, labels(rows), rounds, np.empty((0, 1)), weights, **options)


def scripted(rules, rounds=None, weights=None, **options):
    """A case whose learner returns these rules."""
    case = line(len(rules[0]), rounds or len(rules), weights, **options)
    return with_script(case, np.array([outputs(rule) for rule in rules]))


def bare(case, run=NOTHING, conventions=UNSTATED):
    return replace(bare_record(DISCRETE, case, run, conventions, UNSTATED), script=case.script)


def record(rules, steps, case=None, run=NOTHING, conventions=UNSTATED, **options):
    """The run with these steps or terms. Unless a case is given, the rules are its script."""
    terms = [step if isinstance(step, Term) else Term(step) for step in steps]
    unread = bare(case or scripted(rules, **options), run, conventions)
    return unread.with_terms(terms, [outputs(rule) for rule in rules], rules_observed=True)


def toy_clause(id, check, **options):
    """A clause that is no part of the specification."""
    return Clause(id, "", "", "", "", "anything", check, **options)
