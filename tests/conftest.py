"""A missing library or program skips its tests, unless ADABOOST_VERIFY_REQUIRE says otherwise.

That variable is `all`, or a list with commas of built-in targets and of javascript, cpp, java,
actionlint and chromium.
"""

import os
import shutil

import pytest

from adaboost_verify.targets import BUILT_IN


@pytest.fixture(scope="session")
def need():
    """`need(target)` for a built-in target, or `need(name, present)` for anything else."""
    required = set(os.environ.get("ADABOOST_VERIFY_REQUIRE", "").replace(",", " ").split())

    def need(name, present=None):
        if BUILT_IN[name].available() if present is None else present:
            return
        if required & {name, "all"}:
            pytest.fail(f"{name} is required by ADABOOST_VERIFY_REQUIRE, but is not installed")
        pytest.skip(f"{name} is not installed")

    return need


@pytest.fixture(scope="session")
def tool(need):
    """The path of a program, by its name or an alias."""

    def tool(name, *aliases):
        path = next(filter(None, map(shutil.which, (name, *aliases))), None)
        need(name, path is not None)
        return path

    return tool
