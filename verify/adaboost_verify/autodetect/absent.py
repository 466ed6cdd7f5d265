"""What a name stands for when the statement that should have bound it has failed."""

from copy import copy
from typing import NoReturn

_OPERATORS = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift"
_USES = (
    "call getitem setitem iter next len contains bool int float index round neg pos abs invert "
    "eq ne lt le gt ge str format fspath enter exit array mro_entries instancecheck subclasscheck"
)


class Absent:
    """It may be passed around, as may its attributes. Any real use raises the failure."""

    def __init__(self, failure: Exception) -> None:
        self.__failure__ = failure

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


def _fail(absent: Absent, *_: object, **__: object) -> NoReturn:
    raise copy(absent.__failure__)


for _name in [*_USES.split(), *(side + each for each in _OPERATORS.split() for side in ("", "r"))]:
    setattr(Absent, f"__{_name}__", _fail)
