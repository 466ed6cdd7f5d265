"""The three readings of a run: strict, with its guards replayed, and lenient."""

import math
from dataclasses import replace

import numpy as np
import pytest

from adaboost_spec.algorithms.discrete.rulebook import RULEBOOK
from adaboost_spec.core.comparisons import Comparison
from adaboost_spec.core.evidence import Evidence
from adaboost_spec.core.quantities import Quantity
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.runs import Run
from adaboost_spec.judge.judging import OUT_OF_RANGE, judge
from adaboost_spec.judge.records import Term
from adaboost_spec.judge.replay import Replay
from judge.worked import (
    FLOAT32,
    FLOAT64,
    RULES,
    STEPS,
    UNSTATED,
    bare,
    close,
    line,
    record,
    toy_clause,
)

SLACK = 1e-5
NEARLY_RIGHT = "It is right for some ε within 1e-05 of the true one."
FLOOR, CLAMP = Conventions(weight_floor=1e-6), Conventions(error_clamp=1e-7)
BOTH = FLOOR.over(CLAMP)


@np.errstate(all="ignore")
def judged(*records, conventions=UNSTATED, slack=SLACK, rulebook=RULEBOOK):
    return judge(rulebook, lambda _: records, conventions, slack)


def lead(judgement):
    clause, comparison = judgement.violations[0]
    return judgement.status, clause.id, comparison.round


def shifted(*shifts):
    return record(RULES, np.add(STEPS, shifts))


class TestStrict:
    def test_a_run_is_right_if_any_of_its_readings_is(self):
        right = shifted(0, 0, 0)
        judgement = judged(shifted(0.1, 0, 0), right, None)
        assert (judgement.status, judgement.replay.record) == ("pass", right)

    def test_otherwise_the_one_that_stays_right_the_longest_is_reported(self):
        judgement = judged(shifted(0.1, 0, 0), shifted(0, 0, 0.1), shifted(0, 0.1, 0), slack=0)
        assert lead(judgement) == ("fail", "step.coefficient", 3)


class TestGuarded:
    @pytest.mark.parametrize(
        ("conventions", "odds", "guard"),
        [
            (FLOOR, 1e6, "weight floor of 1e-06"),
            (BOTH, 1e6, "weight floor of 1e-06"),
            (CLAMP, 1e7 - 1, "clamp on ε at 1e-07"),
        ],
    )
    def test_a_guard_that_explains_the_run_makes_a_warning(self, conventions, odds, guard):
        run = record(["x."], [math.log(odds) / 2], weights=[1e-20, 1])
        assert judged(run, slack=0).status == "fail"
        judgement = judged(run, conventions=conventions, slack=0)
        assert lead(judgement) == ("warn", "boundary.near", 1)
        assert judgement.guarded
        assert judgement.excuse == f"A {guard} is at work: replayed with it, the run is right."
        assert judgement.violations[0].comparison.expected == close(math.log(1e20) / 2)

    def test_the_warning_quotes_what_led_the_strict_reading(self):
        term = Term(math.log(1e6) / 2, reported_error=1e-6 / (1 + 1e-6))
        run = record(["x."], [term], weights=[1e-20, 1])
        [warning] = judged(run, conventions=FLOOR).violations
        assert warning.comparison.what == Quantity.ERROR

    def test_a_floor_that_was_never_reached_is_not_named(self):
        conventions = Conventions(weight_floor=1e-30).over(CLAMP)
        run = record(["x."], [math.log(1e7 - 1) / 2], weights=[1e-20, 1])
        judgement = judged(run, conventions=conventions)
        assert lead(judgement) == ("warn", "boundary.near", 1)
        assert "clamp" in judgement.excuse

    def test_a_floor_that_only_the_run_itself_reached_is_a_matter_of_long_runs(self):
        # Round 1 halves the second weight, to below the floor.
        weights = [0.25, 1.2e-6, 0.75 - 1.2e-6]
        steps = [math.log(3) / 2, math.log((1 - 0.8e-6) / 1e-6) / 2]
        judgement = judged(record(["x..", ".x."], steps, weights=weights), conventions=FLOOR)
        assert lead(judgement) == ("warn", "boundary.long-run", 2)

    def test_a_guard_excuses_nothing_else(self):
        judgement = judged(shifted(0, 0.01, 0), conventions=BOTH)
        assert (*lead(judgement), judgement.guarded) == ("fail", "step.coefficient", 2, False)


