"""The numbers of AdaBoost in high precision or exactly, by other routes than its formulas."""
