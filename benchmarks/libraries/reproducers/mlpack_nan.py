import mlpack
import numpy as np

model = mlpack.Adaboost(iterations=1).fit(training=np.zeros((2, 1)), labels=np.array([0, 1]))
print("gives: probabilities", model.predict_proba(np.zeros((1, 1)))[0])
print("right: probabilities [0.5 0.5]")
