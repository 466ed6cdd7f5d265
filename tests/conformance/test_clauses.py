"""Every clause, against --implementation."""

import pytest

from adaboost_spec.clauses import CLAUSES
from adaboost_verify.testing import VERDICT, ClauseTest, shared_report


@pytest.fixture(scope="module")
def report(pytestconfig, tmp_path_factory):
    option = pytestconfig.option
    command = option.implementation_command
    target = option.implementation or (None if command else "reference")
    # The reference shows everything, so a clause with no cases there is a hole in the suite.
    is_reference = target == "reference"
    return shared_report(
        "conformance",
        tmp_path_factory,
        target,
        command=command,
        effort=option.effort,
        seed=option.seed,
        strict=option.strict_clauses or is_reference,
        require=list(CLAUSES) if is_reference else [],
        known_failures=option.known_failures,
    )


@pytest.mark.parametrize("clause", CLAUSES)
def test_clause(clause, report):
    ClauseTest(clause, report).check()


def test_verdict(report):
    ClauseTest(VERDICT, report).check()
