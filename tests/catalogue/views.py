"""The same implementation, showing less and less of itself."""

LEVELS = ("everything", "rules", "coefficients", "predictions")


def view(cls, level):
    """A class that behaves as `cls` does, and exposes only what `level` allows."""
    if level not in LEVELS:
        raise ValueError(f"level must be one of {LEVELS}, not {level!r}")
    if level == "everything":
        return cls

    class View:
        def __init__(self, n_estimators=50):
            model = cls(n_estimators=n_estimators)

            def fit(X, y):
                model.fit(X, y)
                shown = {}
                if level != "predictions":
                    shown["alphas"] = list(model.estimator_weights_)
                if level == "rules":
                    shown["stumps"] = list(model.estimators_)
                return shown

            # A bound method would give the model away through its __self__.
            self._fit, self._predict = fit, lambda X: model.predict(X)

        def fit(self, X, y):
            vars(self).update(self._fit(X, y))
            return self

        def predict(self, X):
            return self._predict(X)

    View.__name__ = View.__qualname__ = f"{cls.__name__}_{level}"
    return View
