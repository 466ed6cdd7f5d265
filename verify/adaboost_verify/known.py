"""The known-failures file: failures that are accepted for now, each with a reason and a witness."""

import math
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from adaboost_spec.arrays import Number
from adaboost_spec.clauses import CLAUSES
from adaboost_spec.trials import Trial
from adaboost_verify.report import Finding, Report
from adaboost_verify.stored import read_stored, stored_text

KNOWN_VERSION = 1


class Entry(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    clause: str
    reason: Annotated[str, msgspec.Meta(pattern=r"\S")]
    # What went wrong: the quantity compared, when, and its value.
    status: Literal["fail", "warn"] = "fail"
    what: str = ""
    circumstances: tuple[str, ...] = ()
    round: int | None = None
    got: Number | str = ""
    # For a check, the failing input. For an audit, the hash of the model.
    witness: Trial | None = None
    model: str = ""


class KnownFailures(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: int
    failures: list[Entry]


def read(path: Path | None) -> list[Entry]:
    if path is None:
        return []
    return read_stored(path, KnownFailures, KNOWN_VERSION, "known-failures file").failures


def text_of(report: Report, earlier: list[Entry]) -> str:
    """A file that accepts all that failed this report. Reasons written earlier are kept."""
    reasons = {(entry.clause, entry.what): entry.reason for entry in earlier}
    statuses = {(entry.clause, entry.what): entry.status for entry in earlier}
    entries = [
        Entry(
            finding.clause,
            reasons.get(
                (finding.clause, finding.what),
                finding.cause.text if finding.cause else finding.message,
            ),
            statuses.get((finding.clause, finding.what), "fail")
            if finding.status == "known"
            else finding.status,
            finding.what,
            finding.circumstances,
            finding.round,
            finding.got,
            finding.witness,
            report.inputs["model"] if report.job == "audit" else "",
        )
        for finding in report.findings
        if finding.status != "warn" or report.strict
    ]
    return stored_text(KnownFailures(KNOWN_VERSION, entries))


def is_same(entry: Entry, finding: Finding) -> bool:
    """Whether a finding on the entry's own witness is still the failure that it records."""
    if not covers(entry, finding) or entry.round != finding.round:
        return False
    if isinstance(entry.got, float) and isinstance(finding.got, float):
        # Another machine may round otherwise, in float32 too.
        return math.isclose(entry.got, finding.got, rel_tol=1e-5)
    return isinstance(entry.got, float) == isinstance(finding.got, float)


def covers(known: Entry | Finding, finding: Finding) -> bool:
    """Whether the finding is the known failure again, in circumstances that are no plainer."""
    is_alike = (known.clause, known.what) == (finding.clause, finding.what)
    is_no_worse = known.status != "warn" or finding.status == "warn"
    return is_alike and is_no_worse and set(known.circumstances) <= set(finding.circumstances)


def accepted(finding: Finding, entry: Entry) -> Finding:
    return msgspec.structs.replace(finding, status="known", reason=entry.reason)


def stale(entry: Entry, has_changed: bool = False) -> str:
    """Why an entry no longer stands."""
    if entry.clause not in CLAUSES:
        return f"The known failure {entry.clause} names no clause. Correct it or remove it."
    if has_changed:
        return f"The known failure of {entry.clause} now fails in another way. Fix it or record it anew."
    return f"The known failure of {entry.clause} now passes. Remove it from the file."
