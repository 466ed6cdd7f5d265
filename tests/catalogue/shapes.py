"""Correct from-scratch programs, in the many shapes that such programs take.

The file imports nothing from the catalogue, so that it can also be loaded by its path.
"""

import math

import numpy as np


def best_split(X, y, w):
    """The (feature, threshold, polarity) of least weighted error, for labels of ±1."""
    X, y, w = np.asarray(X, float), np.asarray(y), np.asarray(w)
    least, best = math.inf, None
    for feature in range(X.shape[1]):
        values, rank = np.unique(X[:, feature], return_inverse=True)
        masses = np.array([np.bincount(rank, w * (y < 0)), np.bincount(rank, w * (y > 0))])
        below = np.hstack([np.zeros((2, 1)), masses.cumsum(axis=1)[:, :-1]])
        above = masses[:, ::-1].cumsum(axis=1)[:, ::-1]
        for polarity, errors in ((1, below[1] + above[0]), (-1, below[0] + above[1])):
            if errors.min() < least:
                least, best = errors.min(), (feature, values[errors.argmin()], polarity)
    return best


def apply_split(X, feature, threshold, polarity):
    return np.where(np.asarray(X, float)[:, feature] >= threshold, polarity, -polarity)


class Stump:
    def fit(self, X, y, sample_weight):
        self.feature, self.threshold, self.polarity = best_split(X, y, sample_weight)
        return self

    def predict(self, X):
        return apply_split(X, self.feature, self.threshold, self.polarity)


def fit_stump(X, y, w):
    return Stump().fit(X, y, w)


def boost(X, y, rounds, learn=fit_stump, output=lambda rule, X: rule.predict(X)):
    """Yields each round's α, rule, ε and new weights."""
    y = np.asarray(y)
    w, total = np.ones(len(y)) / len(y), 0.0
    for _ in range(rounds):
        rule = learn(X, y, w)
        wrong = output(rule, X) != y
        error = w[wrong].sum()
        if error == 0:
            yield total + 1, rule, error, w
        if not 0 < error < 0.5:
            return
        alpha = (math.log1p(-error) - math.log(error)) / 2
        total += alpha
        w = w / np.where(wrong, error, 1 - error)
        w /= w.sum()
        yield alpha, rule, error, w


def vote(X, terms):
    return sum((alpha * rule.predict(X) for alpha, rule in terms), np.zeros(len(X)))


def label(scores):
    return np.where(scores >= 0, 1, -1)


class AlphaOnEachStump:
    """`n_clf` in the constructor; `fit` returns nothing; a score of 0 gives the label 0."""

    def __init__(self, n_clf=5):
        self.n_clf = n_clf

    def fit(self, X, y):
        self.clfs = []
        for alpha, clf, _, _ in boost(X, y, self.n_clf):
            clf.alpha = alpha
            self.clfs.append(clf)

    def predict(self, X):
        return np.sign(vote(X, [(clf.alpha, clf) for clf in self.clfs]))


class RoundsInFit:
    """`M` in `fit`; coefficients of 2α; predictions as a list."""

    def fit(self, X, y, M=100):
        rounds = list(boost(X, y, M))
        self.alphas = [2 * alpha for alpha, *_ in rounds]
        self.G_M = [rule for _, rule, *_ in rounds]

    def predict(self, X):
        return label(vote(X, zip(self.alphas, self.G_M, strict=True))).tolist()


class TrainAndClassify:
    """`train` with a required `T`, and `classify`; (rule, α) in tuples."""

    def train(self, data, labels, T):
        self.ensemble = [(rule, alpha) for alpha, rule, _, _ in boost(data, labels, T)]

    def classify(self, data):
        return label(vote(data, [(alpha, rule) for rule, alpha in self.ensemble]))


class DataInConstructor:
    """The data and `max_iter` in the constructor, and a `fit` without arguments."""

    def __init__(self, X, y, max_iter=30):
        self.X, self.y, self.max_iter = X, y, max_iter

    def fit(self):
        self.model = [(alpha, rule) for alpha, rule, _, _ in boost(self.X, self.y, self.max_iter)]

    def predict(self, X):
        return label(vote(X, self.model))


