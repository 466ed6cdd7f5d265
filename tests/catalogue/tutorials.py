"""Programs in the style of tutorials, each with one fault that such programs are known to have."""

import math

import numpy as np


class DecisionStump:
    def __init__(self):
        self.feature_index = None
        self.threshold = None
        self.polarity = 1

    def predict(self, X):
        column = X[:, self.feature_index]
        predictions = np.ones(len(X))
        if self.polarity == 1:
            predictions[column < self.threshold] = -1
        else:
            predictions[column > self.threshold] = -1
        return predictions


class FlippedStumpTutorial:
    """The search flips x < t by taking 1 − ε, but the stump flips it to x > t.

    On x = 0, 1 with y = +, − it predicts +, + after one round.
    """

    def __init__(self, n_clf=5):
        self.n_clf = n_clf

    def fit(self, X, y):
        n_samples, n_features = X.shape
        w = np.ones(n_samples) / n_samples
        self.clfs, self.alphas = [], []
        for _ in range(self.n_clf):
            clf = DecisionStump()
            lowest = math.inf
            for j in range(n_features):
                for value in np.unique(X[:, j]):
                    guess = np.where(X[:, j] < value, -1, 1)
                    error, polarity = w[guess != y].sum(), 1
                    if error > 0.5:
                        error, polarity = w[guess == y].sum(), -1
                    if error < lowest:
                        lowest = error
                        clf.feature_index, clf.threshold, clf.polarity = j, value, polarity
            self.clfs.append(clf)
            if lowest == 0:
                self.alphas.append(1 + sum(self.alphas))
                break
            alpha = 0.5 * np.log((1 - lowest) / lowest)
            self.alphas.append(alpha)
            w = w * np.exp(-alpha * y * clf.predict(X))
            w = w / w.sum()

    def predict(self, X):
        votes = [alpha * clf.predict(X) for alpha, clf in zip(self.alphas, self.clfs, strict=True)]
        return np.sign(np.sum(votes, axis=0))


def stump_output(X, stump):
    feature, threshold, sign = stump
    return np.where(X[:, feature] >= threshold, sign, -sign)


def find_stump(X, y, w):
    stumps = [
        (feature, threshold, sign)
        for feature in range(X.shape[1])
        for threshold in np.unique(X[:, feature])
        for sign in (1, -1)
    ]
    return min(stumps, key=lambda stump: w[stump_output(X, stump) != y].sum())


def weighted_vote(X, alphas, stumps):
    total = np.zeros(len(X))
    for alpha, stump in zip(alphas, stumps, strict=True):
        total += alpha * stump_output(X, stump)
    return np.sign(total)


class UnguardedZeroTutorial:
    """Nothing handles ε = 0.

    On x = 0, 1 with y = −, + the weights are NaN in round 2, and so is the model.
    """

    def __init__(self, T=10):
        self.T = T

    def fit(self, X, y):
        D = np.ones(len(y)) / len(y)
        self.stumps, self.alphas = [], []
        for _ in range(self.T):
            stump = find_stump(X, y, D)
            h = stump_output(X, stump)
            epsilon = np.sum(D * (h != y))
            alpha = np.log((1 - epsilon) / epsilon) / 2
            D = D * np.exp(-alpha * y * h)
            D = D / np.sum(D)
            self.stumps.append(stump)
            self.alphas.append(alpha)
        return self

    def predict(self, X):
        return weighted_vote(X, self.alphas, self.stumps)


class WrongExponentTutorial:
    """The update takes the weighted vote αh for h, so the exponent holds α².

    On x = 0, 1, 2 with y = −, +, − the second α is 0.410, where ½ ln 3 = 0.549 is right.
    """

    def fit(self, X, y, M=20):
        w = np.ones(len(y)) / len(y)
        self.stumps, self.alphas = [], []
        for _ in range(M):
            stump = find_stump(X, y, w)
            err = w[stump_output(X, stump) != y].sum()
            self.stumps.append(stump)
            if err == 0:
                self.alphas.append(1 + sum(self.alphas))
                break
            alpha = 0.5 * math.log((1 - err) / err)
            self.alphas.append(alpha)
            prediction = alpha * stump_output(X, stump)
            w *= np.exp(-alpha * y * prediction)
            w /= w.sum()

    def predict(self, X):
        return weighted_vote(X, self.alphas, self.stumps)


class UnnormalisedTutorial:
    """The weights only ever shrink, until they underflow.

    On x = 0, 1, 2 with y = +, −, + every α is 0 before round 800.
    """

    def __init__(self, n_estimators=50):
        self.n_estimators = n_estimators

    def fit(self, X, y):
        weights = np.ones(len(y))
        self.stumps, self.alphas = [], []
        for _ in range(self.n_estimators):
            stump = find_stump(X, y, weights)
            correct = stump_output(X, stump) == y
            self.stumps.append(stump)
            if correct.all():
                self.alphas.append(1 + sum(self.alphas))
                break
            good, bad = weights[correct].sum(), weights[~correct].sum()
            beta = bad / good if bad > 0 else 1.0
            self.alphas.append(0.5 * math.log(1 / beta))
            weights[correct] *= beta
        return self

    def predict(self, X):
        return weighted_vote(X, self.alphas, self.stumps)


def textbook_dropping_perfect_rule(X, y, weak_learner, rounds):
    """Leaves at ε = 0 before the rule is stored, so separable data scores 0 everywhere."""
    distribution = np.ones(len(y)) / len(y)
    terms = []
    while len(terms) < rounds:
        rule = weak_learner(X, y, distribution)
        agreement = y * rule(X)
        error = distribution @ (agreement < 0)
        if not 0 < error < 0.5:
            break
        step = (math.log1p(-error) - math.log(error)) / 2
        terms.append((step, rule))
        distribution = distribution / np.where(agreement < 0, 2 * error, 2 * (1 - error))
        distribution /= distribution.sum()
    return scoring_function(terms)


def textbook(X, y, weak_learner, rounds):
    """The same function made right: a perfect rule is stored, and outvotes the rest."""
    distribution = np.ones(len(y)) / len(y)
    terms = []
    while len(terms) < rounds:
        rule = weak_learner(X, y, distribution)
        agreement = y * rule(X)
        error = distribution @ (agreement < 0)
        if error == 0:
            terms.append((1 + sum(step for step, _ in terms), rule))
        if not 0 < error < 0.5:
            break
        step = (math.log1p(-error) - math.log(error)) / 2
        terms.append((step, rule))
        distribution = distribution / np.where(agreement < 0, 2 * error, 2 * (1 - error))
        distribution /= distribution.sum()
    return scoring_function(terms)


def scoring_function(terms):
    def score(points):
        total = np.zeros(len(points))
        for step, rule in terms:
            total += step * rule(points)
        return total

    return score


# The faulty ones. `textbook` is correct.
TUTORIALS = [
    FlippedStumpTutorial,
    UnguardedZeroTutorial,
    WrongExponentTutorial,
    UnnormalisedTutorial,
    textbook_dropping_perfect_rule,
]
