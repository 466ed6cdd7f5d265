"""Auditing a trained model against its training data."""
