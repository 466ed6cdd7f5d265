"""One folder for each algorithm, all with the same files."""
