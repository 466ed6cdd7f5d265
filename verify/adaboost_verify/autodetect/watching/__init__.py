"""Watching a Python program's own variables, to see the rounds that its methods hide."""
