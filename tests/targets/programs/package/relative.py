"""A relative import, a dataclass, and a `fit` that returns a new model."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .stump import Stump


@dataclass(frozen=True)
class Booster:
    n_rounds: int = 10
    stumps: tuple[Stump, ...] = ()

    def fit(self, X, y) -> Booster:
        margins, stumps = np.zeros(len(y)), []
        while len(stumps) < self.n_rounds:
            w = np.exp(margins.min() - margins)
            stumps.append(Stump(X, y, w))
            agreement = y * stumps[-1].predict(X)
            if not w[agreement < 0].any():
                stumps[-1].alpha = 1 + sum(each.alpha for each in stumps[:-1])
                break
            stumps[-1].alpha = 0.5 * np.log(w[agreement > 0].sum() / w[agreement < 0].sum())
            margins += stumps[-1].alpha * agreement
        return replace(self, stumps=tuple(stumps))

    def predict(self, X):
        return np.sign(sum(each.alpha * each.predict(X) for each in self.stumps))
