"""Right programs that keep their rounds to themselves, each in its own way.

A comment such as `# step` marks the lines at which that stage should be placed.
"""

import math

import numpy as np
import pandas as pd


def stump(X, column, cut, sign):
    return np.where(np.asarray(X)[:, column] > cut, sign, -sign)


def search(X, y, w):
    X, w = np.asarray(X), np.ravel(w)
    rules = [(j, cut, s) for j in range(X.shape[1]) for cut in np.unique(X[:, j]) for s in (1, -1)]
    return min(rules, key=lambda rule: w[stump(X, *rule) != np.ravel(y)].sum())


def voter(terms):
    def vote(X):
        return np.sign(sum(alpha * stump(X, *rule) for alpha, rule in terms))

    return vote


class Hidden:
    def __init__(self, rounds=10):
        self.rounds = rounds

    def predict(self, X):
        return self._vote(X)


class Plain(Hidden):
    def fit(self, X, y):
        w, terms = np.ones(len(y)) / len(y), []  # start
        for _ in range(self.rounds):
            rule = search(X, y, w)
            h = stump(X, *rule)
            error = w[h != y].sum()  # error
            alpha = 0.5 * np.log((1 - error) / error)  # step
            terms.append((alpha, rule))
            w *= np.exp(-alpha * y * h)  # update
            w /= w.sum()  # update
        self._vote = voter(terms)


class Betas(Hidden):
    def fit(self, X, y):
        w, kept = np.ones(len(y)), []  # start
        for _ in range(self.rounds):
            rule = search(X, y, w)
            right = stump(X, *rule) == y
            error = w[~right].sum() / w.sum()  # error
            beta = error / (1 - error)  # step
            kept.append((beta, rule))
            w[right] *= beta  # update

        def vote(X):
            tally = np.zeros((len(X), 2))
            for beta, rule in kept:
                tally[np.arange(len(X)), (stump(X, *rule) > 0).astype(int)] += np.log(1 / beta)
            return 2 * tally.argmax(axis=1) - 1

        self._vote = vote


class Logarithms(Hidden):
    def fit(self, X, y):
        logs, terms = np.zeros(len(y)), []  # start
        while len(terms) < self.rounds:
            rule = search(X, y, np.exp(logs - logs.max()))
            margins = y * stump(X, *rule)
            error = np.exp(np.logaddexp.reduce(logs[margins < 0]) - np.logaddexp.reduce(logs))
            terms.append((np.arctanh(1 - 2 * error), rule))  # step
            logs = logs - terms[-1][0] * margins  # update
        self._vote = voter(terms)


class Singles(Hidden):
    def fit(self, X, y):
        w, terms = np.full(len(y), 1 / len(y), np.float32), []  # start
        for _ in range(self.rounds):
            rule = search(X, y, w)
            margins = (y * stump(X, *rule)).astype(np.float32)
            error = w[margins < 0].sum()  # error
            alpha = np.log((1 - error) / error) / 2  # step
            terms.append((alpha, rule))
            w = w * np.exp(-alpha * margins)  # update
            w = w / w.sum()  # update
        self._vote = voter(terms)


class Dictionaries(Hidden):
    """Its search is inline, and no expression ever holds a rule's outputs or all the weights."""

    def fit(self, X, y):
        rows = range(len(y))
        w, terms = {i: 1 / len(y) for i in rows}, []  # start
        for _ in range(self.rounds):
            least = math.inf
            for j in range(len(X[0])):
                for cut in {row[j] for row in X}:
                    for sign in (1, -1):
                        error = sum(w[i] for i in rows if (X[i][j] > cut) != (sign * y[i] > 0))
                        if error < least:
                            least, best = error, (j, cut, sign)  # error
            alpha = math.log((1 - least) / least) / 2  # step
            j, cut, sign = best
            for i in rows:
                is_wrong = (X[i][j] > cut) != (sign * y[i] > 0)
                w[i] /= 2 * least if is_wrong else 2 * (1 - least)  # update
            terms.append((alpha, *best))

        def label(x):
            total = 0
            for alpha, j, cut, sign in terms:
                total += alpha * sign * (1 if x[j] > cut else -1)
            return 1 if total > 0 else -1

        self._vote = lambda X: [label(x) for x in X]


