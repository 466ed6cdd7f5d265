"""From many failing trials to a few findings: one for each kind, shrunk, explained and saved."""

import hashlib
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from adaboost_spec.clauses import CLAUSES
from adaboost_spec.runs import Crashed
from adaboost_spec.strategies.abilities import Abilities
from adaboost_spec.trials import Trial
from adaboost_verify import known
from adaboost_verify.checking.options import EFFORTS, Options
from adaboost_verify.checking.runner import Result, Runner
from adaboost_verify.checking.session import GaveUp, TooSlow
from adaboost_verify.checking.shrinking import shrink, size
from adaboost_verify.diagnosis import diagnose
from adaboost_verify.errors import CannotRun
from adaboost_verify.findings import LATER_ROUND, finding_of
from adaboost_verify.report import Finding
from adaboost_verify.reports.files import write_whole
from adaboost_verify.stored import COUNTEREXAMPLE_VERSION, Counterexample, stored_text
from adaboost_verify.tally import Tally

# Later kinds of failure mostly follow from the first few, so they keep the input that found them.
MOST_SHRUNK = 4

_DEGENERATE = ("constant feature", "one class", "opposite labels", "probe", "separable", "xor")


@dataclass
class Failures:
    """The smallest failing trial of each kind, in the order in which the kinds were met."""

    smallest: dict[tuple[object, ...], Finding] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        if result.judgement.violations:
            self._keep(_finding(result))
        if result.judgement.earlier is not None:
            self._keep(finding_of(result.judgement.earlier, result.trial))

    def merge(self, other: "Failures") -> None:
        for finding in other.smallest.values():
            self._keep(finding)

    def _keep(self, finding: Finding) -> None:
        key = finding.clause, finding.what, finding.status, finding.circumstances
        kept = self.smallest.setdefault(key, finding)
        also = tuple(dict.fromkeys(kept.also + finding.also))
        self.smallest[key] = msgspec.structs.replace(min(kept, finding, key=_size), also=also)

    def findings(
        self, runner: Runner, abilities: Abilities, options: Options, tally: Tally
    ) -> tuple[list[Finding], list[str]]:
        """The findings, and the problems with the known failures."""
        standing, accepted, problems = _known_failures(runner, options.known)
        new: list[Finding] = []
        for finding in sorted(self.smallest.values(), key=_rank):
            if _absorb(finding, accepted) or _absorb(finding, new):
                continue
            if len(new) < MOST_SHRUNK:
                finding = _refined(finding, runner, abilities, options, is_lead=not new)
            if not _absorb(finding, new):
                new.append(finding)
        saved = [_saved(each, runner, options.folder, tally) for each in new]
        return saved + list(map(known.accepted, accepted, standing)), problems


def _finding(result: Result) -> Finding:
    output = result.outcome.output if isinstance(result.outcome, Crashed) else ""
    return finding_of(result.judgement, result.trial, output=output)


def _size(finding: Finding) -> tuple[bool, int]:
    """Degenerate data makes the smallest witness, but a misleading one for an ordinary fault."""
    assert finding.witness is not None
    return finding.witness.family in _DEGENERATE, size(finding.witness)


def _rank(finding: Finding) -> tuple[bool, int, bool, bool]:
    """A failure on plain data, and early in the run, is the likeliest to be the cause of the rest."""
    special = set(finding.circumstances) - {LATER_ROUND}
    is_varied = finding.witness is not None and finding.witness.variation is not None
    is_early_step = finding.round is not None and LATER_ROUND not in finding.circumstances
    is_boundary = finding.clause.startswith("boundary.")
    is_odd = finding.witness is not None and finding.witness.family == "one class"
    return (
        finding.status == "warn",
        len(special) + is_varied + is_odd,
        is_boundary,
        not is_early_step,
    )


def _absorb(finding: Finding, others: list[Finding]) -> bool:
    """If the finding is one of the others over again, note on that one what else it broke."""
    for index, other in enumerate(others):
        # A varied run that fails as a plain one does says nothing about the variation.
        plain = msgspec.structs.replace(
            finding, clause=other.clause, what=finding.what.partition(", ")[2]
        )
        if known.covers(other, finding) or (
            finding.what.startswith("with ") and known.covers(other, plain)
        ):
            also = tuple(
                name
                for name in dict.fromkeys((*other.also, finding.clause, *finding.also))
                if name != other.clause
            )
            others[index] = msgspec.structs.replace(other, also=also)
            return True
    return False


def _refined(
    finding: Finding, runner: Runner, abilities: Abilities, options: Options, is_lead: bool
) -> Finding:
    """The finding on a smaller input, and with its likely cause."""
    deaths = runner.session.deaths

    def retry(trial: Trial) -> Result | None:
        # Each death costs a restart, and perhaps a wait.
        if runner.session.deaths > deaths + 2:
            return None
        with suppress(GaveUp, TooSlow):
            result = runner.run(trial)
            again = _finding(result) if result.judgement.violations else None
            if again is not None and _kind(again) == _kind(finding):
                return result
        return None

    assert finding.witness is not None
    first = None if "no answer" in finding.what else retry(finding.witness)
    if first is None:
        return finding
    tries = EFFORTS[options.effort].shrinking // (1 if finding.status == "fail" else 4)
    smallest = shrink(first, retry, tries // (1 + size(first.trial) // 5000), abilities.usual_rate)
    cause = (
        diagnose(first, smallest, runner, abilities)
        if finding.status == "fail" or not finding.reason.startswith("A ")
        else None
    )
    shrunk = _finding(smallest)
    return msgspec.structs.replace(
        shrunk, cause=cause, also=tuple(dict.fromkeys(shrunk.also + finding.also))
    )


def _kind(finding: Finding) -> tuple[str, str, str]:
    return finding.clause, finding.what, finding.status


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
                f"The known failure of {entry.clause} has no witness. Write the file with --write-known-failures."
            )
            continue
        runner.check_can_run(entry.witness)
        with suppress(GaveUp, TooSlow):
            result = runner.run(entry.witness)
            finding = _finding(result) if result.judgement.violations else None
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
    return msgspec.structs.replace(
        finding, replay=f"adaboost-verify replay {shlex.quote(str(path))}"
    )
