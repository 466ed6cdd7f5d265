"""The theorems that are checked on whole runs, and those that can be tested only as a trend."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from adaboost_spec.algorithms.discrete.theorems.trace import Trace
from adaboost_spec.core.clause import Clause, clause
from adaboost_spec.core.comparisons import Comparison

RunCheck = Callable[[Trace], Iterable[Comparison]]
Check = TypeVar("Check", bound=Callable[..., Iterable[Comparison]])


class Trend(NamedTuple):
    """A theorem about a limit, which no finite run can refute. It has no place in a report."""

    id: str
    statement: str
    formula: str
    hypotheses: str
    proof: str
    # What the tests look for instead, and the function that does it.
    experiment: str
    check: Callable[..., Iterable[Comparison]]


ON_RUNS: dict[str, RunCheck] = {}
TRENDS: dict[str, Trend] = {}


def on_runs(id: str) -> Callable[[Check], Check]:
    """Register the check, on a trace, of a clause that is stated elsewhere."""

    def register(check: Check) -> Check:
        ON_RUNS[id] = check
        return check

    return register


def fact_of_runs(
    id: str, *, statement: str, formula: str, hypotheses: str, proof: str
) -> Callable[[RunCheck], Clause]:
    """State a fact of the theory whose check takes a trace."""
    state = clause(id, statement=statement, formula=formula, hypotheses=hypotheses, proof=proof)
    return lambda check: state(on_runs(id)(check))


def trend(id: str, **texts: str) -> Callable[[Check], Check]:
    """State a theorem that can be tested only as a trend."""

    def register(check: Check) -> Check:
        unwrapped = {name: " ".join(text.split()) for name, text in texts.items()}
        TRENDS[id] = Trend(id=id, check=check, **unwrapped)
        return check

    return register
