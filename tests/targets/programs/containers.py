"""Programs that work on one kind of container only."""

import numpy as np
from package.loop import boosted, voted


class OnDataFrames:
    def __init__(self, num_trees=5):
        self.num_trees = num_trees

    def fit(self, df, target):
        self.columns = list(df.columns)
        self.terms = boosted(df.to_numpy(), target.to_numpy(), self.num_trees)

    def predict(self, df):
        labels = voted(self.terms, df[self.columns].to_numpy())
        return df.assign(prediction=labels)["prediction"]


class OnNamedColumns(OnDataFrames):
    def fit(self, df, target):
        super().fit(df[[name for name in df if not name.startswith("id")]], target)


class OnLists:
    def train(self, examples, answers, iterations):
        if not examples or answers.count(1) + answers.count(-1) != len(examples):
            raise ValueError("every example needs an answer of 1 or -1")
        self.terms = boosted(examples, answers, iterations)

    def classify(self, example):
        return int(voted(self.terms, [list(map(float, example))])[0])


class OnColumnOfLabels:
    def fit(self, X, Y, num_iter=10):
        self.terms = boosted(X, Y[:, 0], num_iter)

    def predict(self, X):
        return voted(self.terms, X)[:, None]


class OnOneTable:
    """The label is the last column, of the rows to predict too."""

    def __init__(self, dataset, T):
        self.dataset, self.T = dataset, T

    def fit(self):
        self.terms = boosted(self.dataset.iloc[:, :-1], self.dataset.iloc[:, -1], self.T)

    def predict(self, dataset):
        return voted(self.terms, dataset.iloc[:, :-1])


class AnswersTrueOrFalse:
    def fit(self, X, y, rounds=10):
        self.terms = boosted(X, np.where(y > 0, 1, -1), rounds)

    def predict(self, X):
        return (label > 0 for label in voted(self.terms, X))


class OnATargetColumn:
    def fit(self, df, target_col, n_stumps=5):
        self.columns = df.columns.drop(target_col)
        self.terms = boosted(df[self.columns], df[target_col], n_stumps)

    def predict(self, df):
        return voted(self.terms, df[self.columns])


class OnAColumnForEachExample:
    def fit(self, X, y, T):
        assert X.shape[1] == len(y)
        self.terms = boosted(X.T, y, T)

    def predict(self, X):
        return voted(self.terms, X.T)
