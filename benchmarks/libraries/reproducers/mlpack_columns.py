import mlpack
import numpy as np

model = mlpack.Adaboost(iterations=1).fit(training=np.zeros((3, 1)), labels=np.array([1, 1, 0]))
point = np.zeros((1, 1))
print("gives: label", model.predict(point), "with probabilities", model.predict_proba(point)[0])
print("right: label [1] with probabilities [0. 1.]")
