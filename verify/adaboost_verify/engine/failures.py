"""From many failing trials to a few findings: one for each kind, shrunk, explained and saved."""

import hashlib
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from adaboost_spec.algorithms.discrete.requirements.direction import SPLIT
from adaboost_spec.algorithms.discrete.requirements.model import ROUND_COUNT
from adaboost_spec.clauses import CLAUSES, LEADERS
from adaboost_verify import known
from adaboost_verify.engine.options import Options
from adaboost_verify.engine.refining import Refiner, finding_from, is_degenerate
from adaboost_verify.engine.runner import Result, Runner
from adaboost_verify.engine.shrinking import size
from adaboost_verify.errors import CannotRun
from adaboost_verify.findings import LATER_ROUND, finding_of
from adaboost_verify.report import Finding
from adaboost_verify.reports.files import write_whole
from adaboost_verify.stored import COUNTEREXAMPLE_VERSION, Counterexample, stored_text
from adaboost_verify.tally import Tally
from adaboost_verify.transport.session import GaveUp, TooSlow

# Later kinds of failure mostly follow from the first few, so they keep the input that found them.
MOST_REFINED = 4
# These say less about a fault than a wrong number does.
_VAGUE = (SPLIT, ROUND_COUNT, "the run")


class _Failure(NamedTuple):
    finding: Finding
    # Degenerate data makes the smallest witness, but a misleading one for an ordinary fault.
    is_degenerate: bool

    @property
    def size(self) -> tuple[bool, int]:
        assert self.finding.witness is not None
        return self.is_degenerate, size(self.finding.witness)

    @property
    def rank(self) -> tuple[object, ...]:
        """A plain failure, early in a run, is the likeliest to be the cause of the rest."""
        finding = self.finding
        special = len(set(finding.circumstances) - {LATER_ROUND})
        assert finding.witness is not None
        is_odd = finding.witness.variation is not None or not np.ptp(finding.witness.case.labels)
        is_vague = (
            finding.what in _VAGUE or "stage" in finding.what or finding.clause not in LEADERS
        )
        is_late = finding.round is None or LATER_ROUND in finding.circumstances
        return finding.status == "warn", is_odd, self.is_degenerate, special, is_vague, is_late


@dataclass
class Failures:
    """The smallest failing trial of each kind, in the order in which the kinds were met."""

    smallest: dict[tuple[object, ...], _Failure] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        judgement = result.judgement
        if judgement.violations:
            case = result.trial.case
            is_constant = not (np.ptp(case.features, axis=0).any() and np.ptp(case.labels))
            self._keep(_Failure(finding_from(result), is_constant or is_degenerate(judgement)))
        if judgement.earlier is not None:
            self._keep(_Failure(finding_of(judgement.earlier, result.trial), True))

    def merge(self, other: "Failures") -> None:
        for failure in other.smallest.values():
            self._keep(failure)

    def _keep(self, failure: _Failure) -> None:
        finding = failure.finding
        key = finding.clause, finding.what, finding.status, finding.circumstances
        kept = self.smallest.setdefault(key, failure)
        also = tuple(dict.fromkeys(kept.finding.also + finding.also))
        smaller = min(kept, failure, key=lambda each: each.size)
        self.smallest[key] = smaller._replace(finding=replace(smaller.finding, also=also))

    def findings(
        self, refiner: Refiner, options: Options, tally: Tally
    ) -> tuple[list[Finding], list[str]]:
        """The findings, and the problems with the known failures."""
        standing, accepted, problems = _known_failures(refiner.runner, options.known)
        new: list[Finding] = []
        for finding, _ in sorted(self.smallest.values(), key=lambda each: each.rank):
            if _absorb(finding, accepted) or _absorb(finding, new):
                continue
            # A fault in ordinary rounds spoils all else, so nothing after it is diagnosed.
            is_apart = all(each.clause.startswith("boundary.") for each in new)
            refined = refiner.refined(finding, is_apart) if len(new) < MOST_REFINED else finding
            if not _absorb(refined, new):
                new.append(refined)
        saved = [_saved(each, refiner.runner, options.folder, tally) for each in _led_by_cause(new)]
        return saved + list(map(known.accepted, accepted, standing)), problems


def _led_by_cause(findings: list[Finding]) -> list[Finding]:
    """Each cause is given once, on the first finding that it explains."""
    seen: set[str] = set()
    for index, finding in enumerate(findings):
        if finding.cause is not None and finding.cause.id in seen:
            findings[index] = replace(finding, cause=None)
        elif finding.cause is not None:
            seen.add(finding.cause.id)
    return findings


def _absorb(finding: Finding, others: list[Finding]) -> bool:
    """If the finding is one of the others over again, note on that one what else it broke."""
    is_varied = finding.witness is not None and finding.witness.variation is not None
    for index, other in enumerate(others):
        # A varied run that fails as a plain one does says nothing about the variation.
        plain = replace(finding, clause=other.clause, what=finding.what.partition(", ")[2])
        if known.covers(other, finding) or (is_varied and known.covers(other, plain)):
            broken = dict.fromkeys((*other.also, finding.clause, *finding.also))
            also = tuple(name for name in broken if name != other.clause)
            others[index] = replace(other, also=also)
            return True
    return False


def _known_failures(
    runner: Runner, entries: list[known.Entry]
) -> tuple[list[known.Entry], list[Finding], list[str]]:
    """Run each entry's witness. An entry stands only while that still fails as it did."""
    standing, accepted, problems = [], [], []
    for entry in entries:
        if entry.clause not in CLAUSES:
            problems.append(known.stale(entry))
            continue
        if entry.witness is None:
            problems.append(
                f"The known failure of {entry.clause} has no witness. "
                "Write the file with --write-known-failures."
            )
            continue
        runner.check_can_run(entry.witness)
        with suppress(GaveUp, TooSlow):
            result = runner.run(entry.witness)
            finding = finding_from(result) if result.judgement.violations else None
            if finding is not None and known.is_same(entry, finding):
                standing.append(entry)
                accepted.append(finding)
            else:
                problems.append(known.stale(entry, has_changed=finding is not None))
    return standing, accepted, problems


def _saved(finding: Finding, runner: Runner, folder: Path | None, tally: Tally) -> Finding:
    target = runner.session.target
    if folder is None or finding.witness is None:
        return finding
    text = stored_text(
        Counterexample(
            COUNTEREXAMPLE_VERSION,
            finding.clause,
            target.text,
            target.is_command,
            target.parameters,
            runner.declared,
            finding.witness,
        )
    )
    path = folder / f"{finding.clause}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.json"
    try:
        write_whole(path, text)
    except CannotRun as error:
        # The verdict matters more than the file.
        tally.notes.append(f"A counterexample was not saved. {error}")
        return finding
    return replace(finding, replay=f"adaboost-verify replay {shlex.quote(str(path))}")
