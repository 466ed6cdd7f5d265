from pathlib import Path

import pytest

from adaboost_verify.transport import targets
from adaboost_verify.transport.session import Limits, Session


@pytest.fixture
def programs(monkeypatch):
    """Work in the folder of programs that know nothing of this suite."""
    monkeypatch.chdir(Path(__file__).parent / "programs")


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
