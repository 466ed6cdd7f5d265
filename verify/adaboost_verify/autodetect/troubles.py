"""Saying why no way of calling a subject worked. Each was a guess, so it is never blamed."""

from dataclasses import replace

import numpy as np

from adaboost_verify.adapter import never_ran
from adaboost_verify.autodetect.arrangements import Arrangement
from adaboost_verify.autodetect.attempts import Attempts, Failure, NoPredictions
from adaboost_verify.autodetect.learners import is_our_doing
from adaboost_verify.autodetect.searching import Search
from adaboost_verify.autodetect.signatures import (
    PREDICT_METHODS,
    method_name,
    required_names,
    role_of,
)
from adaboost_verify.autodetect.subjects import Subject
from adaboost_verify.autodetect.tracebacks import (
    missing_column,
    missing_dependency,
    own_frame,
    summary,
)
from adaboost_verify.autodetect.unknowns import unknowns_in
from adaboost_verify.errors import CannotRun, NeverRan


def trouble(attempts: Attempts, arrangements: list[Arrangement]) -> CannotRun:
    subject, failures = attempts.bench.trainer.subject, list(attempts.failures)
    name, fresh = subject.name, Attempts(attempts.bench, attempts.case)
    for error, *_ in failures:
        if fix := missing_dependency(name, error):
            return NeverRan(fix + _where(subject, error))
    if not failures:
        return never_ran(f"{name} made nothing of an easy case, in any way that it was called.")
    first = _furthest(failures)
    if subject.given and Search(fresh).usage([_without_parameters(subject, arrangements[0])]):
        return CannotRun(f"{name} does not accept the values of --param: {first.error}")
    gave = f"{summary(first.error).rstrip('.')}.{_where(subject, first.error)}"
    if argument := _unknown_argument(subject, first, failures):
        return never_ran(
            f"Cannot tell what {name} expects as {argument}. Give it with --param {argument}=VALUE."
        )
    if any(missing_column(failure.error) for failure in failures):
        return never_ran(f"{name} asks for the columns of one data set by name.")
    if (learner := first.arrangement.slot_of("learner")) and is_our_doing(first.error):
        return never_ran(
            f"Cannot tell what {name} expects as {learner.name}. Check an instance or a "
            f"functools.partial that has it. Our weak learner gave {gave}"
        )
    if isinstance(first.error, NoPredictions):
        return never_ran(f"Cannot find a way to predict with {name}.")
    return never_ran(
        f"{name} never got through a fit and a prediction on an easy case, given as arrays, "
        f"lists or DataFrames. It gave {gave}"
    )


def _furthest(failures: list[Failure]) -> Failure:
    """The first that got to the prediction, and that owes least to what we passed."""

    def progress(failure: Failure) -> tuple[bool, ...]:
        error = failure.error
        is_container = isinstance(error, AttributeError) and isinstance(
            error.obj, np.ndarray | list
        )
        is_theirs = not unknowns_in(error) and not isinstance(error, NoPredictions)
        return failure.fit is not None, is_theirs, not is_container

    return max(failures, key=progress)


def _where(subject: Subject, error: BaseException) -> str:
    frame = own_frame(error, subject.kind or subject.maker)
    return frame and f"\n  {frame}\n"


def _without_parameters(subject: Subject, arrangement: Arrangement) -> Arrangement:
    settings = {
        slot: each for slot, each in arrangement.settings.items() if slot not in subject.given
    }
    return replace(arrangement, settings=subject.preset | settings)


def _unknown_argument(subject: Subject, first: Failure, failures: list[Failure]) -> str | None:
    """One that the prediction needs, or that the fit used other than as its count."""
    if first.fit is not None:
        method = method_name(first.fit.model, PREDICT_METHODS)
        names = required_names(getattr(first.fit.model, method)) if method else []
        unset = [name for name in names[1:] if name not in subject.given_to_predict]
        return next((name for name in unset if role_of(name, True) is None), None)
    used = [(name, str(error)) for error, *_ in failures for name in unknowns_in(error)]
    counts = {name for name, message in used if "as an integer" in message}
    counts = counts if first.arrangement.guesses("rounds") else set()
    return next((name for name, _ in used if name not in counts and not role_of(name, True)), None)
