"""The distribution of the margins."""

import numpy as np


def mass_up_to(margins: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The margins in order, and the weight of the rows up to each."""
    order = np.argsort(margins)
    return margins[order], np.cumsum(weights[order])
