"""What the user named, taken apart into a maker of models and the settings that came with it."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from adaboost_verify.adapter import unrecognised
from adaboost_verify.autodetect.constants import held_counts
from adaboost_verify.autodetect.signatures import (
    COMPANION_NAMES,
    FIT,
    FIT_METHODS,
    MAKE,
    PREDICT_METHODS,
    Role,
    Slot,
    call,
    fit_method,
    is_harmless,
    is_named,
    method_name,
    parameters_of,
    required_names,
    role_of,
    slots_of,
    takes_keywords,
)
from adaboost_verify.autodetect.state import neighbours_of
from adaboost_verify.errors import CannotRun

_LIKELY_APPLIERS = r".*(predict|classify|vote|hypothesis).*|(ada|boost)*(pred|test|h)"
_POINTS = r".*(x|data|df|feat|sample|point|row|instance|example|input|test|vec|mat|set).*"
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
    given_to_predict: dict[str, Any]
    # Where it may hold a round count that no argument sets.
    held: list[Slot]
    # The functions beside a function, or the names of a model's methods, that may apply it.
    companions: list[Callable[..., Any] | str]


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
    kept = {
        slot: preset[slot.name]
        for slot in slots
        if slot.stage == MAKE
        and slot.name in preset
        and slot.role not in (*_SET_BY_EACH_CASE, "seed")
    }
    # Keywords of a partial that no signature mentions still have to reach it.
    unlisted = {key: preset[key] for key in preset.keys() - {slot.name for slot in slots}}
    kept |= {Slot(MAKE, key): value for key, value in unlisted.items()}
    bare = Subject(name, target, kind, slots, kept, {}, {}, held_counts(target), [])
    return _with_parameters(replace(bare, companions=_companions(target, kind)), parameters)


def _companions(maker: Any, kind: type | None) -> list[Callable[..., Any] | str]:
    """The likeliest first. None trains, for it would do so again with each call."""
    found: dict[str, Callable[..., Any] | str]
    if kind is None:
        functions = filter(inspect.isfunction, neighbours_of(maker))
        own = getattr(maker, "__name__", "")
        appliers = [each for each in functions if own not in each.__code__.co_names]
        found = {each.__name__: each for each in appliers if _may_take_points(each)}
    else:
        methods = [name for name in dir(kind) if inspect.isfunction(getattr(kind, name, None))]
        found = {name: name for name in methods if name != fit_method(kind)}
    names = [name for name in found if is_named(name, COMPANION_NAMES) and is_harmless(name)]
    names.sort(key=lambda name: not is_named(name, _LIKELY_APPLIERS))
    return [found[name] for name in names]


def _may_take_points(function: Callable[..., Any]) -> bool:
    has_the_argument = any(is_named(name, _POINTS) for name in required_names(function))
    return has_the_argument or is_named(function.__name__, _LIKELY_APPLIERS)


def looks_like_boosting(target: Any) -> bool:
    """Whether a class or function is worth checking when the user names only its file."""
    is_class = isinstance(target, type)
    roles = {slot.role for slot in slots_of(target, target if is_class else None)}
    has_the_name, has_a_count = "boost" in target.__name__.lower(), "rounds" in roles
    if is_class and method_name(target, PREDICT_METHODS) is None:
        return has_the_name and "features" in roles and fit_method(target) is not None
    if is_class or "labels" in roles:
        return has_the_name or has_a_count
    return has_the_name and has_a_count and "features" in roles


def may_have_a_count(target: Any) -> bool:
    """Whether anything of a class or function could set its number of rounds."""
    slots = slots_of(target, target if isinstance(target, type) else None)
    unnamed = [slot for slot in slots if slot.role is None and (slot.required or slot.may_count)]
    return bool(unnamed) or any(slot.role == "rounds" for slot in slots + held_counts(target))


def _name(maker: Any) -> str:
    name = getattr(maker, "__qualname__", type(maker).__name__)
    package = str(getattr(maker, "__module__", "")).partition(".")[0]
    module = sys.modules.get(package)
    # A plain file may have taken the version of a library with `import *`.
    version = getattr(module, "__version__", None) if hasattr(module, "__path__") else None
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


def _with_parameters(subject: Subject, parameters: dict[str, Any]) -> Subject:
    """Each goes where a signature names it, or else to the first that takes any keyword."""
    by_name = {slot.name: slot for slot in subject.slots}
    kind = subject.kind
    methods = [method_name(kind, PREDICT_METHODS) if kind else None, *subject.companions]
    appliers = [getattr(kind, each) if isinstance(each, str) else each for each in methods if each]
    of_predict = {parameter.name for each in appliers for parameter in parameters_of(each)}
    takers = {MAKE: subject.maker, FIT: getattr(kind, fit_method(kind) or "", None)}
    open_stages = [stage for stage, each in takers.items() if each and takes_keywords(each)]
    given, to_predict = {}, {}
    for name, value in parameters.items():
        if name in by_name:
            _check_is_settable(by_name[name], subject.slots)
            given[by_name[name]] = value
        elif name not in of_predict and open_stages:
            given[Slot(open_stages[0], name)] = value
        elif name in of_predict or any(map(takes_keywords, appliers[:1])):
            to_predict[name] = value
        else:
            raise CannotRun(
                f"{subject.name} has no parameter {name}. It has: {', '.join(by_name)}."
            )
    return replace(subject, given=given, given_to_predict=to_predict)


def _check_is_settable(slot: Slot, slots: list[Slot]) -> None:
    rivals = [each for each in slots if each.role == slot.role]
    if slot.role in _SET_BY_EACH_CASE and len(rivals) == 1:
        raise CannotRun(f"Leave out --param {slot.name}: each case sets it.")
