"""Where a number comes from, what a run shows, and the stages of a round."""

from enum import Flag, StrEnum, auto


class Evidence(StrEnum):
    # The program reported it, or it was watched.
    OBSERVED = "observed"
    # A search filled it in, and the program's outputs would have shown another value.
    INFERRED = "inferred"
    # The replay worked it out.
    DERIVED = "derived"


class Shown(Flag):
    """The parts of a run that a clause may need."""

    PREDICTIONS = auto()
    SCORES = auto()
    PROBABILITIES = auto()
    RULES = auto()
    STEPS = auto()
    ERRORS = auto()
    NORMALISERS = auto()
    WEIGHTS = auto()
    INPUTS = auto()

    OUTPUTS = PREDICTIONS | SCORES
    # The finished model itself, of which the steps alone say nothing.
    MODEL = OUTPUTS | RULES
    ANYTHING = MODEL | STEPS


class Stage(StrEnum):
    START = "start"
    RULE = "rule"
    ERROR = "error"
    STEP = "step"
    UPDATE = "update"
    VOTE = "vote"


class Gap(StrEnum):
    """Why a case, or a part of one, was not judged."""

    REFUSED = "refused"
    SILENT = "silent"
    LEFT_OUT = "left-out"
    TOO_SLOW = "too-slow"
    TOO_WIDE = "too-wide"
    UNDECIDED = "undecided"
