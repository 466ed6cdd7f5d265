"""Arrays of numbers, and how they travel as JSON."""

import math
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np

# JSON has no NaN or infinity, so they travel as these strings.
Number = float | Literal["NaN", "Infinity", "-Infinity"]

_NUMBER = {"anyOf": [{"type": "number"}, {"enum": ["NaN", "Infinity", "-Infinity"]}]}
_VECTOR = {"type": "array", "items": _NUMBER}
_MATRIX = {"type": "array", "items": _VECTOR}

Vector = Annotated[np.ndarray, msgspec.Meta(extra_json_schema=_VECTOR)]
Matrix = Annotated[np.ndarray, msgspec.Meta(extra_json_schema=_MATRIX)]

Decoded = TypeVar("Decoded")


def number(value: float) -> Number:
    """The JSON form of one number."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return float(value)


def encode(value: object) -> bytes:
    """One line of JSON for a struct that may hold arrays."""
    return msgspec.json.encode(value, enc_hook=_to_lists)


def decode(text: bytes, kind: type[Decoded]) -> Decoded:
    """Parse and validate JSON. Raises `msgspec.DecodeError`, which names the field at fault."""
    try:
        return msgspec.json.decode(text, type=kind, dec_hook=_to_array)
    except (RecursionError, UnicodeDecodeError) as error:
        raise msgspec.DecodeError(f"JSON is malformed: {error}") from None


def _to_lists(array: np.ndarray | np.generic) -> Any:
    if np.isfinite(array).all():
        return array.tolist()
    return np.vectorize(number, otypes=[object])(array).tolist()


def _to_array(_: type, lists: Any) -> np.ndarray:
    nested = isinstance(lists, list) and bool(lists) and isinstance(lists[0], list)
    numbers: Any
    try:
        numbers = msgspec.convert(lists, list[list[Number]] if nested else list[Number])
    except msgspec.ValidationError as error:
        # To a plain ValueError, msgspec adds the name of the field.
        raise ValueError(str(error).replace(" - at `$", " in entry `")) from None
    if nested and len({len(row) for row in numbers}) > 1:
        raise ValueError("Expected rows of one length")
    return np.array(numbers, dtype=np.float64)
