"""Working out from a signature which argument is which."""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from inspect import Parameter
from typing import Any, Literal, NamedTuple

from adaboost_verify.adapter import TEMPLATE
from adaboost_verify.errors import CannotRun

Role = Literal["features", "labels", "rounds", "learner", "weights", "rate", "seed"]

FIT_METHODS = ("fit", "train", "boost", "learn")
PREDICT_METHODS = ("predict", "classify", "predict_labels", "predict_class", "pred")

# Names are compared in lower case, without underscores.
_COUNT = r"(n|no|nb|num|number|max|total)?(of)?"
_NAMES: dict[Role, str] = {
    "rounds": rf"{_COUNT}(weak|boost(ing)?)?(estimators|clfs|classifiers|rounds|learners|stumps|trees"
    r"|models|iter(ation)?s?|epochs|boosts|stages)|(n|num)(estimator|clf|classifier|round|it)|t|m",
    "learner": r"(base|weak|make|fit|train)?(estimator|learner|classifier|clf|model|weak|weighted)"
    r"(class|cls|factory|fn|func)?",
    "weights": r"sampleweights?|initialweights?|weights?|w",
    "rate": r"learn(ing)?rate|lr|eta|nu|shrinkage",
    "seed": r"randomstate|(random)?seed",
    "features": r"x|xs|xtrain|trainx|data|features",
    "labels": r"y|ys|ytrain|trainy|labels?|targets?",
}
_NOT_ROUNDS = r"depth|leaf|split|verbos|jobs|bins|thresh|feature|classes|sample|dim"


class Slot(NamedTuple):
    """A parameter of the constructor or function (stage 0), or of the fit method (stage 1)."""

    stage: int
    parameter: Parameter

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def required(self) -> bool:
        return self.parameter.default is Parameter.empty


@dataclass(frozen=True)
class Arrangement:
    """Which slot plays each role, and the values given to others."""

    roles: dict[Role, Slot]
    settings: dict[Slot, Any] = field(default_factory=dict)

    def call(self, function: Callable[..., Any], stage: int, values: dict[Role, Any]) -> Any:
        given = {slot: values[role] for role, slot in self.roles.items() if role in values}
        arguments = [pair for pair in (self.settings | given).items() if pair[0].stage == stage]
        by_name = {slot.name: value for slot, value in arguments}
        in_order = [
            by_name.pop(parameter.name, parameter.default)
            for parameter in parameters_of(function)
            if parameter.kind is Parameter.POSITIONAL_ONLY
        ]
        return function(*in_order, **by_name)


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    variable = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD
    return [parameter for parameter in parameters if parameter.kind not in variable]


def method_name(owner: Any, names: tuple[str, ...]) -> str | None:
    return next((name for name in names if callable(getattr(owner, name, None))), None)


def slots_of(maker: Callable[..., Any], owner: Any) -> list[Slot]:
    """The parameters of a class or function, then those of the fit method of what it makes."""
    made = parameters_of(maker)
    if isinstance(maker, type):
        made = _with_inherited(maker, made)
    fit = method_name(owner, FIT_METHODS)
    fitted = parameters_of(getattr(owner, fit)) if fit else []
    # Looked up on a class, a method still has its `self`.
    skipped = int(isinstance(owner, type) and inspect.isfunction(getattr(owner, fit or "", None)))
    return [Slot(0, each) for each in made] + [Slot(1, each) for each in fitted[skipped:]]


def _with_inherited(kind: type, parameters: list[Parameter]) -> list[Parameter]:
    """A constructor that takes **keywords is taken to pass them on to its base class."""
    constructors = [vars(base)["__init__"] for base in kind.__mro__ if "__init__" in vars(base)]
    found = {parameter.name: parameter for parameter in parameters}
    for child, parent in zip(constructors, constructors[1:], strict=False):
        if not inspect.isfunction(child) or inspect.getfullargspec(child).varkw is None:
            break
        found = {each.name: each for each in parameters_of(parent)[1:]} | found
    return list(found.values())


def role_by_name(slot: Slot) -> Role | None:
    name = slot.name.lower().replace("_", "")
    role = next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, name)), None)
    # `base_estimator="stump"` is a choice among the class's own learners.
    return None if role == "learner" and isinstance(slot.parameter.default, str | int) else role


def looks_like_boosting(subject: Any) -> bool:
    is_class = isinstance(subject, type)
    if is_class and method_name(subject, PREDICT_METHODS) is None:
        return False
    roles = [role_by_name(slot) for slot in slots_of(subject, subject if is_class else None)]
    is_named = "boost" in subject.__name__.lower()
    return is_named or ("rounds" in roles and (is_class or "labels" in roles))


def arrangements(name: str, slots: list[Slot], settings: dict[Slot, Any]) -> Iterator[Arrangement]:
    """Every way of calling it that its names allow, the likeliest first."""
    roles: dict[Role, Slot] = {}
    # Where the constructor and the fit method both take something, the later has the last word.
    for slot in sorted(slots, key=lambda slot: (-slot.stage, not slot.required)):
        role = role_by_name(slot)
        if role is not None and (slot not in settings or role in ("learner", "rate")):
            roles.setdefault(role, slot)
    free = [slot for slot in slots if slot not in settings and slot not in roles.values()]
    _place_data(name, roles, free)
    if "weights" in roles and roles["weights"].stage != roles["labels"].stage:
        del roles["weights"]
    required = [slot for slot in free if slot.required]
    counts = [roles["rounds"]] if "rounds" in roles else required + list(filter(_may_count, free))
    found = False
    for rounds in counts:
        others = [slot for slot in required if slot != rounds]
        if len(others) <= ("learner" not in roles):
            found = True
            learner: dict[Role, Slot] = {"learner": others[0]} if others else {}
            yield Arrangement(roles | {"rounds": rounds} | learner, settings)
    if not found:
        unknown = ", ".join(slot.name for slot in required)
        trouble = (
            f"what to pass as {unknown} (--param can set it)" if required else "its round count"
        )
        raise unrecognised(f"Cannot tell from the signature of {name} {trouble}.")


def _place_data(name: str, roles: dict[Role, Slot], free: list[Slot]) -> None:
    """Data with no telling name is the first required arguments, of the fit method if possible."""
    missing: list[Role] = [role for role in ("features", "labels") if role not in roles]
    required = [slot for slot in free if slot.required]
    in_fit = [slot for slot in required if slot.stage == 1]
    places = in_fit if len(in_fit) >= len(missing) else required
    if len(places) < len(missing):
        raise unrecognised(f"Cannot tell from the signature of {name} where the data goes.")
    for role, slot in zip(missing, places, strict=False):
        roles[role] = slot
        free.remove(slot)


def _may_count(slot: Slot) -> bool:
    default = slot.parameter.default
    is_count = default is None or (type(default) is int and default > 0)
    return is_count and not re.search(_NOT_ROUNDS, slot.name.lower())


def unrecognised(trouble: str) -> CannotRun:
    return CannotRun(f"{trouble} Fill in this adapter, and check that instead:\n\n{TEMPLATE}")
