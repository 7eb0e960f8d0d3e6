"""Claims in full: what they say, what that stands for, what it assumes, and the attack on it."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from kemproof.base.text import count
from kemproof.claims import binding
from kemproof.claims.cells import Cell
from kemproof.claims.types import Bound, Claim, Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.attacks import step_lines
from kemproof.engine.prover import Excerpt
from kemproof.engine.status import Origin, Status, status_of
from kemproof.engine.workspace import Workspace
from kemproof.report.command_line import command_line
from kemproof.report.table import COMPUTATIONAL

WIDTH = 100
_KEY_WIDTH = 12


def cell_id(cell: Cell) -> str:
    return f"{cell.protocol}/{cell.variant}/{cell.role}/{cell.stage}"


def definitions_of(workspace: Workspace, evidence: Evidence) -> list[Excerpt]:
    statement, _ = workspace.own_statement(evidence)
    return workspace.prover(evidence).definitions(workspace.snapshot(evidence), evidence, statement)


def sharing(others: int) -> str:
    return f"one trace must break this and {count(others, 'other claim')}" if others else ""


def edits_of(workspace: Workspace, evidence: Evidence) -> list[str]:
    mutant, files = evidence.model.mutant, workspace.snapshot(evidence).files
    return [
        f"{edit.file.name}: {edit.old}  ->  {edit.new or '(nothing)'}"
        for edit in (mutant.edits if mutant else ())
        if edit.file in files
    ]


def explanation(workspace: Workspace, claims: list[Claim], claims_file: Path | None = None) -> str:
    """What several claims share is given once. A cell whose claims are all here gets its bounds."""
    explainer = _Explainer(workspace, claims_file)
    paragraphs = [explainer.claim(claim) for claim in claims]
    ids = {claim.id for claim in claims}
    for file in workspace.files:
        for cell, bounds in file.tightness.items():
            if ids.issuperset(cell.properties()):
                paragraphs.append(explainer.bounds(cell, bounds))
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _entry(key: str, *values: str) -> Iterator[str]:
    for number, value in enumerate(filter(None, values)):
        yield f"  {'' if number else key:{_KEY_WIDTH}} {value}"


def _wrapped(values: list[str]) -> list[str]:
    width = WIDTH - _KEY_WIDTH - 3
    wrapper = textwrap.TextWrapper(width, subsequent_indent="  ", break_on_hyphens=False)
    return [line for value in values for line in wrapper.wrap(value)]


class _Explainer:
    def __init__(self, workspace: Workspace, claims_file: Path | None) -> None:
        self._workspace = workspace
        self._claims_file = claims_file
        self._given: set[object] = set()

    def _is_new(self, *what: object) -> bool:
        new = what not in self._given
        self._given.add(what)
        return new

    def claim(self, claim: Claim) -> Iterator[str]:
        yield from (claim.id, f"  {claim.sentence}")
        yield from _entry("expected", claim.expected)
        yield from _entry("source", claim.source)
        yield from _entry("claimed at", str(claim.place))
        statuses = [status_of(self._workspace, one) for one in claim.evidence]
        for known in statuses:
            yield from ("", self._workspace.prover(known.evidence).label)
            if self._workspace.prover(known.evidence).computational:
                yield from _entry("evidence", *_wrapped([COMPUTATIONAL]))
            yield from self._statement(known.evidence)
            yield from self._assumptions(known.evidence)
            yield from self._verdict(known)
        for known in statuses:
            if known.raw_trace:
                what = "run" if known.verdict is Verdict.REACHABLE else "attack"
                yield from ("", f"{known.evidence.prover}'s {what}, {known.provenance}")
                yield from step_lines(self._workspace, known.evidence, known.raw_trace)

    def _statement(self, evidence: Evidence) -> Iterator[str]:
        declaration = self._workspace.declaration(evidence)
        place = declaration.place if declaration else "not in the source"
        yield from _entry("lemma", f"{evidence.lemma}, {place}")
        statement, others = self._workspace.own_statement(evidence)
        yield from _entry("statement", statement if declaration else "", sharing(others))
        yield from _entry("queries", ", ".join(evidence.queries))
        yield from _entry("covers it as", evidence.condition or "")
        for one in definitions_of(self._workspace, evidence):
            if self._is_new(one):
                yield from _entry("definition", f"{one.name}, {one.place}")
                yield textwrap.indent(one.text, " " * 6)
            else:
                yield from _entry("definition", f"{one.name}, as above")

    def _assumptions(self, evidence: Evidence) -> Iterator[str]:
        snapshot, names = self._workspace.snapshot(evidence), self._workspace.names(evidence)
        topics = self._workspace.prover(evidence).assumptions(snapshot, evidence, names)
        narrowing = topics.pop("scenario", [])
        if self._is_new(evidence.prover, repr(topics)):
            for topic, lines in topics.items():
                yield from _entry(topic, *_wrapped(lines))
        elif topics:
            yield from _entry("assumptions", "as above")
        if bound := self._workspace.file(evidence).binding_of(evidence):
            yield from _entry("KEM binds", binding.words(bound))
        yield from _entry("defines", " ".join(evidence.model.defines))
        yield from _entry("scenario", " ".join(evidence.scenario), *_wrapped(narrowing))
        if evidence.model.mutant:
            yield from _entry("mutant", evidence.model.mutant.name)
            yield from _entry("edit", *edits_of(self._workspace, evidence))

    def _verdict(self, known: Status) -> Iterator[str]:
        evidence = known.evidence
        yield from _entry("record", recorded_state(self._workspace, evidence))
        if known.origin is Origin.CACHE:
            state = f"FAILS: `{known.verdict}`" if known.fails else f"`{known.verdict}`"
            yield from _entry("last run", f"{state}, {known.provenance}", *known.detail.split("\n"))
        accepted = known.assumptions if known.current else evidence.model.assumptions
        yield from _entry("assuming", *_wrapped([f"{name}: {text}" for name, text in accepted]))
        bugs = self._workspace.known_bugs(evidence, known.prover_version)
        yield from _entry("prover bugs", *_wrapped(bugs))
        traced = evidence.expected.has_trace or known.verdict is Verdict.ATTACK
        if traced and self._workspace.prover(evidence).finds_traces:
            words = ["trace", evidence.claim, "--prover", evidence.prover]
            words += ["--variant", known.variant] if known.variant else []
            key = "search again" if known.raw_trace else "steps"
            yield from _entry(key, command_line(words, self._claims_file))

    def bounds(self, cell: Cell, bounds: list[Bound]) -> Iterator[str]:
        yield f"Why {cell_id(cell)} is no stronger than {cell}"
        for bound in bounds:
            yield f"  {bound.aspect}"
            for claim_id in (*bound.findings, *filter(None, [bound.claim])):
                claim = self._workspace.claims[claim_id]
                yield from (f"    {claim.id}", f"      {claim.sentence}")
                for known in (status_of(self._workspace, one) for one in claim.evidence):
                    state = f"`{known.verdict}`, " if known.current else ""
                    state = f"FAILS: {state}" if known.fails else state
                    yield f"      {known.evidence.prover}: {state}{known.provenance}"
            if bound.claim is None:
                yield f"    nothing stronger to attack: {bound.reason}"


def recorded_state(workspace: Workspace, evidence: Evidence) -> str:
    if evidence.undecided:
        return "none is needed for what is undecided"
    entry = workspace.record(evidence).entry(evidence)
    objection = workspace.objection(evidence)
    if entry is None or objection:
        return f"stale: {objection}"
    return f"`{entry.verdict}` was recorded on {entry.checked}, by version {entry.prover_version}"
