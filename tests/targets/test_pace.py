"""Slow code is not blamed for a hang, and a hang is not excused as slow code."""

import pytest

from adaboost_spec.strategies.datasets import line
from adaboost_verify.transport.pace import Pace, Size

SMALL, MEDIUM, LARGE = (Size.of(line("-+" * pairs, 2)) for pairs in (2, 50, 300))


def test_silence_on_a_small_case_is_a_hang_and_shortens_later_waits():
    pace = Pace(10)
    assert pace.patience(SMALL) == 10
    assert pace.timed_out(SMALL)
    assert pace.patience(SMALL) == 1
    assert not pace.is_hopeless(LARGE)


@pytest.mark.parametrize(("seconds", "is_hang"), [(0.002, True), (1.0, False)])
def test_silence_on_a_large_case_is_read_by_the_pace_so_far(seconds, is_hang):
    pace = Pace(10)
    pace.finished(MEDIUM, seconds)
    assert pace.timed_out(LARGE) == is_hang
    assert pace.is_hopeless(LARGE) != is_hang
    assert not pace.is_hopeless(MEDIUM)


def test_a_long_run_gets_more_time():
    pace = Pace(10)
    pace.finished(Size.of(line("-+-", 10)), 0.1)
    assert pace.patience(Size.of(line("-+-", 1000))) == pytest.approx(40)
