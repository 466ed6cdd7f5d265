"""The JSON-lines protocol: a `Greeting` gets a `Hello`, then each `Case` gets an `Outcome`."""

from typing import Any

import msgspec

from adaboost_spec.formats.cases import Coding
from adaboost_spec.formats.conventions import Conventions

PROTOCOL_VERSION = 1


class Capabilities(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The optional parts of a case that an implementation honours. It is sent no others."""

    sample_weights: bool = False
    learning_rate: bool = False
    # It can take its rules from a case's script, and then reports the learner's `weights`.
    scripted_rules: bool = False
    # With `refit` set, it fits the object of the case before again, in place of a new one.
    refit: bool = False
    # It can add rounds to a fitted model, and does so for a case with `pause_after`.
    continued_training: bool = False
    # It passes the features to the implementation in the case's `dtype`.
    dtypes: bool = False
    # It can pass the labels to the implementation in these codings, as well as in its usual one.
    codings: tuple[Coding, ...] = ()


class Greeting(msgspec.Struct, frozen=True, tag="hello"):
    """The first line sent. `parameters` holds the values of `--param`."""

    version: int
    parameters: dict[str, Any]


class Hello(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="hello"):
    """The first line received. `name` should say what is being checked, with its version."""

    version: int
    name: str = ""
    capabilities: Capabilities = Capabilities()
    conventions: Conventions = Conventions()
