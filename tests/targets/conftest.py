from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

from adaboost_verify.autodetect.automatic import Automatic
from adaboost_verify.transport import targets
from adaboost_verify.transport.session import Limits, Session


@pytest.fixture
def programs(monkeypatch):
    """Work in the folder of programs that know nothing of this suite."""
    monkeypatch.chdir(Path(__file__).parent / "programs")


@pytest.fixture
def tried_out():
    """The adapter of an object, or of `file.py:Name` in tests/programs, in this process."""

    def tried_out(target, **parameters):
        if isinstance(target, str):
            file, name = target.split(":")
            path = Path(__file__).parents[1] / "programs" / file
            module = module_from_spec(spec_from_file_location(path.stem, path))
            module.__spec__.loader.exec_module(module)
            target = getattr(module, name)
        adapter = Automatic(target, parameters)
        adapter.try_out(lambda: None)
        return adapter

    return tried_out


@pytest.fixture
def start():
    """Start a session with a target or a command. It is ended after the test."""
    sessions = []

    def start(target=None, command=None, parameters=None, **limits):
        named = targets.named(target or command, command is not None, parameters or {})
        sessions.append(Session(named, Limits(**limits)))
        return sessions[-1]

    yield start
    for session in sessions:
        session.__exit__()