class DataInConstructorRoundsInTrain:
    """The data in the constructor, and `num_iterations` in `train`."""

    def __init__(self, features, targets):
        self.features, self.targets = features, targets

    def train(self, num_iterations=10):
        rounds = list(boost(self.features, self.targets, num_iterations))
        self.ALPHA = np.array([alpha for alpha, *_ in rounds])
        self.RULES = [rule.predict for _, rule, *_ in rounds]

    def predict(self, features):
        votes = (alpha * rule(features) for alpha, rule in zip(self.ALPHA, self.RULES, strict=True))
        return label(sum(votes, np.zeros(len(features))))


class FitsInConstructor:
    """Has no `fit`: constructing it trains it."""

    def __init__(self, X, y, n_rounds=20):
        self.terms = [(alpha, rule) for alpha, rule, _, _ in boost(X, y, n_rounds)]

    def predict(self, X):
        return label(vote(X, self.terms))


class UnguessableRoundCount:
    """The round count is `parliament`, after another integer that is not."""

    def __init__(self, verbose=0, parliament=12):
        self.verbose, self.parliament = verbose, parliament

    def fit(self, X, y):
        self.seats = [(alpha, rule) for alpha, rule, _, _ in boost(X, y, self.parliament)]
        if self.verbose:
            print(len(self.seats), "members")
        return self

    def predict(self, X):
        return label(vote(X, self.seats))


class OneRowAtATime:
    """`predict` takes a single row; each round is a dict."""

    def __init__(self, rounds=10):
        self.rounds = rounds

    def fit(self, X, y):
        self.classifiers = [
            {"dim": rule.feature, "thresh": rule.threshold, "sign": rule.polarity, "alpha": alpha}
            for alpha, rule, _, _ in boost(X, y, self.rounds)
        ]

    def predict(self, x):
        total = 0.0
        for each in self.classifiers:
            side = 1 if x[each["dim"]] >= each["thresh"] else -1
            total += each["alpha"] * each["sign"] * side
        return 1 if total > 0 else -1


class ReturnsLabelsAndScores:
    """`predict` returns the tuple (labels, scores)."""

    def __init__(self, n_iter=25):
        self.n_iter = n_iter

    def fit(self, X, y):
        self.learners = [(alpha, rule) for alpha, rule, _, _ in boost(X, y, self.n_iter)]

    def predict(self, X):
        scores = vote(X, self.learners)
        return label(scores), scores


class ReturnsColumn:
    """`predict` returns an n × 1 array; `numIt` in `fit`."""

    def fit(self, dataArr, classLabels, numIt=40):
        rounds = boost(dataArr, np.ravel(classLabels), numIt)
        self.weakClassArr = [{"alpha": alpha, "stump": rule} for alpha, rule, _, _ in rounds]

    def predict(self, dataArr):
        terms = [(each["alpha"], each["stump"]) for each in self.weakClassArr]
        return label(vote(dataArr, terms)).astype(float).reshape(-1, 1)


class ReturnsSeries:
    """`predict` returns a pandas Series."""

    def __init__(self, num_learners=10):
        self.num_learners = num_learners

    def fit(self, X, y):
        rounds = list(boost(X, y, self.num_learners))
        self.amount_of_say = [alpha for alpha, *_ in rounds]
        self.stumps = [rule for _, rule, *_ in rounds]

    def predict(self, X):
        import pandas as pd

        scores = vote(X, zip(self.amount_of_say, self.stumps, strict=True))
        return pd.Series(label(scores), name="prediction")


class PrintsAsItGoes:
    """Prints in every round, and when it predicts."""

    def __init__(self, epochs=10):
        self.epochs = epochs

    def fit(self, X, y):
        self.alpha, self.h = [], []
        for alpha, rule, error, w in boost(X, y, self.epochs):
            self.alpha.append(alpha)
            self.h.append(rule)
            print(f"epoch {len(self.h)}: error {error:.3f}, alpha {alpha:.3f}, heaviest {w.max()}")

    def predict(self, X):
        print("predicting", len(X), "rows")
        return label(vote(X, zip(self.alpha, self.h, strict=True)))


class ZeroOneLabels:
    """Takes labels of 0 and 1 for granted, and returns them."""

    def __init__(self, n_stumps=10):
        self.n_stumps = n_stumps

    def fit(self, X, y):
        rounds = list(boost(X, 2 * np.asarray(y, int) - 1, self.n_stumps))
        self.alphas = [alpha for alpha, *_ in rounds]
        self.stumps = [rule for _, rule, *_ in rounds]

    def predict(self, X):
        return (vote(X, zip(self.alphas, self.stumps, strict=True)) > 0).astype(int)


