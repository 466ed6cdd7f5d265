"""Telling from an exception that code was written for an older Python or library."""

import re

import numpy as np

_PYTHON_2_NAMES = {
    "xrange": "range",
    "unicode": "str",
    "basestring": "str",
    "long": "int",
    "unichr": "chr",
    "raw_input": "input",
    "reduce": "functools.reduce",
    "cmp": "a comparison",
}
_PYTHON_2_ATTRIBUTES = {
    "iteritems": "items",
    "itervalues": "values",
    "iterkeys": "keys",
    "has_key": "the operator `in`",
    "maxint": "maxsize",
    "izip": "zip",
    "imap": "map",
    "clock": "perf_counter",
}
_OLD_PANDAS_ATTRIBUTES = {
    "append": "pandas.concat",
    "applymap": "map",
    "as_matrix": "to_numpy",
    "get_value": "at",
    "get_values": "to_numpy",
    "icol": "iloc",
    "irow": "iloc",
    "iteritems": "items",
    "ix": "loc or iloc",
    "set_value": "at",
    "sort": "sort_values",
}
_WAS_A_LIST = r"'(dict_(keys|values|items)|map|filter|zip)'|'range' object (does not|has no)"
_REMOVED_FROM_NUMPY = r"`(np\.)?\w+` was (removed|a deprecated alias)"


def outdated(error: BaseException) -> str | None:
    """What the code was written for, and what takes the place of the part that is gone."""
    if isinstance(error, NameError) and error.name:
        return _replaced("Python 2", error.name, _PYTHON_2_NAMES) or _old_numpy_name(error.name)
    if isinstance(error, AttributeError) and re.search(_REMOVED_FROM_NUMPY, str(error)):
        return f"an older NumPy: {' '.join(str(error).split())}"
    if isinstance(error, AttributeError) and error.name:
        if type(error.obj).__module__.startswith("pandas"):
            return _replaced("an older pandas", error.name, _OLD_PANDAS_ATTRIBUTES)
        if isinstance(error.obj, dict | type(re)):
            return _replaced("Python 2", error.name, _PYTHON_2_ATTRIBUTES)
    if imported := re.search(r"cannot import name '(\w+)' from 'numpy'", str(error)):
        return _old_numpy_name(imported[1])
    if isinstance(error, TypeError) and str(error) == "order must be str, not int":
        return 'an older NumPy: the order of flatten and ravel is now "C" or "F", not a number.'
    if isinstance(error, TypeError | AttributeError) and re.search(_WAS_A_LIST, str(error)):
        return f"Python 2, where this was a list: {error}. Wrap it in list()."
    return None


def _replaced(version: str, name: str, successors: dict[str, str]) -> str | None:
    return f"{version}: {name} is gone. Use {successors[name]}." if name in successors else None


def _old_numpy_name(name: str) -> str | None:
    """A name that `from numpy import *` no longer brings. NumPy itself says what replaced it."""
    try:
        getattr(np, name)
    except AttributeError as error:
        return outdated(error)
    return None
