"""Implementations of AdaBoost, right and wrong, that the suite is measured on."""

from catalogue.base import AdaBoost
from catalogue.correct import CORRECT
from catalogue.shapes import SHAPES
from catalogue.views import LEVELS, view
from catalogue.wrong import WRONG

__all__ = ["CORRECT", "LEVELS", "SHAPES", "WRONG", "AdaBoost", "view"]