class InsistsOnZeroOneLabels(ZeroOneLabels):
    """Raises on labels other than 0 and 1."""

    def fit(self, X, y):
        if not set(np.asarray(y).tolist()) <= {0, 1}:
            raise ValueError("labels must be 0 or 1")
        super().fit(X, y)


class PolarityOutsideStump:
    """The stumps are all positive on the right; `polarities` says which to turn round."""

    def __init__(self, n_weak=10):
        self.n_weak = n_weak

    def fit(self, X, y):
        self.alphas, self.stumps, self.polarities = [], [], []
        for alpha, stump, _, _ in boost(X, y, self.n_weak):
            self.alphas.append(alpha)
            self.polarities.append(stump.polarity)
            stump.polarity = 1
            self.stumps.append(stump)

    def predict(self, X):
        signed = np.multiply(self.alphas, self.polarities)
        return label(vote(X, zip(signed, self.stumps, strict=True)))


class MergesRepeatedRules:
    """Keeps one total for each distinct rule, so there are fewer `alphas` than rounds."""

    def __init__(self, steps=10):
        self.steps = steps

    def fit(self, X, y):
        self.alphas, self.stumps, places = [], [], {}
        for alpha, stump, _, _ in boost(X, y, self.steps):
            place = places.setdefault(tuple(vars(stump).values()), len(places))
            if place == len(self.stumps):
                self.stumps.append(stump)
                self.alphas.append(0.0)
            self.alphas[place] += alpha

    def predict(self, X):
        return label(vote(X, zip(self.alphas, self.stumps, strict=True)))


class MisleadingAttributes:
    """`weights` belong to the rows, `errors` to the vote so far, and `say` holds α."""

    def __init__(self, iterations=10):
        self.iterations = iterations

    def fit(self, X, y):
        self.say, self.models, self.errors = [], [], []
        self.weights = np.ones(len(y)) / len(y)
        scores = np.zeros(len(y))
        for alpha, rule, _, weights in boost(X, y, self.iterations):
            self.say.append(alpha)
            self.models.append(rule)
            self.weights = weights
            scores += alpha * rule.predict(X)
            self.errors.append(np.mean(label(scores) != y))

    def predict(self, X):
        return label(vote(X, zip(self.say, self.models, strict=True)))


class KeepsBetas:
    """Stores `betas` = ε/(1 − ε), and no coefficients."""

    def __init__(self, K=10):
        self.K = K

    def fit(self, X, y):
        rounds = list(boost(X, y, self.K))
        self.betas = [error / (1 - error) for _, _, error, _ in rounds]
        self.hypotheses = [rule for _, rule, *_ in rounds]

    def predict(self, X):
        if 0 in self.betas:
            return self.hypotheses[-1].predict(X)
        return label(vote(X, zip(-np.log(self.betas), self.hypotheses, strict=True)))


class PurePython:
    """Lists and loops, with no NumPy; each round is (α, feature, threshold, sign)."""

    def __init__(self, num_rounds):
        self.num_rounds = num_rounds

    def fit(self, rows, labels):
        rows = [[float(value) for value in row] for row in rows]
        labels = [int(each) for each in labels]
        w = [1 / len(rows)] * len(rows)
        self.committee = []
        for _ in range(self.num_rounds):
            j, cut, sign = self.search(rows, labels, w)
            outputs = [sign if row[j] >= cut else -sign for row in rows]
            error = sum(w[i] for i in range(len(rows)) if outputs[i] != labels[i])
            if error == 0:
                self.committee.append((1 + sum(term[0] for term in self.committee), j, cut, sign))
            if not 0 < error < 0.5:
                break
            alpha = 0.5 * (math.log(1 - error) - math.log(error))
            self.committee.append((alpha, j, cut, sign))
            w = [w[i] * math.exp(-alpha * labels[i] * outputs[i]) for i in range(len(rows))]
            total = sum(w)
            w = [each / total for each in w]

    def search(self, rows, labels, w):
        best, strongest = None, -1.0
        for j in range(len(rows[0])):
            edge = sum(w[i] * labels[i] for i in range(len(rows)))
            previous = None
            for value, i in sorted((row[j], i) for i, row in enumerate(rows)):
                if value != previous and abs(edge) > strongest:
                    best, strongest = (j, value, 1 if edge > 0 else -1), abs(edge)
                edge -= 2 * w[i] * labels[i]
                previous = value
        return best

    def predict(self, rows):
        labels = []
        for row in rows:
            total = sum(a * (s if row[j] >= cut else -s) for a, j, cut, s in self.committee)
            labels.append(1 if total >= 0 else -1)
        return labels


