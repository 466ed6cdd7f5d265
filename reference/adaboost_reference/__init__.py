"""Plain NumPy AdaBoost."""
