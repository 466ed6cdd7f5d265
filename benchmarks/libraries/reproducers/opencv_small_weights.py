import cv2
import numpy as np

features, labels = np.float32([[0], [0]]), np.int32([0, 1])
for name, scale in ("gives", 2**-60), ("right", 1):
    weights = np.float32([scale, 3 * scale])
    model = cv2.ml.Boost.create()
    model.setBoostType(cv2.ml.BOOST_DISCRETE)
    model.setWeakCount(1)
    model.train(cv2.ml.TrainData.create(features, cv2.ml.ROW_SAMPLE, labels, sampleWeights=weights))
    score = model.predict(features, flags=cv2.ml.DTREES_PREDICT_SUM)[1][0, 0]
    print(f"{name}: α = {abs(score) / 2:.4f}")
