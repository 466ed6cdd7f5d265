"""The same implementation, showing less and less of itself.

The levels "rules", "coefficients" and "predictions" also stand for programs in other languages, so
they cannot be watched. The level "watched" shows as little as the last, but its code is in sight.
"""

from adaboost_verify.autodetect.automatic import Automatic

LEVELS = ("everything", "rules", "watched", "coefficients", "predictions")


def view(cls, level):
    """A target that behaves as `cls` does, and exposes only what `level` allows."""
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
                if level in ("rules", "coefficients"):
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

    class Unwatched(Automatic):
        def __init__(self):
            super().__init__(View, {})
            self.watch.learn = lambda case, before_fit: None

    for each in (View, Unwatched):
        each.__name__ = each.__qualname__ = f"{cls.__name__}_{level}"

    return View if level == "watched" else Unwatched
