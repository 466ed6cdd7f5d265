"""The executable specification of binary, discrete AdaBoost."""
