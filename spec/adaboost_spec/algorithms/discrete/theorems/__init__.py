"""The facts of the theory, one module for each family."""

from adaboost_spec.algorithms.discrete.theorems import direction, margin, population, step

__all__ = ["direction", "margin", "population", "step"]
