"""AdaBoost as plain functions, with a dictionary for each stump. Labels are 0 and 1."""

import numpy as np


def stump_classify(data, dim, thresh, ineq):
    if ineq == "lt":
        return (data[:, dim] <= thresh).astype(int)
    return (data[:, dim] > thresh).astype(int)


def build_stump(data, labels, D):
    best_stump = {}
    lowest = np.inf
    for dim in range(data.shape[1]):
        candidates = np.unique(data[:, dim])
        is_low = data[:, dim] <= candidates.reshape(-1, 1)
        for ineq, guess in (("lt", is_low), ("gt", ~is_low)):
            wrong = guess != labels
            weighted_errors = wrong.dot(D)
            k = weighted_errors.argmin()
            if weighted_errors[k] < lowest:
                lowest = weighted_errors[k]
                best_stump = {"dim": dim, "thresh": candidates[k], "ineq": ineq}
    return best_stump


def ada_train(data, labels, num_iter=20):
    data = np.array(data, dtype=float)
    labels = np.array(labels)
    m = data.shape[0]
    D = np.ones(m) / m
    classifiers = []
    for _ in range(num_iter):
        stump = build_stump(data, labels, D)
        estimate = stump_classify(data, stump["dim"], stump["thresh"], stump["ineq"])
        err = D[estimate != labels].sum()
        if err >= 0.5:
            break
        alpha = 0.5 * np.log((1.0 - err) / max(err, 1e-16))
        stump["alpha"] = alpha
        classifiers.append(stump)
        if err == 0:
            break
        agreement = np.where(estimate == labels, 1, -1)
        D = D * np.exp(-alpha * agreement)
        D = D / D.sum()
    return classifiers


def ada_classify(data, classifiers):
    data = np.array(data, dtype=float)
    aggregate = np.zeros(data.shape[0])
    for stump in classifiers:
        votes = stump_classify(data, stump["dim"], stump["thresh"], stump["ineq"])
        aggregate += stump["alpha"] * (2 * votes - 1)
    return (aggregate > 0).astype(int)
