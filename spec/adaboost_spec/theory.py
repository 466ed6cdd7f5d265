"""The theorems on a run of your own, and clauses of your own on generated runs."""

from typing import TYPE_CHECKING, Any

from adaboost_oracles import Run, boost
from adaboost_spec.algorithms.discrete.theorems.facts import FACTS_OF_SETTINGS
from adaboost_spec.algorithms.discrete.theorems.registry import ON_RUNS
from adaboost_spec.algorithms.discrete.theorems.setting import Formulas, setting_at_end
from adaboost_spec.algorithms.discrete.theorems.trace import Trace, TracedRound
from adaboost_spec.clauses import CLAUSES
from adaboost_spec.core.clause import Clause, clause
from adaboost_spec.core.comparisons import Comparison, at_least, at_most, equal, holds

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = [
    "Trace",
    "TracedRound",
    "at_least",
    "at_most",
    "check_clause",
    "clause",
    "equal",
    "evaluate",
    "holds",
]  # fmt: skip


def evaluate(run: Run, formulas: Formulas | None = None) -> dict[str, list[Comparison]]:
    """The comparisons of each theorem whose hypotheses the run meets, by its id.

    Given float64 `formulas`, such as `adaboost_reference`, the facts about one round are evaluated
    too, where the run ended.
    """
    trace = Trace(run)
    found = {id: list(check(trace)) for id, check in ON_RUNS.items()}
    if formulas is not None and run.rounds:
        setting = setting_at_end(run)
        for fact in FACTS_OF_SETTINGS:
            found.setdefault(fact.id, []).extend(fact.check(setting, formulas))
    return {id: found[id] for id in CLAUSES if found.get(id)}


def check_clause(
    claim: Clause, problems: "SearchStrategy[dict[str, Any]]", *, examples: int = 100
) -> int:
    """Check a clause on the trace of `boost(**problem)`, and count the problems that it applied to.

    It raises `AssertionError` on the smallest problem found to refute the clause, or if it applied
    to none. The same call draws the same problems.
    """
    import hypothesis

    reached = 0

    @hypothesis.settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
    )
    @hypothesis.given(problems)
    def attempt(problem: dict[str, Any]) -> None:
        nonlocal reached
        comparisons = list(claim.check(Trace(boost(**problem))))
        reached += bool(comparisons)
        for each in comparisons:
            if each.violated:
                got, expected = _short(each.got), _short(each.expected)
                raise AssertionError(f"{each.what} is {got}; expected {each.relation}{expected}")

    attempt()
    if not reached:
        raise AssertionError("No problem met the hypotheses, so nothing was checked.")
    return reached


def _short(value: Any) -> str:
    return f"{float(value):.17g}" if hasattr(value, "__float__") else str(value)
