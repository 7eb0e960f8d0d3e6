"""Which claims to try first after an edit, and in which scenarios."""

import fnmatch
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from kemproof.base.files import Place
from kemproof.claims.types import ClaimsFile, Evidence, Limits, Model, SearchRule, Site
from kemproof.claims.verdict import Verdict
from kemproof.engine.difference import Difference, sites_of
from kemproof.engine.prover import Order
from kemproof.engine.workspace import Workspace

# A rank is a sum, so that no one role, change or rule takes all of the time. Each step away from
# the first changed role, from its first change and from the first rule for that change adds to it.
_NEXT_ROLE, _NEXT_CHANGE, _NEXT_RULE = 1.5, 2.0, 1.0
_OTHER_RULES = 10.0
"""Where the rules start that are for another kind of change."""
_CLAIMED_TRACES = 14.0
"""Where the honest runs and the claimed attacks start."""
_OWN_SCENARIOS = 16.0
"""Where those start that the models suggest."""
_NEXT_IN_A_LONG_LIST = 0.4


@dataclass(frozen=True)
class Probe:
    """A short try at some evidence of one model."""

    rank: float
    """The lowest goes first."""
    evidence: tuple[Evidence, ...]
    scenario: tuple[str, ...] | None
    """With None, the evidence is checked as it stands."""
    seconds: int = SearchRule.seconds
    order: Order = Order.OWN
    place: Place | None = None
    """That of the rule which calls for it."""


def probes(
    workspace: Workspace, evidence: list[Evidence], changed: dict[str, list[Difference]]
) -> list[Probe]:
    """In order, with no evidence twice in one scenario. `changed` is by protocol."""
    found: list[Probe] = []
    for file in workspace.files:
        if own := [one for one in evidence if one.claim in file.claims]:
            found += _Planner(workspace, file, own).probes(changed.get(file.protocol, []))
    seen: set[tuple[Evidence, frozenset[str] | None]] = set()
    kept = []
    for probe in sorted(found, key=lambda probe: probe.rank):
        scenario = None if probe.scenario is None else frozenset(probe.scenario)
        if new := tuple(one for one in probe.evidence if (one, scenario) not in seen):
            seen.update((one, scenario) for one in new)
            kept.append(replace(probe, evidence=new))
    return kept


def _matches(word: str, globs: tuple[str, ...]) -> bool:
    return any(fnmatch.fnmatchcase(word, glob) for glob in globs)


class _Planner:
    def __init__(self, workspace: Workspace, file: ClaimsFile, evidence: list[Evidence]) -> None:
        self._workspace = workspace
        self._file = file
        self._evidence = {(one.prover, one.claim): one for one in evidence}
        self._claims = list(dict.fromkeys(one.claim for one in evidence))

    def probes(self, changed: list[Difference]) -> Iterator[Probe]:
        """With no known difference, anything may have changed."""
        roles = {
            site: list(group)
            for site, group in groupby(changed, lambda one: replace(one.site, stage=None))
        }
        for number, found in enumerate(filter(None, map(self._for_changes, roles.values()))):
            yield from (replace(one, rank=one.rank + number * _NEXT_ROLE) for one in found)
        for number, site in enumerate(roles or sites_of(self._file)):
            start = _OTHER_RULES + number * _NEXT_ROLE
            yield from self._for_rules(self._file.search.rules, site, start, _NEXT_IN_A_LONG_LIST)
        yield from self._claimed_traces({site.variant for site in roles})
        yield from self._own_scenarios()

    def _for_changes(self, changed: list[Difference]) -> list[Probe]:
        """One change runs through all that follows it, so the earliest tells most."""
        found: list[Probe] = []
        start = 0.0
        for one in changed:
            rules = tuple(it for it in self._file.search.rules if _matches(one.words, it.changes))
            if more := list(self._for_rules(rules, one.site, start, _NEXT_RULE)):
                found += more
                start += _NEXT_CHANGE
        return found

    def _for_rules(
        self, rules: tuple[SearchRule, ...], site: Site, rank: float, step: float
    ) -> Iterator[Probe]:
        for rule in rules:
            if not (_matches(site.variant, rule.variants) and _matches(site.role, rule.roles)):
                continue
            scenario = None if rule.scenario is None else site.fill(rule.scenario)
            models = self._named(rule, site)
            order = Order.DEPTH_FIRST if rule.depth_first else Order.OWN
            for own in models.values():
                seconds = min(rule.seconds, Limits.widest(own).seconds)
                yield Probe(rank, tuple(own), scenario, seconds, order, rule.place)
            rank += step if models else 0

    def _named(self, rule: SearchRule, site: Site) -> dict[Model, list[Evidence]]:
        """A scenario is for attacks on what is claimed to hold."""
        globs = site.fill(rule.claims)
        claims = (claim for glob in globs for claim in fnmatch.filter(self._claims, glob))
        models: dict[Model, list[Evidence]] = {}
        for claim in dict.fromkeys(claims):
            one = self._evidence.get((rule.prover, claim))
            if one and (rule.scenario is None or one.expected is Verdict.PROVED):
                models.setdefault(one.model, []).append(one)
        return models

    def _own_scenarios(self) -> Iterator[Probe]:
        models: dict[tuple[str, Model], list[Evidence]] = {}
        for one in self._evidence.values():
            if one.expected is Verdict.PROVED:
                models.setdefault((one.prover, one.model), []).append(one)
        for own in models.values():
            suggested = self._workspace.prover(own[0]).scenarios(self._workspace.snapshot(own[0]))
            seconds = min(SearchRule.seconds, Limits.widest(own).seconds)
            for number, scenario in enumerate(suggested):
                yield Probe(_OWN_SCENARIOS + number * _NEXT_RULE, tuple(own), scenario, seconds)

    def _claimed_traces(self, variants: set[str]) -> Iterator[Probe]:
        """To lose a trace is a break too. Those of a changed variant go first."""

        def order(one: Evidence) -> tuple[bool, float]:
            changed = any(f"/{variant}" in one.claim for variant in variants)
            changed |= self._file.claims[one.claim].variant in variants
            return not changed, self._workspace.estimate(one).seconds

        traced = [
            one
            for one in self._evidence.values()
            if one.expected.has_trace and self._workspace.prover(one).finds_traces
        ]
        for number, one in enumerate(sorted(traced, key=order)):
            yield Probe(_CLAIMED_TRACES + number * _NEXT_IN_A_LONG_LIST, (one,), None)
