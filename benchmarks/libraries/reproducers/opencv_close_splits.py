import cv2
import numpy as np

# The first column has no edge. The second has an edge of 3e-5, and gives labels 0 1 0 1.
features = np.float32([[0, 0], [0, 1], [1, 0], [1, 1]] * 2)
labels, weights = np.int32([0, 1, 0, 1, 1, 0, 1, 0]), np.float32([8193] * 4 + [8192] * 4)
model = cv2.ml.Boost.create()
model.setBoostType(cv2.ml.BOOST_DISCRETE)
model.setWeakCount(1)
model.setMinSampleCount(1)
model.setWeightTrimRate(0)
model.train(cv2.ml.TrainData.create(features, cv2.ml.ROW_SAMPLE, labels, sampleWeights=weights))
print("gives: labels", model.predict(features[:4])[1].ravel())
print("right: labels [0. 1. 0. 1.]")
