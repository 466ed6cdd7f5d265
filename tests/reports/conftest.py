import os
import shutil

import pytest


@pytest.fixture
def tool():
    """Find a program. A missing one skips the test, unless ADABOOST_VERIFY_REQUIRE names it."""

    def find(name, *aliases):
        if path := next(filter(None, map(shutil.which, (name, *aliases))), None):
            return path
        required = os.environ.get("ADABOOST_VERIFY_REQUIRE", "").replace(",", " ").split()
        stop = pytest.fail if {name, "all"} & set(required) else pytest.skip
        return stop(f"{name} is not on PATH")

    return find
