"""Drawing examples from a Hypothesis strategy.

Hypothesis only generates. One fit feeds every clause and may fail several, so the shrinking is done
afterwards, once for each kind of failure, on directed cases as well as drawn ones.
"""

from tempfile import TemporaryDirectory
from typing import TypeVar

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.strategies import SearchStrategy

Example = TypeVar("Example")


def draw(strategy: SearchStrategy[Example], count: int, seed: int) -> list[Example]:
    examples: list[Example] = []
    if count == 0:
        return examples

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def collect(example: Example) -> None:
        examples.append(example)

    # Hypothesis would otherwise leave a cache in the user's folder.
    with TemporaryDirectory(prefix="adaboost-verify-") as folder:
        set_hypothesis_home_dir(folder)
        try:
            collect()
        finally:
            set_hypothesis_home_dir(None)
    return examples
