"""The audit: replay a trained model through the same clauses as a check."""

import time
from collections.abc import Callable
from dataclasses import replace

import msgspec
import numpy as np

from adaboost_spec.cases import normalised
from adaboost_spec.clauses import CLAUSES
from adaboost_spec.conventions import Conventions
from adaboost_spec.judging import Judgement, judge
from adaboost_spec.records import Record, shown_terms
from adaboost_spec.replay import Replay
from adaboost_spec.scales import scales_of
from adaboost_spec.tolerances import tolerance_of
from adaboost_verify import known
from adaboost_verify.auditing.trained import Trained
from adaboost_verify.curves import curves_of
from adaboost_verify.diagnosis.trained import trained_cause
from adaboost_verify.findings import finding_of
from adaboost_verify.report import Finding, Report
from adaboost_verify.tally import Tally, make_report


@np.errstate(all="ignore")
def run_audit(
    load: Callable[[], tuple[Trained, dict[str, str]]],
    title: str | None,
    strict: bool,
    conventions: Conventions,
    required: list[str],
    entries: list[known.Entry],
) -> Report:
    started = time.monotonic()
    trained, hashes = load()
    declared = conventions.over(trained.conventions)
    record = _record(trained, declared, declared.over(_inferred(trained, declared)))
    # The one guard that needs no declaring is a floor at machine epsilon.
    floor = Conventions(weight_floor=2 * tolerance_of(declared).unit)
    judgement = judge(lambda _: [record], record.conventions.over(floor), slack=0.0)
    tally = Tally(notes=_notes(trained, judgement))
    tally.add(judgement)
    findings = []
    if judgement.violations:
        cause = trained_cause(judgement) if judgement.status == "fail" else None
        findings.append(finding_of(judgement, None, cause))
    findings, problems = _against_known(findings, entries, hashes["model"], len(record.terms or []))
    return make_report(
        tally,
        findings,
        problems,
        job="audit",
        strict=strict,
        required=required,
        target=trained.name if title is None else f"{title}: {trained.name}",
        seed=None,
        effort=None,
        conventions=record.conventions.over(floor) if judgement.guarded else record.conventions,
        declared=list(declared.stated()),
        inputs=hashes,
        curves=curves_of(judgement, "The audited model"),
        seconds=time.monotonic() - started,
    )


def _record(trained: Trained, declared: Conventions, conventions: Conventions) -> Record:
    rows = len(trained.labels)
    shown = np.arange(rows) if trained.shown_rows is None else trained.shown_rows
    return Record(
        trained.labels,
        normalised(trained.sample_weights, rows),
        conventions.learning_rate or 1.0,
        trained.rounds,
        conventions,
        declared,
        trained.run,
        shown,
        rows,
        terms=shown_terms(trained.run, conventions),
        rule=trained.rule,
        rules_observed=True,
    )


def _inferred(trained: Trained, declared: Conventions) -> Conventions:
    """The scales that were not declared. Only that of the scores takes more than round 1."""
    needs_score = declared.score is None and trained.run.scores is not None
    if declared.coefficient_scale is not None and not needs_score:
        return Conventions()
    record = _record(trained, declared, declared)
    if not needs_score:
        record = replace(record, terms=(record.terms or [])[:1])
    return msgspec.structs.replace(
        scales_of(Replay(record, tolerance_of(declared))), probability=None
    )


def _notes(trained: Trained, judgement: Judgement) -> list[str]:
    notes, replay = [], judgement.replay
    if trained.shown_rows is not None:
        notes.append(
            f"The model's own scores, labels and probabilities were checked on "
            f"{len(trained.shown_rows):,} of the {len(trained.labels):,} rows, and its rules on all."
        )
    if replay is not None and len(replay.steps) < len(replay.terms) and judgement.status != "fail":
        notes.append(
            f"The steps after round {len(replay.steps)} were not checked: that round meets a "
            "boundary, or leaves weights that the precision cannot hold."
        )
    return notes


def _against_known(
    findings: list[Finding], entries: list[known.Entry], model: str, rounds: int
) -> tuple[list[Finding], list[str]]:
    """A failure hides the rounds after it, so there it is only accepted in the very same model."""
    problems = []
    for entry in entries:
        finding = findings[0] if findings and entry.clause in CLAUSES else None
        if finding is not None and known.covers(entry, finding):
            hides_rounds = finding.status == "fail" and (finding.round or rounds) < rounds
            is_last_step = finding.clause == "boundary.zero" or finding.status == "warn"
            if (is_last_step or known.is_same(entry, finding)) and (
                entry.model == model or not hides_rounds
            ):
                findings = [known.accepted(finding, entry)]
                continue
        problems.append(known.stale(entry, has_changed=finding is not None))
    return findings, problems
