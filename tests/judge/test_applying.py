"""What becomes of the comparisons that clauses make. Those here yield what they are given."""

import math
from dataclasses import replace

import numpy as np
import pytest

from adaboost_spec.algorithms.discrete.rulebook import RULEBOOK
from adaboost_spec.core.comparisons import Comparison
from adaboost_spec.core.evidence import Evidence, Gap, Shown, Stage
from adaboost_spec.core.quantities import Quantity
from adaboost_spec.formats.runs import Run
from adaboost_spec.judge.applying import Judgement, apply_clauses
from adaboost_spec.judge.replay import Replay
from judge.worked import FLOAT64, RULES, STEPS, bare, line, record, toy_clause

DERIVED = Evidence.DERIVED
RIGHT_RUN = record(RULES, STEPS)


def at(round, ratio, evidence=Evidence.OBSERVED, what="x", **options):
    return Comparison(what, 0, 0, ratio, round=round, evidence=evidence, **options)


def yielding(*comparisons, **options):
    return toy_clause("toy", lambda _: comparisons, **options)


def applied(*clauses, record=RIGHT_RUN):
    rulebook = replace(
        RULEBOOK,
        leaders=clauses,
        consequences=[],
        verified=lambda replay, passed: {Stage.STEP: len(passed)},
        suspects=lambda replay, failure: (failure,),
    )
    return apply_clauses(rulebook, Replay(record, FLOAT64))


class TestPassing:
    def test_a_clause_holds_with_its_worst_ratio(self):
        first, second = [at(1, 0.25), at(2, 1.0), at(None, 0.5)], [at(1, 0.125), at(3, 0.0)]
        clauses = yielding(*first), yielding(*second), yielding(at(3, 0.0)), yielding()
        judgement = applied(*clauses)
        assert judgement.held == dict(zip(clauses, [1, 0.125, 0], strict=False))
        assert judgement.passed == [*first, *second, at(3, 0.0)]
        assert judgement.by_round == {1: 0.25, 2: 1, 3: 0}
        assert (judgement.status, judgement.failing_round) == ("pass", math.inf)
        assert (judgement.verified, judgement.suspects) == ({Stage.STEP: 6}, ())
        assert judgement.gap is judgement.apart is None and not judgement.guarded
        assert judgement.replay.record is RIGHT_RUN

    def test_only_on_a_run_that_shows_one_of_the_things_that_it_needs(self):
        run = record(RULES, STEPS, run=Run(scores=np.ones(3)))
        met = yielding(at(1, 0.0), needs=Shown.SCORES | Shown.ERRORS)
        same = yielding(at(1, 0.0), needs=Shown.SCORES | Shown.STEPS)
        unmet = yielding(at(1, 0.0), needs=Shown.WEIGHTS)
        assert list(applied(met, same, unmet, record=run).held) == [met, same]

    def test_only_where_it_could_have_failed(self):
        judgement = applied(yielding(at(1, 0.0).telling_if(False)))
        assert (judgement.held, judgement.passed, judgement.gap) == ({}, [], None)

    def test_and_never_with_a_bound_that_is_too_wide(self):
        judgement = applied(yielding(at(1, 0.0, bound=0.5)))
        assert (judgement.held, judgement.gap) == ({}, Gap.TOO_WIDE)


