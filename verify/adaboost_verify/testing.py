"""The clauses as pytest tests. One check feeds them all, also across xdist's workers."""

import functools
import hashlib
import inspect
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec
import pytest
from filelock import FileLock

from adaboost_spec.arrays import decode, encode
from adaboost_spec.clauses import CLAUSES
from adaboost_verify.api import check
from adaboost_verify.errors import CannotRun
from adaboost_verify.report import Report, unchecked

# The test that fails on what belongs to no clause: a stale known failure, or nothing observed.
VERDICT = "verdict"


@dataclass(frozen=True)
class ClauseTest:
    id: str
    report: Report

    def check(self) -> None:
        """Pass, fail, or skip if unobservable. A known failure is an expected one."""
        report = self.report
        if self.id == VERDICT or not report.clauses:
            if report.problems or report.verdict == "inconclusive":
                pytest.fail(
                    "\n".join([report.headline, *report.problems, *report.notes]), pytrace=False
                )
            return
        result = report.clause(self.id)
        if result.status == "unobservable":
            pytest.skip(f"Unobservable. {result.detail}")
        if result.status == "known":
            pytest.xfail(result.detail)
        if result.status == "fail" or (result.status == "warn" and report.strict):
            pytest.fail(self._findings(), pytrace=False)
        if result.status == "warn":
            warnings.warn(f"{self.id}: {result.detail}", stacklevel=2)

    def _findings(self) -> str:
        from adaboost_verify.reports.terminal import findings_text

        findings = self.report.findings
        own = [finding for finding in findings if finding.clause == self.id]
        return findings_text(own) if own else self.report.clause(self.id).detail


def shared_report(key: str, folders: pytest.TempPathFactory, target: Any, **options: Any) -> Report:
    """The first worker to ask runs the check, with a process for each worker; the rest read it."""
    workers = os.environ.get("PYTEST_XDIST_WORKER_COUNT")
    base = folders.getbasetemp()
    path = (
        base.parent if workers else base
    ) / f"adaboost-{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            defaults = {
                "workers": int(workers) if workers else None,
                "counterexamples": ".adaboost-verify",
            }
            try:
                report = check(target, **defaults | options)
            except CannotRun as error:
                report = unchecked(str(target), str(error))
            path.write_bytes(encode(msgspec.structs.replace(report, curves=None)))
        return decode(path.read_bytes(), Report)


def parametrize_with_clauses(target: Any = None, **options: Any) -> Callable[[Any], Any]:
    """Make a test that takes `clause` run once for each clause. Takes the arguments of `check`.

    @parametrize_with_clauses(MyBoost)
    def test_adaboost(clause):
        clause.check()
    """

    def decorate(test: Callable[..., None]) -> Any:
        signature = inspect.signature(test)
        key = f"{inspect.getfile(test)}:{test.__qualname__}"

        @functools.wraps(test)
        def run(
            *owner: Any, clause: str, tmp_path_factory: pytest.TempPathFactory, **fixtures: Any
        ) -> None:
            if "tmp_path_factory" in signature.parameters:
                fixtures["tmp_path_factory"] = tmp_path_factory
            report = shared_report(key, tmp_path_factory, target, **options)
            test(*owner, clause=ClauseTest(clause, report), **fixtures)

        # pytest reads the signature to see which fixtures to pass.
        folders = inspect.Parameter("tmp_path_factory", inspect.Parameter.KEYWORD_ONLY)
        parameters = {**signature.parameters, folders.name: folders}
        vars(run)["__signature__"] = signature.replace(
            parameters=sorted(parameters.values(), key=lambda each: each.kind)
        )
        return pytest.mark.parametrize("clause", [*CLAUSES, VERDICT])(run)

    return decorate
