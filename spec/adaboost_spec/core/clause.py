"""A clause: one claim, with its id, statement, hypotheses, proof and executable check."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar

from adaboost_spec.core.comparisons import Comparison

Check = TypeVar("Check", bound=Callable[..., Iterable[Comparison]])


@dataclass(frozen=True)
class Clause:
    """A claim. Its check yields a comparison wherever the claim applies and could be false.

    A fact of the theory (kind T) is given a `Setting` and the reference's `Formulas`. A clause that
    binds implementations (kind I) is given the `Replay` of a run.
    """

    id: str
    statement: str
    # The statement as display mathematics, in LaTeX.
    formula: str
    hypotheses: str
    proof: str
    # What an implementation must show for the claim to be judged. Facts of the theory have none.
    observes: str
    check: Callable[..., Iterable[Comparison]]

    @property
    def kind(self) -> Literal["T", "I"]:
        return "I" if self.observes else "T"


REGISTERED: dict[str, Clause] = {}


def clause(
    id: str, *, statement: str, formula: str, hypotheses: str, proof: str, observes: str = ""
) -> Callable[[Check], Check]:
    """Register the decorated function as the check of a clause."""

    def register(check: Check) -> Check:
        texts = _unwrap(statement), _unwrap(formula), _unwrap(hypotheses), _unwrap(proof)
        REGISTERED[id] = Clause(id, *texts, _unwrap(observes), check)
        return check

    return register


def _unwrap(text: str) -> str:
    return " ".join(text.split())
