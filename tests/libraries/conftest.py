"""A missing library skips its tests, unless ADABOOST_VERIFY_REQUIRE names it or says "all"."""

import os
from collections.abc import Callable

import pytest

from adaboost_verify.targets import BUILT_IN

Need = Callable[..., None]


@pytest.fixture(scope="session")
def need() -> Need:
    """`need(target)` for a built-in target, or `need(name, present)` for anything else."""
    required = {name.strip() for name in os.environ.get("ADABOOST_VERIFY_REQUIRE", "").split(",")}

    def need(name: str, present: bool | None = None) -> None:
        if BUILT_IN[name].available() if present is None else present:
            return
        if required & {name, "all"}:
            pytest.fail(f"{name} is required by ADABOOST_VERIFY_REQUIRE, but is not installed")
        pytest.skip(f"{name} is not installed")

    return need
