"""Running Python code as a target: the worker process, and working out how to call the code."""
