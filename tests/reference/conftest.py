import numpy as np
import pytest

import adaboost_reference as reference


@pytest.fixture
def scripted():
    """Fit on rules given by their mistakes. Returns the ensemble and what the learner was shown."""

    def fit(script, weights=None, **options):
        mistakes = np.array(script, dtype=bool)
        rounds, rows = mistakes.shape
        labels = np.resize([1, -1], rows)
        shown = []

        def learner(X, y, current):
            outputs = np.where(mistakes[len(shown)], -labels, labels)
            shown.append(current)
            return lambda X: outputs[X[:, 0].astype(int)]

        X = np.arange(rows)[:, None]
        model = reference.fit(X, labels, rounds, sample_weight=weights, learner=learner, **options)
        return model, shown

    return fit
