"""The clauses as a page of Markdown."""

import re

from adaboost_spec.clauses import CLAUSES, FAMILIES
from adaboost_spec.core.clause import Clause

NOTATION = (
    "Labels y and rules h are ±1. The weights w sum to 1 and start at w₀. A rule's error ε is the "
    "weight of its mistakes, and its edge is γ = ½ − ε. Its coefficient is α, the best one α*, and "
    "the learning rate ν. After M rounds on n rows the score is F = Σαh, A = Σ|α|, and the loss "
    "L(F) is the w₀-weighted mean of exp(−yF). Z is the factor by which a round multiplies it."
)


def clauses_page() -> str:
    parts = [
        "# The clauses",
        "<!-- Made from spec/adaboost_spec/clauses by `python spec/generate.py`. -->",
        _escaped(NOTATION),
        "[The specification](README.md) says how a run is judged, and derives the tolerances.",
    ]
    for family in FAMILIES:
        parts.append(f"## {family.capitalize()}")
        parts += [_section(each) for each in CLAUSES.values() if each.id.startswith(f"{family}.")]
    return "\n\n".join(parts) + "\n"


def _section(clause: Clause) -> str:
    scope = (
        f"**Binds an implementation** that shows {clause.observes}."
        if clause.observes
        else "**A fact of the theory.**"
    )
    return "\n\n".join(
        [
            f"### {clause.id}",
            _escaped(clause.statement),
            f"```math\n{clause.formula}\n```",
            f"**Hypotheses.** {_escaped(clause.hypotheses)}",
            f"**Proof.** {_escaped(clause.proof)}",
            scope,
        ]
    )


def _escaped(text: str) -> str:
    return re.sub(r"([*_<|])", r"\\\1", text)
