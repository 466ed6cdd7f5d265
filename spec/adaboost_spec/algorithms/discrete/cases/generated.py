"""Hypothesis strategies for trials. Every draw is valid as it stands, so nothing is filtered."""

from typing import get_args

import numpy as np
from hypothesis import strategies as st
from msgspec.structs import replace

from adaboost_spec.algorithms.discrete.cases.scripts import Plan, scripted
from adaboost_spec.algorithms.discrete.cases.steering import sensitive
from adaboost_spec.core.variations import DTYPES, VARIATIONS
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.trials import Trial
from adaboost_spec.strategies import datasets
from adaboost_spec.strategies.abilities import Abilities

_seeds = st.integers(0, 2**31 - 1)
_rounds = st.integers(1, 8)
_shares = st.sampled_from([0.5, 0.3, 0.7, 0.1, 0.9])
_patterns = st.text("-+", min_size=1, max_size=10).map(
    lambda signs: f"{signs}{'+' if signs[0] == '-' else '-'}"
)
_signs = st.sampled_from([1, -1])


def _separable(left: int, right: int, signs: str, rounds: int) -> Case:
    return datasets.line(signs[0] * left + signs[1] * right, rounds)


_few = st.integers(1, 6)
_noises = st.sampled_from([0.0, 0.5, 2.0])
_table_sizes = st.integers(4, 40), st.integers(1, 4), st.integers(2, 16)
_even_counts = st.integers(3, 20).map(lambda half: 2 * half)
_agreements = st.lists(st.tuples(_signs, _signs, _signs), min_size=1, max_size=7)
_four_counts = st.lists(_few, min_size=4, max_size=4)

FAMILIES: dict[str, st.SearchStrategy[Case]] = {
    "line": st.builds(datasets.line, _patterns, _rounds),
    "noisy": st.builds(datasets.table, _seeds, *_table_sizes, _rounds, _noises, _shares),
    "unequal classes": st.builds(datasets.halved, _seeds, _even_counts, _few, _rounds, _shares),
    "ties": st.builds(datasets.mirrored, _agreements, _rounds),
    "separable": st.builds(_separable, _few, _few, st.sampled_from(["-+", "+-"]), _rounds),
    "xor": st.builds(datasets.xor, st.integers(1, 4), _rounds),
    "mixed labels": st.builds(datasets.mixed_points, _four_counts, st.integers(4, 24)),
    "constant feature": st.builds(datasets.constant, _patterns, _rounds),
    "guaranteed edge": st.builds(datasets.cycle, st.integers(3, 6), st.integers(3, 30)),
}


@st.composite
def trials(draw: st.DrawFn, abilities: Abilities) -> Trial:
    families = [*FAMILIES, "noisy", "close calls"]
    families += ["scripted"] * 4 * abilities.capabilities.scripted_rules
    family = draw(st.sampled_from(families))
    rate = draw(st.sampled_from([abilities.usual_rate] * 5 + list(abilities.other_rates)))
    if family == "scripted":
        case = draw(_scripts(abilities, rate))
    elif family == "close calls":
        template = replace(datasets.line("-+", 1), learning_rate=rate)
        case = sensitive(draw(_seeds), draw(st.integers(4, 12)), draw(st.integers(4, 16)), template)
    else:
        case = replace(draw(FAMILIES[family]), learning_rate=rate)
        weights = draw(_weights(abilities, case.rows, extreme=rate <= 1 and case.rounds <= 8))
        case = replace(case, sample_weights=weights)
    # Scaling or adding extreme weights would round them.
    is_plain = case.script is None and case.initial_weights.min() > 1e-6
    variation = draw(_variations(abilities)) if is_plain else None
    return Trial(family, abilities.fitted(replace(case, seed=draw(_seeds))), variation)


@st.composite
def _scripts(draw: st.DrawFn, abilities: Abilities, rate: float) -> Case:
    rows = draw(st.integers(3, 24))
    before: list[Plan] = ["good"] * draw(st.integers(0, 6))
    plan = draw(st.sampled_from([plan for plan in get_args(Plan) if plan != "cycle"]))
    # A learner that has found a perfect rule goes on finding it.
    after: list[Plan] = [plan if plan == "perfect" else "good"] * draw(st.integers(0, 2))
    # No fixed cap outvotes every finite step, so a perfect rule does not meet extreme weights.
    is_extreme = rate <= 1 and plan in ("lightest", "only lightest")
    weights = draw(_weights(abilities, rows, extreme=is_extreme))
    return scripted(draw(_seeds), rows, [*before, plan, *after], weights, rate)


@st.composite
def _weights(draw: st.DrawFn, abilities: Abilities, rows: int, extreme: bool) -> np.ndarray | None:
    if not abilities.capabilities.sample_weights or draw(st.integers(0, 2)) < 2:
        return None
    weights = np.random.default_rng(draw(_seeds)).integers(1, 13, rows) / 4
    special = [0.0, 64.0] + [128 * tiny for tiny in abilities.tiny_weights if extreme]
    # The first row keeps its weight, so that the sum is positive.
    for row in draw(st.lists(st.integers(1, rows - 1), max_size=2)):
        weights[row] = draw(st.sampled_from(special))
    return weights


def _variations(abilities: Abilities) -> st.SearchStrategy[str | None]:
    # The small dtypes cannot hold these features. The directed trials cover them.
    lossy = {f"features as {dtype}" for dtype in DTYPES}
    names = [name for name, each in VARIATIONS.items() if each.applies(abilities.capabilities)]
    usable: list[str | None] = [name for name in names if name not in lossy]
    return st.sampled_from([None] * 3 * len(usable) + usable)
