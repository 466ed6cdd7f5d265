"""Checking an implementation: talking to it, running the trials, and shrinking what fails."""
