"""What lies inside each claim's fold on the report's page: lemmas, definitions and charts."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from kemproof.base.files import Place
from kemproof.base.forked import map_forked
from kemproof.base.text import count, some
from kemproof.claims.types import Claim
from kemproof.engine.attacks import chart_of
from kemproof.engine.prover import Excerpt
from kemproof.engine.status import Status, status_of
from kemproof.engine.workspace import Workspace
from kemproof.report.explain import definitions_of, edits_of, sharing
from kemproof.report.markup import Content, Html, tag
from kemproof.report.page_claims import badge, seconds_text
from kemproof.report.page_packed import Packed
from kemproof.report.svg import inline_svg
from kemproof.traces.chart import Chart
from kemproof.traces.terms import TraceError

_FEWEST_CHECKS_A_PROCESS = 300
_LONGEST_STATEMENT = 300


@dataclass
class Gathered:
    statuses: dict[str, list[Status]] = field(default_factory=dict)
    bodies: dict[str, Html] = field(default_factory=dict)
    """Like the statuses, by claim."""
    packed: Packed = field(default_factory=Packed)
    bugs: dict[tuple[str, str], None] = field(default_factory=dict)
    """Each prover's known bugs that could touch some verdict."""


def gather(workspace: Workspace, processes: int) -> Gathered:
    """Neighbouring claims share their models, so each process takes one stretch of them."""
    total = len(workspace.evidence)
    number = max(1, min(processes, total // _FEWEST_CHECKS_A_PROCESS))
    shares: list[list[Claim]] = [[] for _ in range(number)]
    before = 0
    for claim in workspace.claims.values():
        shares[before * number // total].append(claim)
        before += len(claim.evidence)
    whole = Gathered()
    for part in map_forked(partial(_gathered, workspace), shares):
        whole.statuses |= part.statuses
        whole.bodies |= part.bodies
        whole.bugs |= part.bugs
        whole.packed.update(part.packed)
    return whole


def _gathered(workspace: Workspace, claims: Sequence[Claim]) -> Gathered:
    writer = _Writer(workspace)
    for claim in claims:
        writer.add(claim)
    return writer.gathered


class _Writer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.gathered = Gathered()
        self._pack = self.gathered.packed.html
        self._shared: dict[object, Html] = {}
        """The packed charts and lists of definitions, which many claims have in common."""

    def add(self, claim: Claim) -> None:
        statuses = [status_of(self._workspace, one) for one in claim.evidence]
        failures_first = sorted(statuses, key=lambda one: not one.fails)
        source = claim.source and tag("p.dim", f"Source: {claim.source}")
        evidence = [tag("div.evidence", self._evidence(one)) for one in failures_first]
        self.gathered.statuses[claim.id] = statuses
        self.gathered.bodies[claim.id] = self._pack([source, evidence])

    def _where(self, known: Status, place: Place) -> str:
        """Within the model, so that the page names no folder of this machine."""
        name = os.path.relpath(place.file, self._workspace.snapshot(known.evidence).root)
        return f"{name}:{place.line}" if place.line else name

    def _evidence(self, known: Status) -> Iterator[Content]:
        evidence, workspace = known.evidence, self._workspace
        verdict = str(known.verdict) if known.current else ""
        verdict += f", where {evidence.expected} is claimed" if known.fails else ""
        took = f", in {seconds_text(known.seconds)}" if known.current and known.seconds else ""
        said = (badge([known], verdict), " ", tag("small", known.provenance.replace("`", ""), took))
        yield tag("p", tag("b", workspace.prover(evidence).label), " ", said)
        if known.detail:
            yield tag("pre", known.detail)
        if known.assumptions:
            items = (
                tag("li", tag("b", name), ": ", tag("code", text))
                for name, text in known.assumptions
            )
            heading = f"It rests on {count(len(known.assumptions), 'assumption')}"
            yield self._pack(_aside(heading, tag("ul", items)))
        if declaration := workspace.declaration(evidence):
            place = f"{evidence.lemma}, {self._where(known, declaration.place)}"
            statement, others = workspace.own_statement(evidence)
            note = tag("small", place, f"; {sharing(others)}" if others else "")
            stated = tag("p", tag("code", statement), " ", note)
            long = len(statement) > _LONGEST_STATEMENT
            yield self._pack(_aside(f"The lemma {evidence.lemma}", stated)) if long else stated
        if evidence.condition:
            yield tag("p", tag("small", "covers this claim as "), tag("code", evidence.condition))
        if evidence.scenario:
            yield tag("p", tag("small", f"scenario: {', '.join(evidence.scenario)}"))
        if evidence.model.mutant:
            yield tag("p", tag("small", f"mutant: {evidence.model.mutant.name}"))
            yield [tag("p", tag("code", edit)) for edit in edits_of(workspace, evidence)]
        if declaration and (used := definitions_of(workspace, evidence)):
            yield self._definitions(known, used)
        if known.current and (bugs := workspace.known_bugs(evidence, known.prover_version)):
            self.gathered.bugs |= dict.fromkeys((evidence.prover, bug) for bug in bugs)
            heading = f"{count(len(bugs), 'known bug')} of the prover could touch it"
            yield self._pack(_aside(heading, tag("ul", (tag("li", bug) for bug in bugs))))
        if known.current and known.verdict and known.verdict.is_attack:
            yield self._attack(known)

    def _definitions(self, known: Status, used: list[Excerpt]) -> Html:
        key = (self._workspace.snapshot(known.evidence).root, *used)
        if key not in self._shared:
            texts = [
                self._pack([tag("small", self._where(known, one.place)), tag("pre", one.text)])
                for one in used
            ]
            heading = f"Definitions: {some([one.name for one in used])}"
            self._shared[key] = self._pack(_aside(heading, texts))
        return self._shared[key]

    def _attack(self, known: Status) -> Content:
        evidence = known.evidence
        trace_format = self._workspace.prover(evidence).trace_format
        if not (trace_format and known.raw_trace):
            return tag("p.dim", "No trace of this attack is stored.") if trace_format else None
        name, suffix = trace_format
        label, file = f"Save {name} (.{suffix})", f"{evidence.lemma}.{suffix}"
        raw = self.gathered.packed.download(label, file, known.raw_trace)
        try:
            chart = chart_of(self._workspace, evidence, known.raw_trace)
        except TraceError as error:
            return tag("p.warn", f"Its trace cannot be drawn: {error}. ", raw)
        if chart not in self._shared:
            self._shared[chart] = self._pack(_figure(chart))
        legend = tag("a", "How to read a chart", href="#legend")
        return [self._shared[chart], tag("p.links", raw, legend)]


def _aside(heading: str, body: Content) -> Html:
    return tag("details.aside", tag("summary", heading), body)


def _figure(chart: Chart) -> Html:
    drawing = Html(inline_svg(chart, "The attack. Its steps follow as text."))
    steps = (f"{rows[0].source}: {'; '.join(map(str, rows))}" for rows in chart.steps)
    hint = tag("span.phone", "It scrolls sideways.") if len(chart.lanes) > 3 else None
    return tag(
        "figure",
        tag("div.scroll", drawing),
        _aside("The steps as text", tag("ol", (tag("li", step) for step in steps))),
        tag("figcaption", " ".join(chart.omissions), hint),
    )
