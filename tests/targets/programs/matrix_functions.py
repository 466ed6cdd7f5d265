"""Functions on NumPy matrices: stumps are dicts found on a grid, and another function votes."""

import numpy as np


def stumpClassify(dataMatrix, dimen, threshVal, threshIneq):
    below = dataMatrix[:, dimen] <= threshVal
    return np.where(below == (threshIneq == "lt"), -1.0, 1.0)


def buildStump(dataMatrix, labelMat, D):
    bestStump, minError = {}, np.inf
    for i in range(dataMatrix.shape[1]):
        low, high = float(dataMatrix[:, i].min()), float(dataMatrix[:, i].max())
        for j in range(-1, 11):
            for inequal in ["lt", "gt"]:
                threshVal = low + j * (high - low) / 10
                errArr = stumpClassify(dataMatrix, i, threshVal, inequal) != labelMat
                weightedError = (D.T * errArr).item()
                if weightedError < minError:
                    minError, bestStump = (
                        weightedError,
                        {"dim": i, "at": threshVal, "ineq": inequal},
                    )
    return bestStump, minError


def adaBoostTrainDS(dataArr, classLabels, numIt=40):
    dataMatrix, labelMat = np.asmatrix(dataArr), np.asmatrix(classLabels).T
    D = np.asmatrix(np.ones(labelMat.shape) / len(labelMat))
    weakClassArr, aggClassEst = [], np.zeros(labelMat.shape)
    for _ in range(numIt):
        stump, error = buildStump(dataMatrix, labelMat, D)
        stump["alpha"] = 0.5 * np.log((1.0 - error) / max(error, 1e-16))
        weakClassArr.append(stump)
        classEst = stumpClassify(dataMatrix, stump["dim"], stump["at"], stump["ineq"])
        D = np.multiply(D, np.exp(np.multiply(-stump["alpha"] * labelMat, classEst)))
        D = D / D.sum()
        aggClassEst += stump["alpha"] * classEst
        print("total error:", (np.sign(aggClassEst) != labelMat).mean())
        if (np.sign(aggClassEst) == labelMat).all():
            break
    return weakClassArr, aggClassEst


def adaClassify(datToClass, classifierArr):
    dataMatrix = np.asmatrix(datToClass)
    aggClassEst = np.asmatrix(np.zeros((len(dataMatrix), 1)))
    for each in classifierArr:
        classEst = stumpClassify(dataMatrix, each["dim"], each["at"], each["ineq"])
        aggClassEst += each["alpha"] * classEst
    return np.sign(aggClassEst)
