"""The cases that reach the hard places of this algorithm."""
