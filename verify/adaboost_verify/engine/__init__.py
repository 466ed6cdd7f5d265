"""Running the trials, and shrinking what fails."""
