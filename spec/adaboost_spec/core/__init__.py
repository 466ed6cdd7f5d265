"""The terms in which any boosting algorithm is specified."""
