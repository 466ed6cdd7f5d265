"""A first-year exercise: plain functions that loop over the rows, without NumPy."""

import math


def stump_says(stump, row):
    column, cut, left_label = stump
    if float(row[column]) <= cut:
        return left_label
    return -left_label


def learn_stump(rows, labels, weights):
    positive = sum(w for w, label in zip(weights, labels, strict=True) if label == 1)
    total = sum(weights)
    best_stump = None
    best_error = math.inf
    for column in range(len(rows[0])):
        by_value = {}
        for i in range(len(rows)):
            value = float(rows[i][column])
            by_value[value] = by_value.get(value, 0.0) + weights[i] * labels[i]

        error = positive
        for cut in sorted(by_value):
            error -= by_value[cut]
            if error < best_error:
                best_error = error
                best_stump = (column, cut, 1)
            if total - error < best_error:
                best_error = total - error
                best_stump = (column, cut, -1)
    return best_stump


def adaboost(rows, labels, num_rounds):
    n = len(rows)
    weights = [1.0 / n] * n
    ensemble = []
    for _ in range(num_rounds):
        stump = learn_stump(rows, labels, weights)

        total_error = 0.0
        for i in range(n):
            if stump_says(stump, rows[i]) != labels[i]:
                total_error += weights[i]
        if total_error >= 0.5:
            break

        say = 0.5 * math.log((1 - total_error) / max(total_error, 1e-16))
        ensemble.append((stump, say))
        if total_error == 0:
            break

        for i in range(n):
            if stump_says(stump, rows[i]) == labels[i]:
                weights[i] *= math.exp(-say)
            else:
                weights[i] *= math.exp(say)
        norm = sum(weights)
        for i in range(n):
            weights[i] /= norm
    return ensemble


def classify(ensemble, row):
    score = 0.0
    for stump, say in ensemble:
        score += say * stump_says(stump, row)
    return 1 if score > 0 else -1