class Matrices(Hidden):
    def fit(self, X, y):
        labels, terms = np.asmatrix(y).T, []
        D = np.asmatrix(np.ones((len(y), 1))) / len(y)  # start
        for _ in range(self.rounds):
            rule = search(X, y, D)
            h = np.asmatrix(stump(X, *rule)).T
            error = D.T * (h != labels)  # error
            alpha = (np.log((1 - error) / error) / 2).item()  # step
            terms.append((alpha, rule))
            D = np.multiply(D, np.exp(-alpha * np.multiply(h, labels)))  # update
            D = D / D.sum()  # update
        self._vote = voter(terms)


class Frames(Hidden):
    def fit(self, X, y):
        rows, terms = pd.DataFrame({"y": y, "w": 1 / len(y)}), []
        for _ in range(self.rounds):
            rule = search(X, y, rows["w"])
            rows["h"] = stump(X, *rule)
            error = rows["w"][rows["h"] != rows["y"]].sum() / rows["w"].sum()  # error
            alpha = np.log((1 - error) / error) / 2  # step
            terms.append((alpha, rule))
            rows["w"] *= np.exp(-alpha * rows["h"] * rows["y"])  # update
        self._vote = voter(terms)


class Methods(Hidden):
    def fit(self, X, y):
        terms = []
        self._begin(y)
        for _ in range(self.rounds):
            rule = search(X, y, self.w)
            wrong = stump(X, *rule) != y
            terms.append((self._say(wrong), rule))
            self._shift(wrong, terms[-1][0])
        self._vote = voter(terms)

    def _begin(self, y):
        self.w = np.ones(len(y))  # start

    def _say(self, wrong):
        error = np.average(wrong, weights=self.w)  # error
        return np.log((1 - error) / error)  # step

    def _shift(self, wrong, say):
        self.w[wrong] *= np.exp(say)  # update


class UpdatesFirst(Hidden):
    def fit(self, X, y):
        terms = []
        for _ in range(self.rounds):
            if not terms:
                w = np.ones(len(y))  # start
            else:
                w = w * np.exp(-terms[-1][0] * y * stump(X, *terms[-1][1]))  # update
            rule = search(X, y, w)
            error = w[stump(X, *rule) != y].sum() / w.sum()  # error
            terms.append((np.log((1 - error) / error) / 2, rule))  # step
        self._vote = voter(terms)


class Rearranged(Hidden):
    """What it votes with is not what its rounds worked out, but the vote comes to the same."""

    def fit(self, X, y):
        w, terms = np.ones(len(y)), []
        for _ in range(self.rounds):
            rule = search(X, y, w)
            h = stump(X, *rule)
            alpha = np.log(w[h == y].sum() / w[h != y].sum()) / 2  # step
            terms.append((alpha, rule))
            w = w * np.exp(-alpha * y * h)  # update
        self._vote = voter(self._finished(terms))


class Shares(Rearranged):
    def _finished(self, terms):
        total = sum(alpha for alpha, _ in terms)
        return [(alpha / total, rule) for alpha, rule in terms]


class Sorted(Rearranged):
    def _finished(self, terms):
        return sorted(terms)


class Totals(Rearranged):
    def _finished(self, terms):
        rules = {rule for _, rule in terms}
        return [(sum(alpha for alpha, other in terms if other == rule), rule) for rule in rules]


def training_errors(X, y, rounds):
    w, scores, curve = np.ones(len(y)) / len(y), np.zeros(len(y)), []  # start
    for _ in range(rounds):
        h = stump(X, *search(X, y, w))
        error = w @ (h != y)  # error
        alpha = np.log((1 - error) / error) / 2  # step
        scores += alpha * h
        curve.append(np.mean(scores * y <= 0))
        w = np.exp(-scores * y) / np.exp(-scores * y).sum()  # update
    return curve


RIGHT = [
    *(Plain, Betas, Logarithms, Singles, Dictionaries, Matrices, Frames, Methods, UpdatesFirst),
    *(Shares, Sorted, Totals, training_errors),
]
