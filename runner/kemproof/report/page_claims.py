"""One claim on the report's page: its evidence, and the charts of its attacks."""

import base64
import gzip
from collections.abc import Iterator
from dataclasses import dataclass, field

from kemproof.base.files import Place
from kemproof.claims.types import Claim
from kemproof.claims.verdict import Verdict
from kemproof.engine.attacks import chart_of
from kemproof.engine.prover import Excerpt
from kemproof.engine.status import Origin, Status
from kemproof.engine.workspace import Workspace
from kemproof.report.explain import definitions_of, edits_of, sharing
from kemproof.report.formula_grid import ATTACK_MARK
from kemproof.report.markup import Content, Html, tag
from kemproof.report.svg import inline_svg
from kemproof.traces.terms import TraceError


def seconds_text(seconds: float) -> str:
    if seconds >= 120:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"


def state_of(statuses: list[Status]) -> tuple[str, str]:
    """A class for the worst of them, and a word."""
    if any(one.fails for one in statuses):
        return "bad", "fails"
    for origin in (Origin.STALE, Origin.NONE):
        if any(one.origin is origin for one in statuses):
            return "warn", origin
    if any(one.edited for one in statuses):
        return "warn", "not the specification"
    cached = any(one.origin is Origin.CACHE for one in statuses)
    return "good", Origin.CACHE if cached else Origin.RECORD


def badge(statuses: list[Status], words: str = "") -> Html:
    """Attacks that stand as claimed do not get the mark of a proof."""
    kind, word = state_of(statuses)
    if kind == "good" and all(one.verdict is Verdict.ATTACK for one in statuses):
        kind = "attack"
    sign = {"good": "✓", "attack": ATTACK_MARK, "bad": "✗", "warn": "?"}[kind]
    return tag(f"span.{kind}", f"{sign} {words or word}")


def fold(heading: Content, *body: Content, kind: str = "", **attributes: str | bool) -> Html:
    """The id goes on the body, so that a link to it opens the fold."""
    inner = tag("div", body, id=attributes.pop("id", ""))
    return tag(f"details.fold{kind}", tag("summary", heading), inner, **attributes)


