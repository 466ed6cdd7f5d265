"""Directed examples and Hypothesis strategies that reach the hard places."""
