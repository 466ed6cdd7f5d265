"""The containers in which from-scratch code expects its data."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np


class Container(NamedTuple):
    # From a table of features, and from a value for each row.
    table: Callable[[np.ndarray], Any] = np.asarray
    column: Callable[[np.ndarray], Any] = np.asarray
    # Whether each table ends with a column of labels, even one that is only to be predicted.
    labelled: bool = False
    # Narrower data gets its columns again, which offers a learner no rule that it did not have.
    least_columns: int = 1

    def widened(self, features: np.ndarray) -> np.ndarray:
        columns = features.shape[1]
        if columns >= self.least_columns:
            return features
        return features.take(range(self.least_columns), axis=1, mode="wrap")

    def points(self, points: np.ndarray) -> Any:
        points = self.widened(points)
        filler = np.ones((len(points), 1), points.dtype)
        return self.table(np.hstack([points, filler]) if self.labelled else points)

    def rows(self, points: np.ndarray) -> list[Any]:
        table = self.points(points)
        return [row for _, row in table.iterrows()] if hasattr(table, "iterrows") else list(table)


def containers() -> Iterator[Container]:
    """The likeliest first."""
    yield Container()
    yield Container(np.ndarray.tolist, np.ndarray.tolist)
    yield Container(column=lambda values: values[:, None])
    if find_spec("pandas"):
        import pandas as pd

        yield Container(pd.DataFrame, pd.Series)
        yield Container(pd.DataFrame)
        yield Container(lambda table: pd.DataFrame(table).add_prefix("x"), pd.Series)
    yield Container(np.transpose)
    yield Container(_matrix, lambda values: _matrix(values).T)


def _matrix(values: np.ndarray) -> np.ndarray:
    return values.view(np.matrix)
