"""One function takes the test set too, and returns an accuracy and its predictions."""

import numpy as np
from package.stump import Stump


def adaboost_clf(Y_train, X_train, Y_test, X_test, M, verbose):
    w, pred_test, total = np.ones(len(X_train)), np.zeros(len(X_test)), 0
    for m in range(M):
        stump = Stump(X_train, Y_train, w)
        miss = stump.predict(X_train) != Y_train
        err_m = np.average(miss, weights=w)
        alpha_m = 0.5 * np.log((1 - err_m) / err_m) if err_m else total + 1
        pred_test += alpha_m * stump.predict(X_test)
        total += alpha_m
        if verbose:
            print(m, err_m)
        if not err_m:
            break
        w = w * np.exp(2 * alpha_m * miss)
        w /= w.sum()
    return np.mean(np.sign(pred_test) == Y_test), np.sign(pred_test)