class TestLenient:
    def test_a_step_that_a_nearby_error_earns_is_a_warning(self):
        # At ε = 1/4, a shift of 1e-5 moves the step by 2.67e-5.
        judgement = judged(shifted(0, 2.6e-5, 0))
        assert lead(judgement) == ("warn", "step.coefficient", 2)
        assert (judgement.excuse, len(judgement.violations)) == (NEARLY_RIGHT, 1)
        assert list(judgement.by_round)[:3] == [1, 2, 3]

    def test_any_other_fails_by_the_strict_bound(self):
        judgement = judged(shifted(0, 2.7e-5, 0))
        assert lead(judgement) == ("fail", "step.coefficient", 2)
        assert judgement.violations[0].comparison.bound < 1e-13

    def test_an_audit_allows_no_slack(self):
        assert judged(shifted(0, 1e-9, 0), slack=0).status == "fail"

    def test_a_warning_does_not_hide_a_later_failure(self):
        judgement = judged(shifted(1e-9, 0, 0.01))
        assert lead(judgement) == ("fail", "step.coefficient", 3)
        assert lead(judgement.apart) == ("warn", "step.coefficient", 1)
        assert judgement.held and not judgement.apart.held

    @pytest.mark.parametrize("slack", [SLACK, 0])
    def test_an_unknown_link_is_a_warning_if_it_rises_with_the_score(self, slack):
        def with_probabilities(positive):
            run = Run(probabilities=np.column_stack([1 - np.array(positive), positive]))
            return judged(record(RULES, STEPS, run=run), slack=slack)

        rising = with_probabilities([0.4, 0.9, 0.3])
        assert lead(rising) == ("warn", "model.probability", None)
        assert rising.excuse == "The probabilities still rise with the score."
        assert with_probabilities([0.3, 0.9, 0.4]).status == "fail"

    def test_nan_at_a_rate_that_no_float_could_bear_is_a_warning(self):
        run = Run(scores=np.full(3, math.nan))
        terms = [2000 * STEPS[0], Term(0.0, Evidence.DERIVED, doubt=math.inf)]
        judgement = judged(record(RULES[:2], terms, run=run, learning_rate=2000))
        assert (judgement.status, judgement.excuse) == ("warn", OUT_OF_RANGE)

    def test_but_a_slip_in_that_round_has_the_usual_excuse(self):
        judgement = judged(record(RULES[:1], [2000 * STEPS[0] + 1e-6], learning_rate=2000))
        assert (judgement.status, judgement.excuse) == ("warn", NEARLY_RIGHT)


def failing(id, strictly=(), leniently=(), what="x", **options):
    """A clause that fails in these rounds of each reading."""

    def check(replay):
        rounds = leniently if replay.tolerance.lenient else strictly
        return [Comparison(what, 0, 0, math.inf, round=round) for round in rounds]

    return toy_clause(id, check, **options)


def toy_rulebook(leaders, consequences=(), replay=Replay):
    stages = {"verified": lambda *_: {}, "suspects": lambda *_: ()}
    return replace(RULEBOOK, leaders=leaders, consequences=consequences, replay=replay, **stages)


