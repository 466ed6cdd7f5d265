"""What a comparison is about. These keys are stored in users' files, so none may ever change."""

from enum import StrEnum


class Quantity(StrEnum):
    FIT = "fit"
    GUARD = "guard"
    SHAPE = "shape"
    INPUTS = "inputs"
    MODEL = "model"
    POLICY = "policy"

    FIRST_WEIGHT = "first-weight"
    WEIGHT = "weight"
    NEW_WEIGHT = "new-weight"
    NEW_ERROR = "new-error"
    MASS_OF_MISTAKES = "mass-of-mistakes"

    RULE = "rule"
    RULE_OUTPUT = "rule-output"
    STORED_RULE = "stored-rule"
    SKIPPED_RULE = "skipped-rule"
    SPLIT = "split"
    PROGRESS = "progress"
    ROUND_COUNT = "round-count"

    ERROR = "error"
    COEFFICIENT = "coefficient"
    NORMALISER = "normaliser"

    LOSS = "loss"
    LOSS_CHANGE = "loss-change"
    LARGEST_TERM = "largest-term"
    TRAINING_ERROR = "training-error"
    ERROR_AFTER_PERFECT_RULE = "error-after-perfect-rule"
    ERROR_AFTER_FIRST_PERFECT_RULE = "error-after-first-perfect-rule"
    LARGEST_MARGIN = "largest-margin"
    MARGIN_MASS = "margin-mass"
    ESTIMATE = "estimate"

    SCORE = "score"
    LABEL = "label"
    STRAY_LABEL = "stray-label"
    TRAINING_LABELS = "training-labels"
    STAGE_COUNT = "stage-count"
    STAGED_SCORE = "staged-score"
    STAGED_LABEL = "staged-label"
    PROBABILITY = "probability"
    PROBABILITY_SUM = "probability-sum"
    PROBABILITY_RANGE = "probability-range"
    PROBABILITY_SIDE = "probability-side"
    PROBABILITY_FALL = "probability-fall"
