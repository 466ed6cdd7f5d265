"""Discrete AdaBoost for two classes."""