class TestOrderOfReadings:
    def tolerances(self, *clauses, conventions=UNSTATED, slack=SLACK):
        tried = []
        readings = lambda tolerance: tried.append(tolerance) or [bare(line())]  # noqa: E731
        judge(toy_rulebook(clauses), readings, conventions, slack)
        return tried

    def test_a_right_run_is_read_once_in_its_own_precision(self):
        assert self.tolerances(conventions=BOTH) == [FLOAT64]
        assert self.tolerances(conventions=Conventions(precision="float32")) == [FLOAT32]

    @pytest.mark.parametrize(("round", "slack_from"), [(3, 3), (0, 1), (None, 1)])
    def test_slack_is_added_to_the_guards_from_the_round_that_failed(self, round, slack_from):
        guarded = replace(FLOAT64, floor=1e-6, clamp=1e-7)
        lenient = replace(guarded, lenient=True, slack=SLACK, slack_from=slack_from)
        clauses = failing("a", [round]), failing("b", [round])
        assert self.tolerances(*clauses, conventions=BOTH) == [FLOAT64, guarded, lenient]

    @pytest.mark.parametrize("what", [Quantity.ERROR, Quantity.SCORE])
    def test_a_reading_that_could_change_nothing_is_skipped(self, what):
        clauses = failing("a", [1], what=what), failing("b", [1], what=Quantity.PROBABILITY)
        assert self.tolerances(*clauses, slack=0) == [FLOAT64]
        assert self.tolerances(failing("a", [1]), failing("b", [1], excusable=False)) == [FLOAT64]

    def test_a_link_is_read_leniently_even_without_slack(self):
        rulebook = toy_rulebook([failing("link", [None], what="probability")])
        judgement = judged(bare(line()), slack=0, rulebook=rulebook)
        assert judgement.excuse == "The probabilities still rise with the score."

    @pytest.mark.parametrize("round", [1, 2])
    def test_a_gross_fault_takes_the_lead_from_a_slight_one_if_it_names_a_step(self, round):
        slight, gross = failing("slight", [2]), failing("gross", [2], [round])
        echo = failing("echo", [2], [round])
        named = judged(bare(line()), rulebook=toy_rulebook([slight, gross], [echo]))
        assert (lead(named), named.apart) == (("fail", "gross", round), None)
        unnamed = judged(bare(line()), rulebook=toy_rulebook([slight], [gross]))
        assert lead(unnamed) == ("fail", "slight", 2)

    @pytest.mark.parametrize("what", [Quantity.ERROR, Quantity.SCORE])
    def test_a_slight_fault_of_the_finished_model_has_the_usual_excuse(self, what):
        judgement = judged(bare(line()), rulebook=toy_rulebook([failing("a", [None], what=what)]))
        assert judgement.excuse == NEARLY_RIGHT


class TestPrecision:
    def replays(
        self, rows, rounds=2, ratio=0.0, what=Quantity.ERROR, conventions=UNSTATED, others=()
    ):
        """Whether each replay was precise, for a run with one comparison at this ratio."""
        asked = []

        def replay(record, tolerance, precise):
            asked.append(precise)
            return Replay(bare(line()), tolerance)

        clause = toy_clause("a", lambda _: [Comparison(what, 0, 0, ratio)])
        sized = replace(bare(line()), labels=range(rows), terms=[None] * rounds)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(type(sized), "shows", property(lambda _: clause.needs))
            judged(
                sized,
                conventions=conventions,
                rulebook=toy_rulebook([clause, *others], replay=replay),
            )
        return asked

    @pytest.mark.parametrize("ratio", [0, 0.9])
    def test_a_small_run_is_always_replayed_precisely(self, ratio):
        assert self.replays(1, 1, ratio) == self.replays(200, 2, ratio) == [True]
        assert self.replays(200, 0, ratio) == [False]

    @pytest.mark.parametrize("what", [Quantity.ERROR, Quantity.COEFFICIENT])
    def test_a_larger_one_only_if_it_passed_with_over_a_third_of_a_bound(self, what):
        assert self.replays(401, 1, 0.3, what) == self.replays(401, 1, 1 / 3, what) == [False]
        assert self.replays(401, 1, 0.34, what) == [False, True]

    def test_and_only_up_to_twenty_million_rows_times_rounds(self):
        assert self.replays(20_000_000, 1, 0.9) == [False, True]
        assert self.replays(20_000_001, 1, 0.9) == [False]

    def test_but_not_where_it_would_narrow_nothing(self):
        assert self.replays(401, ratio=0.9, what=Quantity.SCORE) == [False]
        assert self.replays(401, ratio=0.9, conventions=Conventions(precision="float32")) == [False]
        strict_twice_then_lenient = self.replays(401, ratio=0.9, others=[failing("b", [None])])
        assert strict_twice_then_lenient == [False, True, False]
