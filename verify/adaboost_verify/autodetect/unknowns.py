"""The stand-in for a required argument whose meaning is not known.

Nothing can be done with it but to keep it and to print it. So a fit that gets through did not
depend on it, and one that does not names the argument in its error.
"""

import re
from typing import NoReturn


class _Unknown:
    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError(f"'{type(self).__name__}' object has no value")

    __bool__ = __eq__ = __ne__ = __hash__ = _refuse

    def __deepcopy__(self, _: object) -> "_Unknown":
        return self


def unknown(name: str) -> object:
    return type(f"Unknown[{name}]", (_Unknown,), {})()


def unknowns_in(error: BaseException) -> list[str]:
    """The names of the arguments whose stand-ins caused the error."""
    return re.findall(r"Unknown\[(\w+)\]", str(error))