class ScikitLearnTrees:
    """Its stumps are scikit-learn trees, and its arrays are sized in advance."""

    def fit(self, X, y, iters=10):
        from sklearn.tree import DecisionTreeClassifier

        def learn(X, y, w):
            return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y, sample_weight=w)

        self.stumps = np.full(iters, None)
        self.stump_weights = np.zeros(iters)
        for t, (alpha, tree, _, _) in enumerate(boost(X, y, iters, learn)):
            self.stumps[t], self.stump_weights[t] = tree, alpha
        return self

    def predict(self, X):
        terms = zip(self.stump_weights, self.stumps, strict=True)
        return np.sign(vote(X, [(alpha, tree) for alpha, tree in terms if tree is not None]))


class LearnerAsClass:
    """Takes the class of its weak learner, and makes one for each round."""

    def __init__(self, weak_learner_class=Stump, n_learners=10):
        self.weak_learner_class, self.n_learners = weak_learner_class, n_learners

    def fit(self, X, y):
        def learn(X, y, w):
            learner = self.weak_learner_class()
            learner.fit(X, y, w)
            return learner

        rounds = list(boost(X, y, self.n_learners, learn))
        self.learner_weights = [alpha for alpha, *_ in rounds]
        self.learners = [rule for _, rule, *_ in rounds]

    def predict(self, X):
        return label(vote(X, zip(self.learner_weights, self.learners, strict=True)))


class LearnerFromFactory:
    """Requires a function that returns a new weak learner."""

    def __init__(self, make_learner, n_boosts):
        self.make_learner, self.n_boosts = make_learner, n_boosts

    def fit(self, X, y):
        def learn(X, y, w):
            return self.make_learner().fit(X, y, sample_weight=w)

        self.members = [(alpha, rule) for alpha, rule, _, _ in boost(X, y, self.n_boosts, learn)]
        return self

    def predict(self, X):
        return label(vote(X, self.members))


def _scorer(X, y, rounds, learn):
    terms = [(alpha, h) for alpha, h, _, _ in boost(X, y, rounds, learn, lambda h, X: h(X))]
    return lambda points: sum((alpha * h(points) for alpha, h in terms), np.zeros(len(points)))


def learner_first(base_learner, T, examples, targets):
    """The callback and the round count come before the data."""
    return _scorer(examples, targets, T, base_learner)


def rounds_before_learner(data, labels, n_iter, train_weak):
    """The round count comes before the callback, and the result gives labels, not scores."""
    score = _scorer(data, labels, n_iter, train_weak)
    return lambda points: label(score(points))


def keywords_only(xs, ys, *, oracle, num_steps=10):
    """The callback and the round count can only be given by name."""
    return _scorer(xs, ys, num_steps, oracle)


def own_stumps(X, y, M=10):
    """Takes no callback, and returns a scoring function."""
    return _scorer(X, y, M, lambda X, y, w: fit_stump(X, y, w).predict)


def returns_scorer_and_alphas(X, y, n_estimators=10):
    """Returns the tuple (scoring function, coefficients)."""
    terms = [(alpha, rule) for alpha, rule, _, _ in boost(X, y, n_estimators)]
    return (lambda points: vote(points, terms)), [alpha for alpha, _ in terms]


SHAPES = [
    AlphaOnEachStump,
    RoundsInFit,
    TrainAndClassify,
    DataInConstructor,
    DataInConstructorRoundsInTrain,
    FitsInConstructor,
    UnguessableRoundCount,
    OneRowAtATime,
    ReturnsLabelsAndScores,
    ReturnsColumn,
    ReturnsSeries,
    PrintsAsItGoes,
    ZeroOneLabels,
    InsistsOnZeroOneLabels,
    PolarityOutsideStump,
    MergesRepeatedRules,
    MisleadingAttributes,
    KeepsBetas,
    PurePython,
    ScikitLearnTrees,
    LearnerAsClass,
    LearnerFromFactory,
    learner_first,
    rounds_before_learner,
    keywords_only,
    own_stumps,
    returns_scorer_and_alphas,
]
