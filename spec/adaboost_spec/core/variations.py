"""Variations: changes to a case that must make no difference.

Ties let two correct runs differ, so the varied run is not compared with the first. It is judged on
its own. When the first run is right and the varied one is not, the variation is to blame.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace

from adaboost_spec.core.comparisons import Comparison, holds
from adaboost_spec.formats.cases import CLASSES, Case, Coding, Dtype, with_rows
from adaboost_spec.formats.protocol import Capabilities
from adaboost_spec.judge.replay import Replay


@dataclass(frozen=True)
class Variation:
    clause: str
    # The fits to run in order. The last is the one that is judged.
    fits: Callable[[Case], list[Case]]
    applies: Callable[[Capabilities], bool] = lambda _: True


def _shorter(case: Case) -> list[Case]:
    return [replace(case, rounds=max(1, case.rounds // 2))]


def _swapped(case: Case) -> list[Case]:
    return [replace(case, labels=-case.labels)]


def _shuffled(case: Case) -> list[Case]:
    return [with_rows(case, np.random.default_rng(case.seed).permutation(case.rows))]


def _sorted(case: Case) -> list[Case]:
    return [with_rows(case, np.argsort(-case.labels, kind="stable"))]


def _scaled(case: Case, factor: float) -> list[Case]:
    return [replace(case, sample_weights=case.given_weights * factor)]


def _padded(case: Case) -> list[Case]:
    """Each row gains a twin with the other label and no weight."""
    doubled = with_rows(case, np.tile(np.arange(case.rows), 2))
    weights = np.append(case.given_weights, np.zeros(case.rows))
    return [replace(doubled, labels=np.append(case.labels, -case.labels), sample_weights=weights)]


def _merged(case: Case) -> list[Case]:
    """Equal rows become one, with their total weight."""
    rows = np.column_stack([case.features, case.labels])
    _, kept, group = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    weights = np.bincount(group.ravel(), case.sample_weights).astype(float)
    return [replace(with_rows(case, kept), sample_weights=weights)]


def _refitted(case: Case) -> list[Case]:
    """The first fit has the same shape, so that state which survives is used and not noticed."""
    other = replace(case, features=case.features[::-1, ::-1] + 1, labels=-case.labels)
    return [other, replace(case, refit=True)]


def _in_coding(case: Case, coding: Coding) -> list[Case]:
    return [replace(case, coding=coding)]


def _in_dtype(case: Case, dtype: Dtype) -> list[Case]:
    exact = (case.probes.astype(dtype) == case.probes).all(axis=1)
    return [replace(case, dtype=dtype, probes=case.probes[exact])]


def _weighs(capabilities: Capabilities) -> bool:
    return capabilities.sample_weights


def _accepts(capabilities: Capabilities, coding: Coding) -> bool:
    return coding in capabilities.codings


DTYPES: tuple[Dtype, ...] = ("uint8", "int8", "int64", "float32")

VARIATIONS: dict[str, Variation] = {
    "a second fit": Variation("model.refit", _refitted, lambda able: able.refit),
    "fewer rounds": Variation("direction.stagewise", _shorter),
    "swapped classes": Variation("model.labels", _swapped),
    "shuffled rows": Variation("model.invariance", _shuffled),
    "positive rows first": Variation("model.invariance", _sorted),
    "larger weights": Variation("model.invariance", partial(_scaled, factor=2.0**40), _weighs),
    "smaller weights": Variation("model.invariance", partial(_scaled, factor=2.0**-70), _weighs),
    "rows of zero weight": Variation("model.invariance", _padded, _weighs),
    "weights for repeated rows": Variation("model.invariance", _merged, _weighs),
    **{
        f"labels as {coding}": Variation(
            "model.labels", partial(_in_coding, coding=coding), partial(_accepts, coding=coding)
        )
        for coding in CLASSES
    },
    **{
        f"features as {dtype}": Variation(
            "model.inputs", partial(_in_dtype, dtype=dtype), lambda able: able.dtypes
        )
        for dtype in DTYPES
    },
}


def same_model(replay: Replay, clause: str) -> Iterator[Comparison]:
    """Pass on the verdict of the varied run, if its variation belongs to this clause."""
    twin, tolerance = replay.record.twin, replay.tolerance
    if twin is None or VARIATIONS[twin.variation].clause != clause:
        return
    forgiving = tolerance.lenient or tolerance.floor or tolerance.clamp
    if twin.deviation is None or (twin.harmless and forgiving):
        yield holds("the model", True, "", "")
    else:
        where = f"in round {twin.deviation.round} " if twin.deviation.round else ""
        what = f"with {twin.variation}, {where}{twin.deviation.what}"
        yield twin.deviation._replace(what=what, round=None, point=None)
