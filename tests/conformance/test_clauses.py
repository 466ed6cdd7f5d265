"""Every clause, against --implementation."""

import pytest

from adaboost_spec.clauses import CLAUSES
from adaboost_verify.testing import TEST_IDS, clause_test


@pytest.mark.parametrize("clause", TEST_IDS)
def test_clause(clause, request):
    option = request.config.option
    command = option.implementation_command
    target = option.implementation or (None if command else "reference")
    # The reference shows everything, so a clause with no cases there is a hole in the suite.
    is_reference = target == "reference"
    clause_test(
        clause,
        request,
        target,
        command=command,
        effort=option.effort,
        seed=option.seed,
        strict=option.strict_clauses or is_reference,
        require=list(CLAUSES) if is_reference else [],
        known_failures=option.known_failures,
    ).check()
