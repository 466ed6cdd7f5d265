"""The ways in which a subject's signatures allow it to be called."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from adaboost_verify.adapter import unrecognised
from adaboost_verify.autodetect.signatures import Role, Slot, is_named
from adaboost_verify.autodetect.subjects import Subject

_NOT_ROUNDS = r".*(depth|leaf|split|verbos|jobs|bins|thresh|feature|classes|sample|dim).*"


@dataclass(frozen=True)
class Arrangement:
    """The role of each slot that a case fills, and the values given to others."""

    roles: dict[Slot, Role]
    settings: dict[Slot, Any]

    def slot_of(self, role: Role) -> Slot | None:
        """Where the constructor and the fit method both take something, the later has the say."""
        return max((slot for slot, each in self.roles.items() if each == role), default=None)

    @property
    def guessed(self) -> list[Slot]:
        """The slots whose names do not vouch for their roles. Only a fit can."""
        doubtful = ("rounds", "learner", "table")
        return [slot for slot, role in self.roles.items() if role in doubtful and slot.role != role]

    @property
    def takes_data_in_fit(self) -> bool:
        data = self.slot_of("features") or self.slot_of("table")
        return data is not None and data.stage == 1

    @property
    def needs_learner(self) -> bool:
        slot = self.slot_of("learner")
        return slot is not None and slot.required and slot not in self.settings

    def arguments(self, stage: int, values: dict[Role, Any]) -> dict[str, Any]:
        filled = {slot: values[role] for slot, role in self.roles.items() if role in values}
        # A fit may change what it was configured with, such as a base estimator.
        merged = copy.deepcopy(self.settings) | filled
        required = {slot: None for slot in self.roles if slot.required}
        return {
            slot.name: each for slot, each in (required | merged).items() if slot.stage == stage
        }


def arrangements_of(subject: Subject) -> list[Arrangement]:
    """The likeliest first. They differ in which argument is the round count."""
    settings = subject.preset | subject.given
    roles = _named_roles(subject.slots, settings)
    free = [slot for slot in subject.slots if slot not in subject.given and slot not in roles]
    roles |= _unnamed_data(subject.name, roles, [each for each in free if each not in settings])
    free = [slot for slot in free if slot not in roles]
    found = list(_with_round_counts(roles, free, settings))
    if not found:
        unknown = ", ".join(slot.name for slot in free if slot.required and slot.role != "rounds")
        trouble = (
            f"what to pass as {unknown} (--param can set it)" if unknown else "its round count"
        )
        raise unrecognised(f"Cannot tell from the signature of {subject.name} {trouble}.")
    return found


def _named_roles(slots: list[Slot], settings: dict[Slot, Any]) -> dict[Slot, Role]:
    roles: dict[Slot, Role] = {}
    for slot in sorted(slots, key=lambda slot: (-slot.stage, not slot.required)):
        role = slot.role
        is_open = slot not in settings or role in ("learner", "rate")
        is_wanted = slot.required or role not in roles.values()
        if role is not None and role != "rounds" and is_open and is_wanted:
            roles[slot] = role
    # Weights away from the data are more likely those of the classes or of the rules.
    fit_stage = max((slot.stage for slot in slots if slot.required), default=0)
    return {
        slot: role for slot, role in roles.items() if role != "weights" or slot.stage == fit_stage
    }


def _unnamed_data(name: str, roles: dict[Slot, Role], free: list[Slot]) -> dict[Slot, Role]:
    """Data with no telling name is the first required arguments, of the fit method if possible."""
    missing: list[Role] = [role for role in ("features", "labels") if role not in roles.values()]
    required = [slot for slot in free if slot.required and slot.role is None]
    in_fit = [slot for slot in required if slot.stage == 1]
    places = in_fit if len(in_fit) >= len(missing) else required
    if len(places) >= len(missing):
        return dict(zip(places, missing, strict=False))
    tables = [slot for slot, role in roles.items() if role == "features"] or places
    if "labels" not in missing or not tables:
        raise unrecognised(f"Cannot tell from the signature of {name} where the data goes.")
    return dict.fromkeys(tables, "table")


def _with_round_counts(
    roles: dict[Slot, Role], free: list[Slot], settings: dict[Slot, Any]
) -> Iterator[Arrangement]:
    named = sorted((slot for slot in free if slot.role == "rounds"), key=lambda slot: -slot.stage)
    unnamed = [slot for slot in free if slot.required] + [slot for slot in free if slot.may_count]
    for count in named or [slot for slot in unnamed if not is_named(slot.name, _NOT_ROUNDS)]:
        counts = [count, *(slot for slot in named if slot.required or slot.name == count.name)]
        others = [slot for slot in free if slot.required and slot not in (*counts, *settings)]
        # One argument more can only be the weak learner.
        if len(others) <= ("learner" not in roles.values()):
            learner: dict[Slot, Role] = dict.fromkeys(others, "learner")
            rounds: dict[Slot, Role] = dict.fromkeys(counts, "rounds")
            yield Arrangement(roles | learner | rounds, settings)
