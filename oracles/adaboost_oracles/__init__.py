"""The numbers of AdaBoost in high precision or exactly, by other routes than its formulas.

Start with `runs`, which holds a whole run.
"""

from adaboost_oracles.runs import Round, Run, boost

__all__ = ["Round", "Run", "boost"]
