"""Output formats. Each only reads a report."""
