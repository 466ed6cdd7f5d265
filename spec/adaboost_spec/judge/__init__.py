"""Judging a run of any algorithm: replay it, search for what it hides, apply the clauses."""
