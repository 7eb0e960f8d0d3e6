"""The report: one static page, from the claims, the record and the cache."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator

from kemproof.base.text import count
from kemproof.claims.cells import Cell
from kemproof.claims.types import Claim, ClaimsFile
from kemproof.claims.verdict import Verdict
from kemproof.engine.status import Origin, Status
from kemproof.engine.workspace import Workspace
from kemproof.report import page_assets, svg
from kemproof.report.benchmarks.results import Results
from kemproof.report.drawing import LEGEND
from kemproof.report.explain import cell_id
from kemproof.report.markup import Content, Html, markup, tag
from kemproof.report.page_benchmarks import benchmark_section
from kemproof.report.page_claims import ClaimViews, badge, fold, seconds_text, state_of
from kemproof.report.page_formulas import formula_folds, formula_tables
from kemproof.report.table import COMPUTATIONAL

_MOST_UNFOLDED = 5


def report_page(
    workspace: Workspace, statuses: dict[str, list[Status]], speed: Results | None = None
) -> str:
    title = f"What is proved of {' and '.join(file.protocol for file in workspace.files)}"
    script = base64.b64encode(hashlib.sha256(page_assets.SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script}'"
    body = _Page(workspace, statuses).body(title, speed)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"{markup(tag('title', title))}\n<style>\n{page_assets.STYLE}{svg.STYLE}</style></head>\n"
        f"<body>{markup(body)}\n<script>{page_assets.SCRIPT}</script></body></html>\n"
    )


def _dates(statuses: list[Status]) -> str:
    dates = sorted({one.checked for one in statuses if one.current})
    return " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))


class _Page:
    def __init__(self, workspace: Workspace, statuses: dict[str, list[Status]]) -> None:
        self._workspace = workspace
        self._statuses = statuses
        self._all = [one for known in statuses.values() for one in known]
        self._views = ClaimViews(workspace, statuses)
        self._about: dict[str, list[Claim]] = {}
        """By the id of a cell, the claims about it."""
        for file in workspace.files:
            for claim in file.claims.values():
                if about := claim.about:
                    where = f"{file.protocol}/{about.variant}/{about.role}/{about.stage}"
                    self._about.setdefault(where, []).append(claim)
        self._shown: set[str] = set()

    def _of(self, claims: list[Claim]) -> list[Status]:
        return [one for claim in claims for one in self._statuses[claim.id]]

    def _claim(self, claim: Claim, *, unfolded: bool = False) -> Html:
        """In full the first time, and as a link after that."""
        if claim.id in self._shown:
            return self._views.link(claim)
        self._shown.add(claim.id)
        return self._views.view(claim, unfolded=unfolded)

    def body(self, title: str, speed: Results | None) -> Content:
        files = self._workspace.files
        tabled = self._about or any(file.failures.formulas for file in files)
        # A claim stands where it is first shown, and definitions are gathered along the way.
        parts: dict[tuple[str, str], list[Content]] = {
            ("failing", "Claims that fail"): self._failing(),
            ("table", "The table"): [one for file in files for one in self._table(file)],
            ("formulas", "Failure formulas"): [
                one for file in files for one in formula_tables(file, self._statuses)
            ],
            ("times", "Provers and times"): self._times(),
            ("benchmarks", "Benchmarks"): list(benchmark_section(speed)) if speed else [],
            ("cells", "Cell by cell"): [one for file in files for one in self._cells(file)],
            ("by-formula", "Formula by formula"): [
                one for file in files for one in formula_folds(file, self._statuses, self._claim)
            ],
            ("claims", "Other claims" if tabled else "Claims"): self._others(),
            ("definitions", "Definitions"): self._definitions(),
            ("bugs", "Known bugs of the provers"): [
                tag("p", f"{number}. {prover}: {bug}", id=f"bug-{number}")
                for (prover, bug), number in self._views.bugs.items()
            ],
            ("legend", "How to read a chart"): [
                tag("p", "Time runs downwards. Each lane is one run, under its owner's name if the"
                    " trace gives one. The attacker runs the network, so messages pass its lane."),
                tag("p", LEGEND),
            ],
        }  # fmt: skip
        present = {key: content for key, content in parts.items() if content}
        return [
            tag("h1", title),
            self._summary(),
            tag("nav", (tag("a", name, href=f"#{anchor}") for anchor, name in present)),
            [tag("section", tag("h2", key[1]), one, id=key[0]) for key, one in present.items()],
        ]

    def _summary(self) -> Iterator[Content]:
        states = Counter(state_of(known)[1] for known in self._statuses.values())
        held = states[Origin.RECORD] + states[Origin.CACHE]
        yield tag(
            "p",
            f"{held} of {count(len(self._statuses), 'claim')} stand as claimed in every prover"
            " that they name. No prover ran to make this page. Each verdict is either ",
            tag("b", Origin.RECORD),
            " in the proof record or ",
            tag("b", Origin.CACHE),
            " by an earlier run on this machine, for the models as they now are.",
        )
        if any(self._workspace.prover(one.evidence).computational for one in self._all):
            yield tag("p", f"Evidence that is marked computational is {COMPUTATIONAL}.")
        if states["fails"]:
            yield tag("p.banner.bad", f"Failing: {count(states['fails'], 'claim')}.")
        for line in self._workspace.unextracted:
            yield tag("p.banner.bad", f"{line}.")
        for origin, meaning in (
            (
                Origin.STALE,
                "The model or its specification has changed, so the verdict no longer counts.",
            ),
            (Origin.NONE, "Neither the record nor the cache has a verdict."),
        ):
            if provers := Counter(o.evidence.prover for o in self._all if o.origin is origin):
                tally = ", ".join(f"{count(n, 'check')} in {name}" for name, n in provers.items())
                yield tag("p.banner.warn", f"{origin.capitalize()}: {tally}. {meaning}")

    def _failing(self) -> list[Content]:
        """Those with a chart come first."""
        failures = {
            claim: any(one.fails and one.raw_trace for one in known)
            for claim, known in self._statuses.items()
            if any(one.fails for one in known)
        }
        return [
            self._claim(self._workspace.claims[claim], unfolded=number < _MOST_UNFOLDED)
            for number, claim in enumerate(sorted(failures, key=lambda claim: not failures[claim]))
        ]

    def _table(self, file: ClaimsFile) -> Iterator[Content]:
        rows: dict[str, dict[str, list[Cell]]] = {}
        for cell in file.cells:
            rows.setdefault(cell.variant, {}).setdefault(cell.role, []).append(cell)
        if rows:
            yield tag(
                "p.dim", file.cells[0].scale.legend, " Each cell leads to its claims and attacks."
            )
        for variant, roles in rows.items():
            yield tag("h3", f"{file.protocol} {variant}")
            for role, cells in roles.items():
                yield tag("p.role", role)
                yield tag("div.row", (self._tile(file, cell) for cell in cells))

    def _tile(self, file: ClaimsFile, cell: Cell) -> Html:
        own = self._of([file.claims[claim] for claim in cell.properties()])
        backers: dict[str, list[Html]] = {}
        for prover in dict.fromkeys(one.evidence.prover for one in own):
            known = [one for one in own if one.evidence.prover == prover]
            kind, word = state_of(known)
            if kind == "good" and len(known) < len(cell.properties()):
                continue  # it covers only a part of the cell
            took = seconds_text(sum(one.seconds for one in known))
            when = f"{word} {_dates(known)}" if kind == "good" else ""
            name = self._workspace.provers[prover].label
            words = f"{name}, {took}" if kind == "good" else f"{name}: {word}"
            backers.setdefault(when, []).append(badge(known, words))
        attacks = [one for one in self._about[cell_id(cell)] if one.expected is Verdict.ATTACK]
        return tag(
            f"a.cell.{state_of(own)[0]}".removesuffix(".good"),
            tag("span.dim", f"stage {cell.stage}"),
            tag("b", str(cell)),
            [(badges, tag("span.dim", when)) for when, badges in sorted(backers.items())[::-1]],
            tag("u", count(len(attacks), "attack")) if attacks else None,
            href=f"#cell:{cell_id(cell)}",
        )

    def _times(self) -> list[Content]:
        heads = ("prover", "tier", "time", "as claimed", "fail", "stale or not checked")
        rows = [tag("tr", (tag("th", head) for head in (*heads, "checked", "version")))]
        for prover, slow in sorted({(o.evidence.prover, o.evidence.slow) for o in self._all}):
            known = [o for o in self._all if (o.evidence.prover, o.evidence.slow) == (prover, slow)]
            current = [one for one in known if one.current]
            values = (
                self._workspace.provers[prover].label,
                "slow" if slow else "default",
                seconds_text(sum(one.seconds for one in current)) if current else "",
                sum(one.holds for one in known),
                sum(one.fails for one in known),
                len(known) - len(current),
                _dates(known),
                ", ".join(sorted({one.prover_version for one in current})),
            )
            rows.append(tag("tr", (tag("td", str(value)) for value in values)))
        note = "Times add up each check's share of its process, on the machine that checked it."
        return [tag("div.scroll", tag("table", rows)), tag("p.dim", note)]

    def _cells(self, file: ClaimsFile) -> Iterator[Content]:
        rows: dict[str, list[Cell]] = {}
        for cell in file.cells:
            rows.setdefault(f"{file.protocol} {cell.variant}, {cell.role}", []).append(cell)
        for name, cells in rows.items():
            folds = [
                fold(
                    [badge(self._of(self._about[cell_id(cell)])), f" stage {cell.stage}: {cell}"],
                    list(self._cell(file, cell)),
                    id=f"cell:{cell_id(cell)}",
                )
                for cell in cells
            ]
            yield fold(tag("b", name), folds)

    def _cell(self, file: ClaimsFile, cell: Cell) -> Iterator[Content]:
        given = set(cell.properties())
        yield tag("h4", f"What is claimed of {cell_id(cell)}")
        yield [self._claim(file.claims[claim]) for claim in cell.properties()]
        if bounds := file.tightness.get(cell):
            yield tag("h4", "Why it is no stronger")
        for bound in bounds or []:
            ids = [*bound.findings, *filter(None, [bound.claim])]
            given.update(ids)
            yield [self._claim(file.claims[claim]) for claim in ids]
            if bound.claim is None:
                yield tag("p.dim", f"{bound.aspect}: nothing stronger to attack: {bound.reason}.")
        others = [claim for claim in self._about[cell_id(cell)] if claim.id not in given]
        # A claim whose id does not name this cell stands in its own group.
        path = cell_id(cell).removeprefix(cell.protocol) + "/"
        for name, claims in _groups(others).items():
            yield tag("h4", name)
            yield [self._claim(one) if path in one.id else self._views.link(one) for one in claims]

    def _others(self) -> list[Content]:
        left = [claim for claim in self._workspace.claims.values() if claim.id not in self._shown]
        return [
            self._claim(claims[0])
            if len(claims) == 1
            else fold(
                (badge(self._of(claims)), " ", tag("b", name), f" ({len(claims)})"),
                [self._claim(claim) for claim in claims],
            )
            for name, claims in _groups(left).items()
        ]

    def _definitions(self) -> list[Content]:
        provers: dict[str, list[Html]] = {}
        for (prover, name, text), (anchor, place) in self._views.definitions.items():
            heading = (tag("code", name), " ", tag("small", place))
            provers.setdefault(prover, []).append(fold(heading, tag("pre", text), id=anchor))
        return [fold(tag("b", prover), folds) for prover, folds in provers.items()]


def _groups(claims: list[Claim]) -> dict[str, list[Claim]]:
    """By the first two parts of their ids."""
    groups: dict[str, list[Claim]] = {}
    for claim in claims:
        groups.setdefault("/".join(claim.id.split("/")[:2]), []).append(claim)
    return groups
