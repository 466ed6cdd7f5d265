"""Functions from a lab notebook, which keep the model in arrays made ahead of the loop."""

import numpy as np


def stump_predict(X, dim, thresh, sign):
    return sign * np.where(X[:, dim] > thresh, 1, -1)


def fit_stump(X, y, w):
    best_edge = -1.0
    for d in range(X.shape[1]):
        values, index = np.unique(X[:, d], return_inverse=True)
        mass = np.bincount(index, weights=w * y)
        edges = mass.sum() - 2 * np.cumsum(mass)
        k = np.argmax(np.abs(edges))
        if abs(edges[k]) > best_edge:
            best_edge = abs(edges[k])
            dim = d
            thresh = values[k]
            sign = 1 if edges[k] > 0 else -1
    return dim, thresh, sign


def ada_train(X, y, M):
    X = np.asarray(X, dtype=float)
    N = X.shape[0]
    w = np.ones(N) / N
    alpha = np.zeros(M)
    params = []

    for m in range(M):
        dim, thresh, sign = fit_stump(X, y, w)
        pred = stump_predict(X, dim, thresh, sign)
        err = w[pred != y].sum()
        if err >= 0.5:
            break

        alpha[m] = 0.5 * np.log((1 - err) / max(err, 1e-16))
        params.append((dim, thresh, sign))
        if err == 0:
            break

        w = w * np.exp(-alpha[m] * y * pred)
        w /= np.sum(w)

    return alpha[: len(params)], params


def ada_predict(X, alpha, params):
    X = np.asarray(X, dtype=float)
    H = np.zeros((X.shape[0], len(params)))
    for m, (dim, thresh, sign) in enumerate(params):
        H[:, m] = stump_predict(X, dim, thresh, sign)
    return np.where(H @ alpha >= 0, 1, -1)
