"""What a weak learner can choose from, and by which criteria."""
