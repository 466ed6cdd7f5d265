import pytest
from click.testing import CliRunner

from adaboost_verify.cli import main

SOURCE = """
import os

import numpy as np

import adaboost_reference
from adaboost_verify import Adapter, Capabilities, Run

FAULTS = {faults}


class Boost(Adapter):
    capabilities = Capabilities(sample_weights=True, learning_rate=True)

    def fit(self, case):
        with open("fits.log", "a") as log:
            print(os.getpid(), file=log)
        options = dict(sample_weight=case.sample_weights, learning_rate=case.learning_rate)
        rounds = adaboost_reference.fit(case.features, case.labels, case.rounds, **options).rounds
        factor = FAULTS.get("rate", 1) if case.learning_rate != 1 else 1
        factor *= FAULTS.get("weights", 1) if case.sample_weights is not None else 1
        return Run(
            coefficients=factor * np.array([each.coefficient for each in rounds]),
            rules=np.array([each.rule(case.points) for each in rounds]),
        )
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def boost(folder):
    """Write boost.py, whose coefficients are off by a factor with a `rate` or with `weights`."""
    return lambda **faults: (folder / "boost.py").write_text(SOURCE.format(faults=faults))


@pytest.fixture
def run(folder):
    """Run a command line in the test's folder."""
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)
