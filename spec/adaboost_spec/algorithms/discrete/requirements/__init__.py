"""The clauses that bind an implementation, one module for each family."""
