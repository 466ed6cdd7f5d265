"""Where in the source each stage of a round is, from the sites that its values passed."""

import ast
from collections.abc import Iterator

from adaboost_spec.formats.protocol import Landmark, Place
from adaboost_verify.autodetect.sources import source_of
from adaboost_verify.autodetect.terms import NEAR, gap
from adaboost_verify.autodetect.watching.candidates import Candidate, Candidates
from adaboost_verify.autodetect.watching.channels import VoteChannel
from adaboost_verify.autodetect.watching.learner import learner_of
from adaboost_verify.autodetect.watching.roles import Roles
from adaboost_verify.autodetect.watching.sites import Site, assigned, is_returned, is_variable


def places_of(found: Candidates, roles: Roles | None) -> dict[Landmark, Place]:
    places: dict[Landmark, Place | None] = {}
    if roles is not None:
        places["vote"] = _vote(found, roles)
        if found.recording.loop is not None:
            places |= _Loop(found, roles, found.recording.loop).places()
    return {name: place for name, place in places.items() if place is not None}


def _vote(found: Candidates, roles: Roles) -> Place | None:
    """The function that puts the terms together, or else the one that was called to predict."""
    for role in (roles.coefficients, roles.rules):
        if isinstance(role.channel, VoteChannel):
            return _place(role.site, [role.site.function])
    seen = {
        site: each.times[0] for site, each in found.recording.tape["vote"].items() if each.times
    }
    first = min(seen, key=seen.__getitem__, default=None)
    return None if first is None else _place(first, [first.function])


class _Loop:
    def __init__(self, found: Candidates, roles: Roles, loop: Site) -> None:
        self._found, self._roles, self._loop = found, roles, loop
        first = found.recording.rounds[0]
        streams = found.recording.tape["fit"]
        values = {site: each.times for site, each in streams.items() if site.kind == "value"}
        self._before = {site: at[0] for site, at in values.items() if at and at[0] < first.start}
        # The times at which each site was passed in round 1.
        self._within = {
            site: within
            for site, times in values.items()
            if (within := [time for time in times if first.start < time < first.stop])
        }
        self._step = self._first_with(roles.coefficients, found.steps, rescaled=True)
        self._error = roles.errors and self._first_with(roles.errors, found.numbers)

    def places(self) -> dict[Landmark, Place | None]:
        return {
            "start": self._start(),
            "rule": self._rule(),
            "error": self._error and self._origin(self._error),
            "step": self._step and self._origin(self._step),
            "update": self._update(),
            "loop": _place(self._loop, [self._loop.statement]),
        }

    def _first_with(
        self, role: Candidate, candidates: list[Candidate], rescaled: bool = False
    ) -> Candidate | None:
        values, rate = role.values[: self._found.round_count], self._found.case.learning_rate
        for factors in [(1, 1 / rate), (2, 0.5, 2 / rate, 0.5 / rate)] if rescaled else [(1,)]:
            same = [
                each
                for each in candidates
                if any(gap(each.values, factor * values) < NEAR**3 for factor in factors)
            ]
            if same:
                return min(same, key=lambda each: (not each.is_plain, each.time))
        return None

    def _origin(self, number: Candidate) -> Place | None:
        """Its own statement, unless that only reads a variable which an inner loop has set."""
        site = number.site
        if not is_variable(site.node):
            return _place(site, [site.statement], _target(site.statement))
        name = ast.unparse(site.node)
        times = {each: self._within[each][0] for each in self._setters(name, site)}
        earlier = [each for each in times if times[each] < number.time]
        last = max(earlier, key=times.__getitem__, default=None)
        return None if last is None else _place(last, [last.statement], name)

    def _setters(self, name: str, beside: Site) -> Iterator[Site]:
        return (site for site in self._within if _sets(site, name, beside))

    def _weight_variables(self) -> list[Site]:
        """The variables that hold the weights from one round to the next."""
        weights = self._roles.weights
        return [
            each.site
            for each in self._found.weights
            if weights and each.site.kind == "variable" and gap(each.values, weights.values) < NEAR
        ]

    def _start(self) -> Place | None:
        for variable in self._weight_variables():
            name = ast.unparse(variable.node)
            if setters := [site for site in self._before if _sets(site, name, variable)]:
                return _span(sorted(setters, key=self._before.__getitem__, reverse=True), name)
        return None

    def _update(self) -> Place | None:
        """The first function, after the step, that sets the weights or returns the next ones."""
        weights, variables = self._roles.weights, self._weight_variables()
        if weights is None:
            return None
        names = {ast.unparse(each.node): each for each in variables}
        setters = [site for name, each in names.items() for site in self._setters(name, each)]
        holders = [
            each.site
            for each in self._found.weights
            if each.is_plain and each.site.kind == "value"
            if gap(each.values[:-1], weights.values[1:]) < NEAR < gap(each.values, weights.values)
        ]
        # Others only look at the next weights, say for their sum.
        givers = {each.function for each in holders if is_returned(each)}
        givers |= {each.function for each in setters}
        working = [each for each in holders if isinstance(each.node, ast.Call | ast.BinOp)]
        makers = [each for each in working if each.function in givers]
        since = self._step or self._error
        times = {each: self._within[each][-1] for each in setters + makers}
        later = [each for each in times if since is None or times[each] > since.time]
        if not later:
            return None
        later.sort(key=times.__getitem__)
        sites = [each for each in later if each.function is later[0].function]
        return _span(sites, next((name for name in names if _sets_any(sites, name)), ""))

    def _rule(self) -> Place | None:
        until = self._error or self._step
        found = None if until is None else learner_of(self._loop, self._within, until.time)
        return None if found is None else _place(found.site, [found.node])


def _sets(site: Site, name: str, beside: Site) -> bool:
    """An attribute may be set by any method, and a local only by its own function."""
    is_in_scope = "." in name or site.function is beside.function
    return is_in_scope and _sets_any([site], name)


def _sets_any(sites: list[Site], name: str) -> bool:
    return any(name == ast.unparse(each) for site in sites for each in assigned(site.statement))


def _target(statement: ast.stmt) -> str:
    targets = assigned(statement)
    return ast.unparse(targets[0]) if len(targets) == 1 else ""


def _span(sites: list[Site], variable: str) -> Place:
    """The statements that share a function with the first."""
    statements = [each.statement for each in sites if each.function is sites[0].function]
    return _place(sites[0], statements, variable)


def _place(site: Site, statements: list[ast.stmt], variable: str = "") -> Place:
    source = source_of(site.filename)
    first = min(each.lineno for each in statements)
    last = max(each.end_lineno or each.lineno for each in statements)
    return Place(str(source.file), first, last, site.function_name, variable, source.cell)
