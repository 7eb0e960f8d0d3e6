"""The table and the failure formulas on the report's page. A click opens a cell's panel."""

from collections.abc import Callable, Collection, Iterable, Iterator

from kemproof.base.text import listed
from kemproof.claims.cells import Cell
from kemproof.claims.types import Claim, ClaimsFile, Formula
from kemproof.engine.status import Origin, Status
from kemproof.report.explain import cell_id
from kemproof.report.formula_grid import ALWAYS_BROKEN, MEANING, by_property, shorthands, wording
from kemproof.report.markup import Content, Html, tag
from kemproof.report.page_claims import ClaimViews, by_group
from kemproof.report.standing import MARKS, kind_of, state_of
from kemproof.report.table import (
    CELLS_RECORDED,
    FORMULAS_RECORDED,
    backers_of,
    by_row,
    tally_sentence,
)

CLOSED = "closed"
"""The id to which a link leads to close a panel. Its element does not scroll, so the page stays."""
_NO_STRONGER: Content = [
    tag("h4", "Why it is no stronger"),
    tag("p.dim", "The attacks below are on stronger claims or changed protocols, not on this."),
]
_KEY = {
    "good": "recorded as proved",
    "attack": f"{ALWAYS_BROKEN}, as claimed",
    "warn": "stale or not checked",
    "bad": "fails",
}


class Tables:
    def __init__(self, views: ClaimViews, view: Callable[[Claim], Html]) -> None:
        """`view` shows a claim, or links to it if the page has shown it."""
        self._views = views
        self._view = view

    def _of(self, claims: Iterable[str]) -> list[Status]:
        return [one for claim in claims for one in self._views.statuses[claim]]

    def _entry(self, words: str, claims: Collection[str], column: str, panel: str) -> Html:
        """Only what is not recorded as claimed gets a second line."""
        own = self._of(claims)
        kind, word = kind_of(own), state_of(own)[1]
        provers = dict.fromkeys(one.evidence.prover for one in own)
        some = dict.fromkeys(one.evidence.prover for one in own if state_of([one])[1] == word)
        note = word if some == provers else f"{word} in {listed(list(some))}"
        link = tag(
            "a",
            tag("i", MARKS[kind]),
            words,
            None if word is Origin.RECORD else tag("small", note),
            href=f"#{panel}",
            **{"data-column": column},
        )
        return tag(f"td.{kind}", link)

    def _key(self, file: ClaimsFile, groups: list[Collection[str]], what: str) -> Iterator[Html]:
        known = {one.evidence: one for claims in groups for one in self._of(claims)}
        recorded = {e for e, one in known.items() if one.holds and one.origin is Origin.RECORD}
        backers = [backers_of(claims, file, recorded.__contains__) for claims in groups]
        kinds = {kind_of(self._of(claims)) for claims in groups}
        marks = (tag(f"span.{k}", f"{MARKS[k]} {words}") for k, words in _KEY.items() if k in kinds)
        yield tag("p.key", [(mark, " ") for mark in marks], "Click a cell for its evidence.")
        yield tag("p.dim", f"{tally_sentence(self._views.workspace, backers, what)}.")

    def cells(self, file: ClaimsFile) -> Iterator[Content]:
        if not file.cells:
            return
        columns = {stage: f"stage {stage}" for stage in sorted({c.stage for c in file.cells})}

        def entry(cell: Cell | None) -> Html:
            if cell is None:
                return tag("td")
            panel = f"cell:{cell_id(cell)}"
            return self._entry(str(cell), cell.properties(), columns[cell.stage], panel)

        rows = (
            tag("tr", tag("th", f"{variant} {role}"), (entry(cells.get(n)) for n in columns))
            for (variant, role), cells in by_row(file.cells).items()
        )
        yield _grid(file.protocol, columns.values(), rows)
        yield self._key(file, [cell.properties() for cell in file.cells], CELLS_RECORDED)
        yield tag("p.dim", file.cells[0].scale.legend)
        about: dict[tuple[str, str, int], list[Claim]] = {}
        for claim in file.claims.values():
            if one := claim.about:
                about.setdefault((one.variant, one.role, one.stage), []).append(claim)
        for cell in file.cells:
            claims = self._cell(file, cell, about[cell.variant, cell.role, cell.stage])
            yield _panel(f"cell:{cell_id(cell)}", f"{cell_id(cell)}: {cell}", claims)

    def _cell(self, file: ClaimsFile, cell: Cell, about: list[Claim]) -> Iterator[Content]:
        given = set(cell.properties())
        yield tag("h4", "What is claimed")
        yield [self._view(file.claims[claim]) for claim in cell.properties()]
        if bounds := file.tightness.get(cell):
            yield _NO_STRONGER
        for bound in bounds or []:
            ids = [*bound.findings, *filter(None, [bound.claim])]
            given.update(ids)
            yield [self._view(file.claims[claim]) for claim in ids]
            if bound.claim is None:
                yield tag("p.dim", f"{bound.aspect}: nothing stronger to attack: {bound.reason}.")
        # A claim whose id does not name this cell stands in its own group.
        path = cell_id(cell).removeprefix(cell.protocol) + "/"
        for name, claims in by_group([one for one in about if one.id not in given]).items():
            yield tag("h4", name)
            yield [self._view(one) if path in one.id else self._views.link(one) for one in claims]

    def formulas(self, file: ClaimsFile) -> Iterator[Content]:
        table = file.failures
        if not table.formulas:
            return

        def entry(formula: Formula) -> Html:
            panel = f"formula:{formula.id}"
            return self._entry(wording(formula), formula.claims, formula.setting, panel)

        rows = (
            tag("tr", tag("th", name, title=table.properties[name]), map(entry, formulas.values()))
            for name, formulas in by_property(table.formulas).items()
        )
        yield _grid(file.protocol, dict.fromkeys(one.setting for one in table.formulas), rows)
        yield self._key(file, [one.claims for one in table.formulas], FORMULAS_RECORDED)
        yield tag("p.dim", MEANING.replace("`", ""), [f" {one}." for one in shorthands(table)])
        yield tag("p.dim", "; ".join(map(": ".join, table.compromises.items())), ".")
        for formula in table.formulas:
            claims = [self._view(file.claims[claim]) for claim in formula.claims]
            why = _NO_STRONGER if formula.minimal_sets else tag("h4", "Why it is not empty")
            body: Content = [tag("h4", "What is claimed"), claims[0], why if claims[1:] else None]
            yield _panel(
                f"formula:{formula.id}", f"{formula.id}: {wording(formula)}", body, claims[1:]
            )


def _grid(corner: str, columns: Iterable[str], rows: Iterable[Html]) -> Html:
    heads = tag("thead", tag("tr", (tag("th", head) for head in (corner, *columns))))
    return tag("table.grid", heads, tag("tbody", rows))


def _panel(anchor: str, title: str, *body: Content) -> Html:
    """The style sheet shows it while it is the target of the page's address, or holds that."""
    close = f"#{CLOSED}"
    heading = tag("h3", tag("a", "Close", href=close), title)
    backdrop = tag("a", href=close, tabindex="-1", **{"aria-label": "Close"})
    return tag("div.panel", backdrop, tag("div", heading, body), id=anchor)
