"""Telling one fault's symptoms from another fault, where no fix has settled it."""

from msgspec.structs import replace

from adaboost_spec.core.evidence import Stage
from adaboost_spec.core.quantities import Quantity
from adaboost_spec.core.variations import VARIATIONS
from adaboost_verify.keys import Circumstance
from adaboost_verify.report_data import Finding

_OPTIONS = {Circumstance.SAMPLE_WEIGHTS, Circumstance.LEARNING_RATE}
# No wrong number in a round leads to these.
_OF_THEIR_OWN = (Quantity.GUARD, Quantity.INPUTS)
# A wrong weight or step cannot lose a perfect rule that comes first.
_ARITHMETIC = {Stage.START, Stage.STEP, Stage.UPDATE}


def may_follow(finding: Finding, lead: Finding) -> bool:
    """Whether the lead's fault could well be why this fails too."""
    key, own = finding.key, lead.key
    if key.quantity in _OF_THEIR_OWN or own.quantity in _OF_THEIR_OWN:
        return key.quantity == own.quantity and finding.status == lead.status
    if lead.status == "warn" and finding.status != "warn":
        return False
    if own.variation:
        return finding.clause == lead.clause
    if key.variation:
        return not (lead.edge_case or VARIATIONS[key.variation].is_unusual)
    if lead.edge_case:
        is_related = finding.clause in (lead.clause, *lead.also) or lead.clause in finding.also
        return finding.edge_case and (is_related or (bool(key.ending) and key.kind == own.kind))
    if not _OPTIONS.intersection(own.circumstances) <= set(key.circumstances):
        return False
    if own.ending:
        return key.ending == own.ending
    if key.ending:
        # A later round is fitted on weights that the lead's fault has spoiled.
        return Circumstance.LATER_ROUND in key.circumstances
    if key.quantity == Quantity.ERROR_AFTER_FIRST_PERFECT_RULE and len(lead.stages) == 1:
        return lead.stages[0] not in _ARITHMETIC - {Stage.STEP}
    needs_more = _OPTIONS.intersection(key.circumstances) - set(own.circumstances)
    is_elsewhere = len(finding.stages) == 1 and finding.stages[0] not in lead.stages
    return finding.edge_case or not (needs_more and is_elsewhere)


def merged(lead: Finding, symptoms: list[Finding]) -> Finding:
    broken = [name for each in (lead, *symptoms) for name in (each.clause, *each.also)]
    also = tuple(name for name in dict.fromkeys(broken) if name != lead.clause)
    return replace(lead, also=also, symptoms=tuple(symptoms))
