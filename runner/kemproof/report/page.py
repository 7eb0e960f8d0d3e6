"""The report: one static page, from the claims, the record and the cache."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator

from kemproof.base.text import count
from kemproof.claims.types import Claim
from kemproof.claims.verdict import Verdict
from kemproof.engine.status import Origin, Status
from kemproof.engine.workspace import Workspace
from kemproof.report import page_assets, svg
from kemproof.report.benchmarks.results import Results
from kemproof.report.caveats import assuming
from kemproof.report.drawing import LEGEND
from kemproof.report.markup import Content, Html, markup, tag
from kemproof.report.page_benchmarks import benchmark_section
from kemproof.report.page_checks import checks_section
from kemproof.report.page_claims import ClaimViews, badge, by_group, fold, seconds_text
from kemproof.report.page_evidence import Gathered
from kemproof.report.page_tables import CLOSED, Tables
from kemproof.report.standing import dates_of, state_of
from kemproof.report.table import COMPUTATIONAL

_MOST_UNFOLDED = 5


def report_page(workspace: Workspace, gathered: Gathered, speed: Results | None = None) -> str:
    title = f"What is proved of {' and '.join(file.protocol for file in workspace.files)}"
    script = base64.b64encode(hashlib.sha256(page_assets.SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script}'"
    body = _Page(workspace, gathered).body(title, speed)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"{markup(tag('title', title))}\n<style>\n{page_assets.STYLE}{svg.STYLE}</style></head>\n"
        f"<body>{markup(body)}\n<script>{page_assets.SCRIPT}</script></body></html>\n"
    )


class _Page:
    def __init__(self, workspace: Workspace, gathered: Gathered) -> None:
        self._workspace = workspace
        self._statuses = gathered.statuses
        self._bugs = gathered.bugs
        self._all = [one for known in self._statuses.values() for one in known]
        self._views = ClaimViews(workspace, self._statuses, gathered.bodies, gathered.packed)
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
        tabled = any(file.cells or file.failures.formulas for file in files)
        tables = Tables(self._views, self._claim)
        # A claim stands where it is first shown.
        parts: dict[tuple[str, str], list[Content]] = {
            ("failing", "Claims that fail"): self._failing(),
            ("table", "The table"): [one for file in files for one in tables.cells(file)],
            ("formulas", "Failure formulas"): [
                one for file in files for one in tables.formulas(file)
            ],
            ("checks", "What each check is for"): [
                one for file in files for one in checks_section(file, self._views)
            ],
            ("times", "Provers and times"): self._times(),
            ("benchmarks", "Benchmarks"): list(benchmark_section(speed)) if speed else [],
            ("claims", "Other claims" if tabled else "Claims"): self._others(),
            ("bugs", "Known bugs of the provers"): [
                tag("p", f"{prover}: {bug}") for prover, bug in self._bugs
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
            tag("div", id=CLOSED),
            self._views.packed.elements(),
        ]

    def _summary(self) -> Iterator[Content]:
        states = Counter(state_of(known)[1] for known in self._statuses.values())
        held = states[Origin.RECORD] + states[Origin.CACHE]
        checked = dates_of(self._all)
        yield tag(
            "p.banner",
            tag("b", "No prover ran to make this page."),
            f" {held} of {count(len(self._statuses), 'claim')} stand as claimed in every prover"
            " that they name. Each verdict is ",
            tag("b", Origin.RECORD),
            " in the proof record, or ",
            tag("b", Origin.CACHE),
            " by an earlier run on this machine, for the models as they now are.",
            checked and f" Checked: {checked}.",
        )
        yield tag("noscript", tag("p.banner.warn", "Lemmas and charts open only with JavaScript."))
        if states["fails"]:
            yield tag("p.banner.bad", f"Failing: {count(states['fails'], 'claim')}.")
        if undecided := states[Verdict.UNDECIDED]:
            yield tag(
                "p.banner.warn", f"Undecided, and so not proved: {count(undecided, 'claim')}."
            )
        if resting := [one for one in self._all if one.assumptions]:
            words = assuming(assumed for one in resting for assumed in one.assumptions)
            yield tag("p.banner", f"Given {words}: {count(len(resting), 'verdict')}. Each says so.")
        for line in self._workspace.unextracted:
            yield tag("p.banner.bad", f"{line}.")
        for origin, meaning in (
            (
                Origin.STALE,
                "The model or its specification has changed, so the verdict no longer counts.",
            ),
            (Origin.NONE, "Neither the record nor the cache has a verdict."),
        ):
            unknown = (one.evidence for one in self._all if one.origin is origin)
            if provers := Counter(one.prover for one in unknown if not one.undecided):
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
                dates_of(known),
                ", ".join(sorted({one.prover_version for one in current})),
            )
            rows.append(tag("tr", (tag("td", str(value)) for value in values)))
        note = "Times add up each check's share of its process, on the machine that checked it."
        if any(self._workspace.prover(one.evidence).computational for one in self._all):
            note += f" Evidence that is marked computational is {COMPUTATIONAL}."
        return [tag("div.scroll", tag("table", rows)), tag("p.dim", note)]

    def _others(self) -> list[Content]:
        left = [claim for claim in self._workspace.claims.values() if claim.id not in self._shown]
        return [
            self._claim(claims[0])
            if len(claims) == 1
            else fold(
                (badge(self._of(claims)), " ", tag("b", name), f" ({len(claims)})"),
                [self._claim(claim) for claim in claims],
            )
            for name, claims in by_group(left).items()
        ]
