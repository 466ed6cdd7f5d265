"""Programs whose signatures ask for more than the data and a round count."""

from functools import partial

from package.loop import boosted, voted
from package.stump import Stump


class Plain:
    def __init__(self, n_estimators=10):
        self.n_estimators = n_estimators

    def fit(self, X, y):
        self.terms = boosted(X, y, self.n_estimators)
        return self

    def predict(self, X):
        return voted(self.terms, X)


class PassesEverythingOn(Plain):
    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, **keywords)

    def fit(self, *arguments, **keywords):
        return super().fit(*arguments, **keywords)


class RequiresSizes(Plain):
    def __init__(self, n_samples, n_features, max_depth, n_estimators):
        super().__init__(n_estimators)
        self.shape, self.max_depth = (n_samples, n_features), max_depth

    def fit(self, X, y):
        assert X.shape == self.shape and self.max_depth == 1
        return super().fit(X, y)


class TwoCounts(Plain):
    """`max_iter` belongs to the weak learner."""

    def __init__(self, max_iter=100, n_learners=10):
        super().__init__(n_learners)
        self.max_iter = max_iter


class WatchesValidation(Plain):
    def fit(self, X_train, y_train, X_val, y_val):
        super().fit(X_train, y_train)
        print("validation accuracy", (self.predict(X_val) == y_val).mean())


class PredictsWithLabels(Plain):
    def predict(self, X, y):
        labels = super().predict(X)
        return (labels == y).mean(), labels


class KeepsNothing:
    """`fit` hands the model back, for `predict` to be given."""

    @staticmethod
    def fit(X, y, M):
        return tuple(zip(*boosted(X, y, M), strict=True))

    @staticmethod
    def predict(X, alphas, stumps):
        return voted(zip(alphas, stumps, strict=True), X)


class RenamesItsArguments(Plain):
    def __init__(self, rounds=10, learn=None):
        self._count, self._learn = rounds, learn

    def fit(self, X, y):
        self.terms = boosted(X, y, self._count, self._learn)


class OtherMethodNames:
    def Train_Model(self, trainData, trainLabels, numWeakClassifiers):
        self.terms = boosted(trainData, trainLabels, numWeakClassifiers)

    def predictAll(self, testData):
        return voted(self.terms, testData)


class TrainsItself(Plain):
    """A second call of `fit` would add as many rounds again."""

    def __init__(self, X, y, D, T):
        assert abs(sum(D) - 1) < 1e-9
        self.terms, self.given = [], (X, y, T)
        self.fit()

    def fit(self):
        self.terms += boosted(*self.given)


def fit_boost(inputs, outputs, size, grow):
    terms = boosted(inputs, outputs, size, grow)
    return {"terms": terms, "size": len(terms)}


def apply_model(model, sample):
    return voted(model["terms"], [sample])[0]


def make_model():
    return Plain(3)


instance = RenamesItsArguments(3, Stump)
bound = partial(fit_boost, grow=Stump)
bound_class = partial(RequiresSizes, max_depth=1, n_estimators=2)
