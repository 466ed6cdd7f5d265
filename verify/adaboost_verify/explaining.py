"""A clause in words, for the terminal."""

import difflib
import textwrap

from adaboost_spec.clauses import CLAUSES
from adaboost_spec.core.clause import Clause
from adaboost_spec.document import NOTATION
from adaboost_verify.errors import CannotRun


def explanation(name: str | None) -> str:
    if name is None:
        return "\n".join(map(_summary, CLAUSES.values()))
    if name not in CLAUSES:
        close = " or ".join(difflib.get_close_matches(name, CLAUSES))
        hint = f"Did you mean {close}?" if close else "`adaboost-verify explain` lists them."
        raise CannotRun(f"There is no clause {name}. {hint}")
    return _in_full(CLAUSES[name])


def _summary(clause: Clause) -> str:
    statement = textwrap.shorten(clause.statement, 70, placeholder="…")
    return f"{clause.id:<24} {clause.kind}  {statement}"


def _in_full(clause: Clause) -> str:
    checked = "On the oracles and the reference's formulas."
    if clause.observes:
        checked = f"On any implementation that shows {clause.observes}."
    parts = {
        clause.id: clause.statement,
        "Hypotheses": clause.hypotheses,
        "Proof": clause.proof,
        "Checked": checked,
        "Notation": NOTATION,
    }
    return "\n\n".join(
        f"{title}\n{textwrap.indent(textwrap.fill(text, 86), '  ')}"
        for title, text in parts.items()
    )
