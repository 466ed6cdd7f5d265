"""High-precision oracles."""