@dataclass
class ClaimViews:
    workspace: Workspace
    statuses: dict[str, list[Status]]
    """By claim."""
    definitions: dict[tuple[str, str, str], tuple[str, str]] = field(default_factory=dict)
    """The anchor and place of each prover's definition, by name and text, that a view links to."""
    bugs: dict[tuple[str, str], int] = field(default_factory=dict)
    """The number of each prover's known bug that a view links to."""
    _raw_anchors: dict[str, str] = field(default_factory=dict)

    def heading(self, claim: Claim) -> Content:
        statuses = self.statuses[claim.id]
        kind, word = state_of(statuses)
        words = f"{claim.expected}, {word}" if kind == "good" else word
        return [badge(statuses, words), " ", tag("code.dim", claim.id)]

    def link(self, claim: Claim) -> Html:
        link = tag("a", claim.sentence, href=f"#{claim.id}")
        return tag("p", self.heading(claim), Html("<br>"), link)

    def view(self, claim: Claim, *, unfolded: bool = False) -> Html:
        statuses = sorted(self.statuses[claim.id], key=lambda one: not one.fails)
        return fold(
            [self.heading(claim), tag("span", claim.sentence)],
            claim.source and tag("p.dim", f"Source: {claim.source}"),
            (tag("div.evidence", self._evidence(one)) for one in statuses),
            kind=".claim",
            id=claim.id,
            open=unfolded,
        )

    def _where(self, known: Status, place: Place) -> str:
        """Within the model, so that the page names no folder of this machine."""
        return f"{self.workspace.snapshot(known.evidence).relative(place.file)}:{place.line}"

    def _definition(self, known: Status, one: Excerpt) -> Html:
        fresh = (f"definition-{len(self.definitions) + 1}", self._where(known, one.place))
        anchor, _ = self.definitions.setdefault((known.evidence.prover, one.name, one.text), fresh)
        return tag("a", one.name, href=f"#{anchor}")

    def _evidence(self, known: Status) -> Iterator[Content]:
        evidence = known.evidence
        verdict = str(known.verdict) if known.current else ""
        verdict += f", where {evidence.expected} is claimed" if known.fails else ""
        took = f", in {seconds_text(known.seconds)}" if known.current and known.seconds else ""
        said = (badge([known], verdict), " ", tag("small", known.provenance.replace("`", ""), took))
        yield tag("p", tag("b", self.workspace.prover(evidence).label), " ", said)
        if known.detail:
            yield tag("pre", known.detail)
        if declaration := self.workspace.declaration(evidence):
            place = f"{evidence.lemma}, {self._where(known, declaration.place)}"
            used = definitions_of(self.workspace, evidence)
            links = [(", ", self._definition(known, one)) for one in used]
            statement, others = self.workspace.own_statement(evidence)
            note = tag("small", place, links, f"; {sharing(others)}" if others else "")
            yield tag("p", tag("code", statement), " ", note)
        if evidence.condition:
            yield tag("p", tag("small", "covers this claim as "), tag("code", evidence.condition))
        if evidence.scenario:
            yield tag("p", tag("small", f"scenario: {', '.join(evidence.scenario)}"))
        if evidence.model.mutant:
            yield tag("p", tag("small", f"mutant: {evidence.model.mutant.name}"))
            yield [tag("p", tag("code", edit)) for edit in edits_of(self.workspace, evidence)]
        if known.current and (bugs := self.workspace.known_bugs(evidence, known.prover_version)):
            yield tag("p", tag("small", "known bugs of the prover: ", self._bug_links(known, bugs)))
        if known.current and known.verdict and known.verdict.is_attack:
            yield self._attack(known)

    def _bug_links(self, known: Status, bugs: list[str]) -> Iterator[Content]:
        for bug in bugs:
            number = self.bugs.setdefault((known.evidence.prover, bug), len(self.bugs) + 1)
            yield tag("a", str(number), href=f"#bug-{number}", title=bug), " "

    def _attack(self, known: Status) -> Content:
        evidence = known.evidence
        if not known.raw_trace:
            searches = self.workspace.prover(evidence).finds_traces
            return tag("p.dim", "No trace of this attack is stored.") if searches else None
        raw = self._raw_link(known)
        try:
            chart = chart_of(self.workspace, evidence, known.raw_trace)
        except TraceError as error:
            return tag("p.warn", f"Its trace cannot be drawn: {error}. ", raw)
        drawing = Html(inline_svg(chart, f"{evidence.prover}'s attack; its steps follow as text"))
        steps = tag(
            "ol",
            (tag("li", f"{rows[0].source}: {'; '.join(map(str, rows))}") for rows in chart.steps),
        )
        hint = tag("span.phone", "It scrolls sideways." if len(chart.lanes) > 3 else "")
        caption = ([f"{note} " for note in chart.omissions], raw, " · ")
        return [
            tag(
                "figure",
                tag("div.scroll", drawing),
                tag("figcaption", caption, tag("a", "How to read it", href="#legend"), hint),
            ),
            tag("details", tag("summary", "The steps as text"), steps),
        ]

    def _raw_link(self, known: Status) -> Html:
        """The page holds each trace once. Later links lead to the first."""
        name, suffix = self.workspace.prover(known.evidence).trace_format or ("trace", "txt")
        words = f"{name} (.{suffix}.gz)"
        if known.raw_trace in self._raw_anchors:
            return tag("a", words, href=f"#{self._raw_anchors[known.raw_trace]}")
        anchor = self._raw_anchors[known.raw_trace] = f"raw-{len(self._raw_anchors) + 1}"
        packed = base64.b64encode(gzip.compress(known.raw_trace.encode(), mtime=0)).decode()
        href, file = f"data:application/gzip;base64,{packed}", f"{known.evidence.lemma}.{suffix}.gz"
        return tag("a", words, id=anchor, href=href, download=file)
