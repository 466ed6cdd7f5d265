"""What the user named, taken apart into a maker of models and the settings that came with it."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from adaboost_verify.adapter import unrecognised
from adaboost_verify.autodetect.signatures import (
    FIT_METHODS,
    PREDICT_METHODS,
    Role,
    Slot,
    call,
    method_name,
    parameters_of,
    required_names,
    role_of,
    slots_of,
)
from adaboost_verify.errors import CannotRun

_SET_BY_EACH_CASE: tuple[Role, ...] = ("rounds", "features", "labels", "weights")


@dataclass(frozen=True)
class Subject:
    name: str
    # A class, a function that returns an unfitted model, or a function that fits.
    maker: Callable[..., Any]
    # The class of the first two.
    kind: type | None
    slots: list[Slot]
    # The values that an instance or a partial came with, and those of --param.
    preset: dict[Slot, Any]
    given: dict[Slot, Any]


def subject_of(target: Any, parameters: dict[str, Any]) -> Subject:
    preset: dict[str, Any] = {}
    if isinstance(target, partial) and not target.args:
        target, preset = target.func, target.keywords
    if not isinstance(target, type) and method_name(target, FIT_METHODS):
        target, preset = type(target), _configuration(target)
    if not callable(target):
        raise unrecognised(f"{target!r:.60} is neither a class nor a function.")
    product = None if isinstance(target, type) else _product(target, preset | parameters)
    if product is not None and not parameters_of(target):
        return subject_of(product, parameters)
    kind = target if isinstance(target, type) else None if product is None else type(product)
    name, slots = _name(target), slots_of(target, kind)
    if kind is not None and method_name(kind, PREDICT_METHODS) is None:
        raise unrecognised(f"{name} has no predict method.")
    kept = {
        slot: preset[slot.name]
        for slot in slots
        if slot.stage == 0 and slot.name in preset and slot.role not in (*_SET_BY_EACH_CASE, "seed")
    }
    # Keywords of a partial that no signature mentions still have to reach it.
    unlisted = {key: preset[key] for key in preset.keys() - {slot.name for slot in slots}}
    kept |= {Slot(0, key): value for key, value in unlisted.items()}
    return Subject(name, target, kind, slots, kept, _given(name, slots, parameters))


def looks_like_boosting(target: Any) -> bool:
    """Whether a class or function is worth checking when the user names only its file."""
    is_class = isinstance(target, type)
    if is_class and method_name(target, PREDICT_METHODS) is None:
        return False
    roles = {slot.role for slot in slots_of(target, target if is_class else None)}
    is_named = "boost" in target.__name__.lower()
    if is_class:
        return is_named or "rounds" in roles
    return "labels" in roles and (is_named or "rounds" in roles)


def _name(maker: Any) -> str:
    name = getattr(maker, "__qualname__", type(maker).__name__)
    package = str(getattr(maker, "__module__", "")).partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None)
    return f"{name} ({package} {version})" if version else name


def _product(factory: Callable[..., Any], known: dict[str, Any]) -> Any:
    """An unfitted model, if the function makes one. A function that takes the data does not."""
    required = required_names(factory)
    unset = [name for name in required if name not in known]
    if sum(role_of(name, True) not in ("rate", "depth", "seed") for name in unset) > 1:
        return None
    with suppress(Exception):
        product = call(factory, {name: known.get(name, 1) for name in required})
        return product if method_name(product, FIT_METHODS) else None
    return None


def _configuration(instance: Any) -> dict[str, Any]:
    """The constructor's arguments, where the instance remembers them and they are not defaults."""
    kind = type(instance)
    defaults = {each.name: each.default for each in parameters_of(kind)}
    names = [slot.name for slot in slots_of(kind, None)]
    attributes = {name: name if hasattr(instance, name) else kept_as(kind, name) for name in names}
    values = {name: getattr(instance, kept) for name, kept in attributes.items() if kept}
    return {
        name: value for name, value in values.items() if not _is_same(value, defaults.get(name))
    }


def kept_as(kind: type, name: str) -> str | None:
    """The attribute in which the constructor puts an argument."""
    marker = object()
    with suppress(Exception):
        made = call(kind, dict.fromkeys(required_names(kind), 1) | {name: marker})
        return next(str(attribute) for attribute, value in vars(made).items() if value is marker)
    return None


def _is_same(value: Any, default: Any) -> bool:
    return value is default or bool(np.isscalar(value) and value == default)


def _given(name: str, slots: list[Slot], parameters: dict[str, Any]) -> dict[Slot, Any]:
    by_name = {slot.name: slot for slot in slots}
    for parameter in parameters:
        if parameter not in by_name:
            raise CannotRun(f"{name} has no parameter {parameter}. It has: {', '.join(by_name)}.")
        rivals = [slot for slot in slots if slot.role == by_name[parameter].role]
        if by_name[parameter].role in _SET_BY_EACH_CASE and len(rivals) == 1:
            raise CannotRun(f"Leave out --param {parameter}: each case sets it.")
    return {by_name[parameter]: value for parameter, value in parameters.items()}
