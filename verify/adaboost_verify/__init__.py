"""Check any AdaBoost implementation, and audit any trained model."""
