from math import log

from sklearn.ensemble import AdaBoostClassifier

model = AdaBoostClassifier(n_estimators=1).fit([[0], [0]], [0, 1], sample_weight=[1e-300, 1])
print(f"gives: α = {model.estimator_weights_[0] / 2:.2f}")
print(f"right: α = {log(1e300) / 2:.2f}")
