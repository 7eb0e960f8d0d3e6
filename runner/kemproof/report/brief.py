"""Claims on one screen: the sentence, the verdicts, and the attack or why it is no stronger."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kemproof.base.text import count
from kemproof.claims.types import Bound, Claim, Formula, FormulaTable
from kemproof.claims.verdict import Verdict
from kemproof.engine.attacks import chart_of
from kemproof.engine.status import Status, status_of
from kemproof.engine.workspace import Workspace
from kemproof.report.command_line import command_line
from kemproof.report.explain import WIDTH, cell_id
from kemproof.report.formula_grid import wording
from kemproof.report.standing import MARKS, kind_of, state_of, verdict_lines
from kemproof.traces.terms import TraceError

_MOST_CLAIMS = 6
_MOST_GROUPS = 24
_MOST_DETAIL = 6


def brief(workspace: Workspace, name: str, claims: list[Claim], claims_file: Path | None) -> str:
    """`name` is the id that was asked for, and `claims` are all those under it."""
    screen = _Screen(workspace, claims_file)
    paragraphs = [*screen.paragraphs(name, claims), screen.closing(name, claims)]
    return "\n\n".join("\n".join(lines) for lines in map(list, paragraphs) if lines)


def _indented(text: str, indent: int = 2, hanging: int = 0) -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_long_words=False,
        break_on_hyphens=False,
    )


class _Screen:
    def __init__(self, workspace: Workspace, claims_file: Path | None) -> None:
        self._workspace = workspace
        self._claims_file = claims_file
        self._statuses: dict[str, list[Status]] = {}

    def _of(self, *claims: Claim) -> list[Status]:
        for claim in claims:
            if claim.id not in self._statuses:
                self._statuses[claim.id] = [status_of(self._workspace, e) for e in claim.evidence]
        return [one for claim in claims for one in self._statuses[claim.id]]

    def paragraphs(self, name: str, claims: list[Claim]) -> Iterator[Iterator[str] | list[str]]:
        file = self._workspace.file(claims[0].evidence[0])
        ids = {claim.id for claim in claims}
        cells = (c for c in file.cells if name == cell_id(c) or ids <= c.properties().keys())
        cell = next(cells, None)
        formula = next((one for one in file.failures.formulas if ids <= set(one.claims)), None)
        if cell and name == cell_id(cell):
            yield [f"{name}: {cell}"]
        elif formula and name == formula.id:
            yield [f"{name}: {wording(formula)}", *_shorthands(formula, file.failures)]
            claims = claims[:1]
        elif len(claims) > _MOST_CLAIMS:
            yield self._groups(name, claims)
            return
        yield (line for claim in claims for line in self._claim(claim))
        failing = [claim for claim in claims if any(one.fails for one in self._of(claim))]
        if failing or len(claims) == 1:
            yield self._trace((failing or claims)[0], named=len(claims) > 1)
        if not failing and claims[0].expected is Verdict.PROVED:
            aspects = {claim.about.aspect for claim in claims if claim.about}
            bounds = file.tightness.get(cell, []) if cell else []
            yield self._bounds([one for one in bounds if one.aspect in aspects or name not in ids])
            yield self._other_direction(formula) if formula else []

    def _verdicts(self, claim: Claim, indent: int) -> Iterator[str]:
        for _, line in verdict_lines(self._of(claim), self._workspace):
            yield from _indented(line, indent, hanging=2)

    def _claim(self, claim: Claim) -> Iterator[str]:
        yield from (claim.id, *_indented(claim.sentence), *self._verdicts(claim, 2))
        detail = next((one.detail for one in self._of(claim) if one.fails and one.detail), "")
        lines = detail.splitlines()
        yield from (f"    {line}" for line in lines[:_MOST_DETAIL])
        yield from ["    …"] if lines[_MOST_DETAIL:] else []

    def _trace(self, claim: Claim, *, named: bool) -> Iterator[str]:
        """The shortest that is stored, of those that show the failure if there is one."""
        statuses = [one for one in self._of(claim) if one.fails] or self._of(claim)
        charts, unread = [], []
        for known in (one for one in statuses if one.raw_trace):
            try:
                charts.append((chart_of(self._workspace, known.evidence, known.raw_trace), known))
            except TraceError as error:
                unread.append(f"{known.evidence.prover}'s trace cannot be read: {error}")
        if not charts:
            yield from unread or self._to_search(statuses)
            return
        chart, known = min(charts, key=lambda one: one[0].length)
        what = "run" if known.verdict is Verdict.REACHABLE else "attack"
        on = f" on {claim.id}" if named else ""
        yield f"{known.evidence.prover}'s {what}{on} ({known.origin}; {chart.length})"
        yield from chart.listing()

    def _to_search(self, statuses: list[Status]) -> Iterator[str]:
        for known in statuses:
            evidence, traced = known.evidence, known.verdict and known.verdict.has_trace
            if known.current and traced and self._workspace.prover(evidence).finds_traces:
                words = ["trace", evidence.claim, "--prover", evidence.prover]
                yield f"No trace is stored. To find one: {command_line(words, self._claims_file)}"
                return

    def _bounds(self, bounds: list[Bound]) -> Iterator[str]:
        yield from ["Why it is no stronger"] if bounds else []
        for bound in bounds:
            for claim_id in (*bound.findings, *filter(None, [bound.claim])):
                claim = self._workspace.claims[claim_id]
                yield from (*_indented(claim.sentence), f"    {claim.id}")
                yield from self._verdicts(claim, 4)
            if bound.claim is None:
                yield from _indented(f"{bound.aspect}: nothing stronger to attack: {bound.reason}.")

    def _other_direction(self, formula: Formula) -> Iterator[str]:
        others = [self._workspace.claims[claim] for claim in formula.claims[1:]]
        if formula.minimal_sets:
            yield "Why it is no stronger: there is an attack with each minimal set"
        else:
            yield "Why it is not empty: a run meets its premise"
        groups: dict[tuple[str, ...], list[str]] = {}
        for claim in others:
            groups.setdefault(tuple(self._verdicts(claim, 2)), []).append(claim.id)
        for verdicts, names in groups.items():
            yield from (*verdicts, *(f"    {name}" for name in names))

    def _groups(self, name: str, claims: list[Claim]) -> Iterator[str]:
        """By the next part of their ids, with the worst first."""
        groups: dict[str, list[Claim]] = {}
        for claim in claims:
            groups.setdefault("/".join(claim.id.split("/")[: name.count("/") + 2]), []).append(
                claim
            )
        kinds = {group: kind_of(self._of(*members)) for group, members in groups.items()}
        order = sorted(groups, key=lambda group: (kinds[group] != "bad", kinds[group] != "warn"))
        width = max(map(len, order[:_MOST_GROUPS]))
        yield f"{name}: {self._tally(claims)}"
        for group in order[:_MOST_GROUPS]:
            yield f"  {MARKS[kinds[group]]} {group:{width}}  {self._tally(groups[group])}"
        if rest := order[_MOST_GROUPS:]:
            yield f"    {count(len(rest), 'more group')}: " + self._tally(
                [claim for group in rest for claim in groups[group]]
            )

    def _tally(self, claims: list[Claim]) -> str:
        states = Counter(state_of(self._of(claim)) for claim in claims)
        words = {"good": "as claimed and {}", "bad": "failing", "warn": "{}"}
        return ", ".join(
            f"{number} {words[kind].format(word)}"
            for (kind, word), number in sorted(states.items())
        )

    def closing(self, name: str, claims: list[Claim]) -> Iterator[str]:
        if unknown := [
            one for one in self._of(*claims) if not (one.current or one.evidence.undecided)
        ]:
            cause = self._workspace.objection(unknown[0].evidence)
            yield from _indented(f"The record does not vouch for it: {cause}.", 0)
            slow = ["--slow"] if any(one.evidence.slow for one in unknown) else []
            only = name if [claim.id for claim in claims] == [name] else f"{name}/*"
            words = ["prove", "--what-if", *slow, "--only", only]
            yield f"To check it: {command_line(words, self._claims_file)}"
        yield "No prover ran. For definitions, assumptions, the provers' known bugs and all traces:"
        yield f"  {command_line(['explain', name, '--full'], self._claims_file)}"


def _shorthands(formula: Formula, table: FormulaTable) -> list[str]:
    used = formula.fails.replace("(", " ").replace(")", " ").split()
    return [f"  {name} = {meaning}" for name, meaning in table.shorthands.items() if name in used]
