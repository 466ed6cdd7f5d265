import mlpack
import numpy as np

features, labels = np.arange(32.0).reshape(-1, 1), np.repeat([0, 1, 0], [12, 8, 12])
model = mlpack.Adaboost(iterations=100).fit(training=features, labels=labels)
print("gives: training error", np.mean(model.predict(features) != labels))
print("right: training error 0.0")
