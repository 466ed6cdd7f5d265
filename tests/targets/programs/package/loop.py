"""The boosting loop of the programs whose point is how they take their data."""

import numpy as np

from .stump import Stump


def boosted(X, y, rounds, learn=Stump):
    y, terms = np.ravel(y), []
    weights = np.ones(len(y))
    for _ in range(rounds):
        rule = learn(X, y, weights / weights.sum())
        wrong = rule.predict(X) != y
        bad, good = weights[wrong].sum(), weights[~wrong].sum()
        if bad == 0:
            return [*terms, (1 + sum(alpha for alpha, _ in terms), rule)]
        terms.append((0.5 * (np.log(good) - np.log(bad)), rule))
        weights = weights / np.where(wrong, bad, good)
    return terms


def voted(terms, X):
    return np.where(sum(alpha * rule.predict(X) for alpha, rule in terms) < 0, -1, 1)
