"""The clauses, one module for each family."""
