"""A watch: it learns a program's variables on one case, and then records only those."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.protocol import Landmark, Place
from adaboost_spec.formats.runs import Run
from adaboost_verify.autodetect.watching.candidates import Candidates
from adaboost_verify.autodetect.watching.channels import Recording, Shown, VoteChannel
from adaboost_verify.autodetect.watching.filling import filled_run
from adaboost_verify.autodetect.watching.guesses import Roles
from adaboost_verify.autodetect.watching.places import places_of
from adaboost_verify.autodetect.watching.program import Program
from adaboost_verify.autodetect.watching.roles import roles_among
from adaboost_verify.autodetect.watching.sites import Site
from adaboost_verify.autodetect.watching.tape import (
    Phase,
    Stream,
    Streams,
    marks_of,
    recording,
)

# Later weights would cost more to send and judge than the fit itself. A fault in them still shows
# in the coefficients.
ROUNDS_WITH_WEIGHTS = 32


class Watch:
    """Until it has learnt, and if it learns nothing, runs are as the program shows them."""

    def __init__(self, observe: Callable[[Case], Shown]) -> None:
        self._observe = observe
        self._numbers: dict[Site, int] = {}
        self._loop: Site | None = None
        self._roles: Roles | None = None
        self.places: dict[Landmark, Place] = {}

    @property
    def sees_rounds(self) -> bool:
        """Rounds of constant rules owe nothing to the features, which may not have suited it."""
        return self._roles is not None and bool(np.ptp(self._roles.rules.values, axis=1).any())

    def learn(self, case: Case, before_fit: Callable[[], None]) -> None:
        before_fit()
        # A program that fails on this case, or only with taps in it, is left unwatched.
        with suppress(Exception, SystemExit):
            program = Program(lambda: self._observe(replace(case, rounds=2)))
            if not program.files:
                return
            self._numbers = program.numbers
            try:
                program.tap(None)
                before_fit()
                self._learn(case)
            finally:
                program.tap({site for each in self._streams(case).values() for site in each})

    def run(self, case: Case) -> Run:
        if self._roles is None:
            return self._observe(case).run
        return filled_run(self._record(case, self._streams(case)), self._roles)

    @np.errstate(all="ignore")
    def _learn(self, case: Case) -> None:
        # Room for a number from each rule on each point, twice over. A search soon fills it.
        room = 2 * (case.rounds + 1) * len(case.points)
        phases: tuple[Phase, ...] = ("fit", "vote")
        tape = {phase: {site: Stream(room) for site in self._numbers} for phase in phases}
        everything = self._record(case, tape)
        loop = _loop_over_rounds(tape["fit"], case.rounds)
        found = Candidates(Recording(case, everything.shown, tape, loop))
        roles = roles_among(found)
        self.places = places_of(found, roles)
        self._loop, self._roles = loop, roles

    def _record(self, case: Case, tape: dict[Phase, Streams]) -> Recording:
        with recording(tape, self._numbers):
            return Recording(case, self._observe(case), tape, self._loop)

    def _streams(self, case: Case) -> dict[Phase, Streams]:
        tape: dict[Phase, Streams] = {"fit": {}, "vote": {}}
        roles = self._roles
        if roles is None:
            return tape
        if self._loop is not None:
            tape["fit"] |= {mark: Stream() for mark in marks_of(self._loop)}
        if roles.weights is not None:
            tape["fit"][roles.weights.site] = Stream(ROUNDS_WITH_WEIGHTS * case.rows)
        if roles.errors is not None:
            tape["fit"][roles.errors.site] = Stream(ROUNDS_WITH_WEIGHTS - 1)
        for role in (roles.coefficients, roles.rules, roles.voted):
            if role is not None and role.channel is not None:
                phase = role.channel.phase if isinstance(role.channel, VoteChannel) else "fit"
                tape[phase][role.site] = Stream()
        return tape


def _loop_over_rounds(streams: Streams, rounds: int) -> Site | None:
    """Of the loops that do most of the work, one with about as many passes as rounds, or fewer."""
    heads = {site: stream.times for site, stream in streams.items() if site.kind == "head"}
    short = {site: times for site, times in heads.items() if 2 <= len(times) <= rounds + 1}
    work = {site: times[-1] - times[0] for site, times in short.items()}
    most = max(work.values(), default=0)
    # A loop that takes its rounds from a generator does as much as the generator's, but later.
    busy = [site for site in short if 2 * work[site] > most]
    return min(busy, key=lambda site: (len(heads[site]) < rounds - 1, heads[site]), default=None)