class TestDerivedNumbers:
    @pytest.mark.parametrize(
        "comparison",
        [at(1, 0.5, DERIVED), at(1, 9, DERIVED), at(None, 9, DERIVED), at(1, 0, DERIVED, bound=5)],
    )
    def test_alone_they_neither_pass_nor_blame_nor_leave_a_gap(self, comparison):
        judgement = applied(yielding(comparison))
        assert (judgement.held, judgement.violations, judgement.gap) == ({}, [], None)

    def test_inferred_ones_do_both(self):
        assert applied(yielding(at(1, 0.5, Evidence.INFERRED))).held
        assert applied(yielding(at(1, 9, Evidence.INFERRED))).status == "fail"

    def test_they_are_listed_after_a_fault_of_the_program_in_the_same_round(self):
        derived, early = yielding(at(2, 9, DERIVED)), yielding(at(1, 9, DERIVED))
        observed, inferred = (
            yielding(at(2, 9, DERIVED), at(2, 3)),
            yielding(at(2, 4, Evidence.INFERRED)),
        )
        found = applied(derived, early, observed, inferred).violations
        assert found == [
            (observed, at(2, 3)),
            (inferred, at(2, 4, Evidence.INFERRED)),
            (derived, at(2, 9, DERIVED)),
        ]

    @pytest.mark.parametrize(
        ("premise", "consequence", "is_implied"),
        [
            pytest.param(at(1, 0.5), at(1, 0.5, DERIVED), True, id="its premise held"),
            pytest.param(
                at(1, 0.5, DERIVED), at(1, 0.5, DERIVED), False, id="that was derived too"
            ),
            pytest.param(at(1, 9), at(1, 0.5, DERIVED), False, id="that failed"),
            pytest.param(at(1, 0.5), at(1, 9, DERIVED), False, id="it did not hold"),
            pytest.param(at(1, 0.5), at(1, 0.5, DERIVED, size=0), False, id="it did not apply"),
            pytest.param(at(1, 0.5), at(1, 0.5), False, id="it passed by itself"),
        ],
    )
    def test_a_clause_that_rests_on_them_is_implied_at_best(self, premise, consequence, is_implied):
        leader = yielding(premise)
        follower = yielding(consequence, follows_from=leader)
        judgement = applied(leader, follower, yielding(at(1, 0.5)))
        assert judgement.implied == ({follower} if is_implied else set())


class TestFailing:
    def test_a_run_is_judged_up_to_its_first_wrong_step(self):
        late, right = (
            yielding(at(1, 0.25), at(3, 9), at(None, 9)),
            yielding(at(2, 0.5), at(3, 0.75)),
        )
        wrong, also_wrong = yielding(at(1, 0.5), at(2, 2), at(2, 7)), yielding(at(2, 3, bound=5))
        judgement = applied(late, right, wrong, also_wrong)
        assert judgement.violations == [(wrong, at(2, 2)), (also_wrong, at(2, 3, bound=5))]
        assert judgement.held == {late: 0.25, right: 0.5}
        assert judgement.by_round == {1: 0.5, 2: 7}
        assert (judgement.status, judgement.failing_round) == ("fail", 2)
        assert (judgement.verified, judgement.suspects, judgement.gap) == ({}, (at(2, 2),), None)

    def test_clauses_that_break_in_one_late_round_are_all_listed(self):
        clauses = [yielding(at(int(round), 9)) for round in ("300", "300")]
        assert len(applied(*clauses).violations) == 2

    def test_the_finished_model_comes_after_every_round(self):
        model, rounds = yielding(at(None, 9)), yielding(at(1000, 0.5))
        judgement = applied(model, rounds)
        assert (judgement.failing_round, judgement.held) == (math.inf, {rounds: 0.5})

    def test_an_excuse_makes_a_failure_a_warning(self):
        assert replace(applied(yielding(at(1, 9))), excuse="harmless").status == "warn"
        assert Judgement(excuse="harmless").status == "pass"

    def test_a_write_to_the_inputs_is_not_hidden_by_a_round_that_it_spoiled(self):
        write = at(None, math.inf, what="inputs")
        inputs, step = (
            yielding(write),
            yielding(at(2, 9), at(None, 9, what=Quantity.ERROR), at(None, 9, what=Quantity.SCORE)),
        )
        judgement = applied(inputs, step)
        assert judgement.violations == [(step, at(2, 9))]
        assert judgement.apart.violations == [(inputs, write)]

    def test_it_is_set_apart_only_then(self):
        alone = applied(yielding(at(None, math.inf, what=Quantity.INPUTS)))
        assert (alone.status, alone.apart) == ("fail", None)
        assert applied(yielding(at(None, 0, what=Quantity.INPUTS), at(2, 9))).apart is None


@pytest.mark.parametrize(
    ("run", "gap"),
    [
        pytest.param(lambda: bare(line()), Gap.UNDECIDED, id="the rules are unknown"),
        pytest.param(lambda: record(RULES, [5.0, 1, 1]), Gap.TOO_WIDE, id="the weights were lost"),
        pytest.param(lambda: record(["...", ".x."], [1, 1]), None, id="a perfect rule ended it"),
        pytest.param(lambda: record(RULES * 87, [0.0] * 261), None, id="all were followed"),
        pytest.param(lambda: record(RULES, []), None, id="it has no rounds"),
    ],
)
def test_rounds_that_could_not_be_judged_leave_a_gap(run, gap):
    assert applied(record=run()).gap is gap
