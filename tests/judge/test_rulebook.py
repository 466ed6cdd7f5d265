"""What a rulebook works out for itself."""

from dataclasses import replace

import pytest

from adaboost_spec.algorithms.discrete.rulebook import RULEBOOK
from judge.worked import line


def test_the_leaders_come_before_their_consequences():
    first, second, third = RULEBOOK.leaders[:3]
    rulebook = replace(RULEBOOK, leaders=[third, first], consequences=[second])
    assert rulebook.requirements == [third, first, second]


@pytest.mark.parametrize(
    ("rounds", "id"), [(1, "model.rounds"), (100, "model.rounds"), (101, "boundary.long-run")]
)
def test_a_fit_that_never_ends_is_put_down_to_its_length_past_a_hundred_rounds(rounds, id):
    assert RULEBOOK.clause_for(line(rounds=rounds)).id == id
