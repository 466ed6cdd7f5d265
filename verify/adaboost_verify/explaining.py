"""A clause in words, for the terminal."""

import difflib
import textwrap

from adaboost_spec.clauses import CLAUSES
from adaboost_spec.document import NOTATION
from adaboost_verify.errors import CannotRun


def explanation(name: str | None) -> str:
    if name is None:
        return "\n".join(
            f"{clause.id:<24} {clause.kind}  {textwrap.shorten(clause.statement, 70, placeholder='…')}"
            for clause in CLAUSES.values()
        )
    if name not in CLAUSES:
        close = difflib.get_close_matches(name, CLAUSES)
        hint = (
            f"Did you mean {' or '.join(close)}?"
            if close
            else "`adaboost-verify explain` lists them."
        )
        raise CannotRun(f"There is no clause {name}. {hint}")
    clause = CLAUSES[name]
    parts = {
        clause.id: clause.statement,
        "Hypotheses": clause.hypotheses,
        "Proof": clause.proof,
        "Checked": f"On any implementation that shows {clause.observes}."
        if clause.observes
        else "On the oracles and the reference's formulas.",
        "Notation": NOTATION,
    }
    indent = " " * 2
    return "\n\n".join(
        f"{title}\n{textwrap.fill(text, 88, initial_indent=indent, subsequent_indent=indent)}"
        for title, text in parts.items()
    )
