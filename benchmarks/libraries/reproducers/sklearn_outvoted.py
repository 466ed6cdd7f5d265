from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

features, labels = [[0], [1], [2], [3], [4], [5]], [0, 1, 0, 0, 0, 1]
model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=2, random_state=0)
model.fit(features, labels)
assert model.estimator_errors_[1] == 0
print("gives: labels", model.predict(features).tolist())
print("right: labels", labels)
