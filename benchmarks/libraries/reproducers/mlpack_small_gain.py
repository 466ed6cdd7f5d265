import mlpack
import numpy as np

counts = [2501, 2500, 2500, 2501]
features, labels = np.repeat([[0.0], [0], [1], [1]], counts, 0), np.repeat([0, 1, 0, 1], counts)
model = mlpack.Adaboost(iterations=1).fit(training=features, labels=labels)
print("gives: mistakes", np.sum(model.predict(features) != labels))
print("right: mistakes 5000")
