"""AdaBoost in its first form, with lists: the right rows shrink by beta. Labels are 0 and 1."""

import math


def classify(rule, row):
    feature, cut, high_label = rule
    return high_label if row[feature] > cut else 1 - high_label


def weak_learn(rows, labels, p):
    best_rule, best_loss = None, math.inf
    for feature in range(len(rows[0])):
        ordered = sorted((row[feature], i) for i, row in enumerate(rows))
        # With the cut below every row, all are called 1.
        loss = sum(p[i] for i in range(len(rows)) if labels[i] == 0)
        for position, (value, i) in enumerate(ordered):
            loss += p[i] if labels[i] == 1 else -p[i]
            if position + 1 < len(ordered) and ordered[position + 1][0] == value:
                continue
            if loss < best_loss:
                best_rule, best_loss = (feature, value, 1), loss
            if 1 - loss < best_loss:
                best_rule, best_loss = (feature, value, 0), 1 - loss
    return best_rule


def train(rows, labels, T):
    n = len(rows)
    weights = [1 / n] * n
    ensemble = []
    for _ in range(T):
        total = sum(weights)
        weights = [weight / total for weight in weights]
        rule = weak_learn(rows, labels, weights)
        guesses = [classify(rule, row) for row in rows]

        epsilon = 0.0
        for i in range(n):
            if guesses[i] != labels[i]:
                epsilon += weights[i]
        if epsilon >= 0.5:
            break

        beta = max(epsilon, 1e-16) / (1 - epsilon)
        ensemble.append((rule, beta))
        if epsilon == 0:
            break
        for i in range(n):
            if guesses[i] == labels[i]:
                weights[i] *= beta
    return ensemble


def predict(ensemble, row):
    votes_for_one = 0.0
    all_votes = 0.0
    for rule, beta in ensemble:
        say = math.log(1 / beta)
        if classify(rule, row) == 1:
            votes_for_one += say
        all_votes += say
    return 1 if votes_for_one >= all_votes / 2 else 0
