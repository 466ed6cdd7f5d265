import sys
from pathlib import Path

import pytest

from adaboost_verify.autodetect.automatic import Automatic
from adaboost_verify.autodetect.loading import load

TESTS = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def with_imports_restored(monkeypatch):
    """Loading a target in this process installs a finder, which would meet later tests' imports."""
    for name in ("path", "meta_path", "argv"):
        monkeypatch.setattr(sys, name, list(getattr(sys, name)))


@pytest.fixture
def watched():
    """The adapter of an object, or of a file, in this process."""

    def watched(target):
        adapter = Automatic(load(target).target if isinstance(target, str) else target, {})
        adapter.try_out(lambda: None)
        return adapter

    return watched


@pytest.fixture
def edited(tmp_path):
    """The path of a copy of a file under tests/, with each old text replaced by the new one."""

    def edited(name, *old_and_new):
        text = (TESTS / name).read_text("utf-8")
        for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / f"{tmp_path.name}.py"
        path.write_text(text, "utf-8")
        return str(path)

    return edited
