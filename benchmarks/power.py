"""Check the whole catalogue, and print the suite's power as Markdown. Exits 1 if a goal is missed.

Each implementation gets a whole `check --strict --effort quick` at seed 0, at each level of
visibility. Only the generated cases depend on the seed, so for further seeds only those are run.
"""

import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from loky import get_reusable_executor

import adaboost_verify
from adaboost_spec.algorithms.discrete.cases.directed import directed_trials
from adaboost_spec.algorithms.discrete.conventions.inference import infer
from adaboost_verify.engine.checking import generated_trials
from adaboost_verify.engine.options import EFFORTS
from adaboost_verify.engine.runner import Runner
from adaboost_verify.transport.session import Limits, Session
from adaboost_verify.transport.targets import of_object

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from catalogue import CORRECT, LEVELS, WRONG, view

WRONG_SEEDS, CORRECT_SEEDS = 20, 100


def checked(cls, level):
    return adaboost_verify.check(view(cls, level), effort="quick", strict=True)


@contextmanager
def judging(cls):
    """What the implementation can do, and a function from trials to their judgements."""
    with (
        of_object(cls, {}) as target,
        Session(target, Limits()) as session,
        np.errstate(all="ignore"),
    ):
        runner = Runner(session, session.hello.conventions)
        abilities = infer(runner.probe, session.hello.capabilities, runner.declared)
        runner.conventions = abilities.conventions
        yield abilities, lambda trials: (runner.run(trial).judgement for trial in trials)


def of_seed(abilities, seed):
    return generated_trials(abilities, EFFORTS["quick"].trials, seed)


def seeds_that_catch(cls):
    with judging(cls) as (abilities, judge):

        def catches(trials):
            return any(judgement.violations for judgement in judge(trials))

        if catches(directed_trials(abilities)):
            return WRONG_SEEDS
        return sum(catches(of_seed(abilities, seed)) for seed in range(WRONG_SEEDS))


def on_further_seeds(cls):
    """The seeds that raise a false alarm, and the worst residual ÷ bound with its clause."""
    alarms, worst = set(), (0.0, "")
    with judging(cls) as (abilities, judge):
        for seed in range(1, CORRECT_SEEDS):
            for judgement in judge(of_seed(abilities, seed)):
                alarms |= {seed} if judgement.violations else set()
                worst = max([worst, *((ratio, name) for name, ratio in judgement.held.items())])
    return sorted(alarms), worst


def measure_level(pool, level):
    """Prints a row of the table, and gives the goals that were missed."""
    wrong, correct = (
        dict(zip(group, pool.map(checked, group, [level] * len(group)), strict=True))
        for group in (WRONG, CORRECT)
    )
    missed = [cls.__name__ for cls, report in wrong.items() if report.verdict != "fail"]
    blamed = [cls.__name__ for cls, report in correct.items() if report.verdict != "pass"]
    cells = [level, len(wrong) - len(missed), len(blamed)]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"Missed with {level}: {' '.join(missed)}", file=sys.stderr)
    troubles = [f"{name} is blamed with {level}" for name in blamed]
    if level == "everything":
        troubles += [f"{name} is missed" for name in missed]
        troubles += [f"{name} never fails" for name in _never_failing(list(wrong.values()))]
    return troubles


def _never_failing(reports):
    binding = {result.id for result in reports[0].clauses if result.kind == "I"}
    return binding - {r.id for report in reports for r in report.clauses if r.status == "fail"}


def measure_seeds(pool):
    catches = dict(zip(WRONG, pool.map(seeds_that_catch, WRONG), strict=True))
    troubles = [f"{cls.__name__} escapes a seed" for cls, n in catches.items() if n < WRONG_SEEDS]
    print(f"\nCaught on each of {WRONG_SEEDS} seeds: {len(WRONG) - len(troubles)}", flush=True)
    further = dict(zip(CORRECT, pool.map(on_further_seeds, CORRECT), strict=True))
    alarms = {cls.__name__: seeds for cls, (seeds, _) in further.items() if seeds}
    (ratio, clause), name = max((worst, cls.__name__) for cls, (_, worst) in further.items())
    print(f"False alarms on {CORRECT_SEEDS} seeds: {sum(map(len, alarms.values()))}")
    print(f"Worst residual ÷ bound: {ratio:.3g} ({clause}, {name})")
    return troubles + [f"{name} is blamed on seeds {seeds}" for name, seeds in alarms.items()]


def main(parts):
    pool, troubles = get_reusable_executor(), []
    print(f"{len(WRONG)} wrong and {len(CORRECT)} correct implementations\n")
    print("| It shows | Caught | False alarms |")
    print("| --- " * 3 + "|")
    for part in parts:
        found = measure_seeds(pool) if part == "seeds" else measure_level(pool, part)
        print(*found, sep="\n", file=sys.stderr, flush=True)
        troubles += found
    return int(bool(troubles))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*LEVELS, "seeds"]))
