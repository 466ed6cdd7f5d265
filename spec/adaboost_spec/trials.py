"""A trial: a case, and perhaps a variation of it that must give the same model."""

import msgspec

from adaboost_spec.cases import Case


class Trial(msgspec.Struct, frozen=True, eq=False):
    family: str
    case: Case
    variation: str | None = None
