"""An adapter, for code that `check` cannot call by itself.

adaboost-verify check examples/python/adapter.py
"""

import numpy as np

import adaboost_reference
from adaboost_verify import Adapter, Capabilities, Case, Run


class Booster:
    """Stands in for your own code. It is fed one row at a time, which no signature reveals."""

    def __init__(self):
        self.rows = []

    def add(self, features, label, weight):
        self.rows.append((features, label, weight))

    def finish(self, rounds):
        features, labels, weights = map(np.array, zip(*self.rows, strict=True))
        return adaboost_reference.fit(features, labels, rounds, sample_weight=weights)


class BoosterAdapter(Adapter):
    capabilities = Capabilities(sample_weights=True)

    def fit(self, case: Case) -> Run:
        booster = Booster()
        weights = np.ones(case.rows) if case.sample_weights is None else case.sample_weights
        for row in zip(case.features, case.labels, weights, strict=True):
            booster.add(*row)
        model = booster.finish(case.rounds)
        return Run(
            predictions=model.predict(case.points),
            coefficients=[each.coefficient for each in model.rounds],
            rules=[each.rule(case.points) for each in model.rounds],
        )
