import cv2
import numpy as np

features, labels, weights = np.float32([[0], [0]]), np.int32([0, 1]), np.float32([2**-20, 1])
model = cv2.ml.Boost.create()
model.setBoostType(cv2.ml.BOOST_DISCRETE)
model.setWeakCount(1)
model.train(cv2.ml.TrainData.create(features, cv2.ml.ROW_SAMPLE, labels, sampleWeights=weights))
print(f"gives: α = {model.predict(features, flags=cv2.ml.DTREES_PREDICT_SUM)[1][0, 0] / 2:.3f}")
print(f"right: α = {np.log(2**20) / 2:.3f}")
