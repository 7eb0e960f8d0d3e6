"""The generated mutants on the report's page: the claim that each line of the handshake serves."""

from collections.abc import Iterator

from kemproof.base.text import count
from kemproof.claims.coverage import Examined, Fate, coverage_of
from kemproof.claims.types import ClaimsFile, Evidence
from kemproof.report.markup import Content, Html, tag
from kemproof.report.mutants import WORDS, count_lines
from kemproof.report.page_claims import ClaimViews, badge, fold

_SHOWN_OPEN = "check"
_MOST_LINKED = 10


def checks_section(file: ClaimsFile, views: ClaimViews) -> Iterator[Content]:
    """A table for each kind of mutant. All but that of the checks are folded away."""
    if not (coverage := coverage_of(file)):
        return

    def confirms(evidence: Evidence) -> bool:
        return any(it.holds for it in views.statuses[evidence.claim] if it.evidence == evidence)

    yield (tag("p", line.strip()) for line in count_lines(coverage, confirms))
    yield (tag("p.banner.bad", fault) for fault in coverage.faults)
    for kind in dict.fromkeys(one.mutant.kind for one in coverage.mutants):
        own = [one for one in coverage.mutants if one.mutant.kind == kind]
        heads = ("step", "mutant", "the claim that it breaks", "evidence")
        rows = [tag("tr", (tag("th", head) for head in heads)), *(_row(it, views) for it in own)]
        heading = f"{file.protocol}, {kind}: {count(len(own), 'mutant')}"
        yield fold(heading, tag("div.scroll", tag("table", rows)), open=kind == _SHOWN_OPEN)


def _row(one: Examined, views: ClaimViews) -> Html:
    claims = dict.fromkeys(it.claim for it in one.evidence)
    if one.breaks:
        fate: Content = [tag("div", tag("a", _short(id), href=f"#{id}")) for id in one.breaks]
    else:
        is_open = one.fate in (Fate.UNSETTLED, Fate.UNEXAMINED)
        fate = [
            tag("b.warn" if is_open else "b", WORDS[one.fate]),
            one.reason and f": {one.reason}",
        ]
    statuses = [status for id in claims for status in views.statuses[id]]
    linked = enumerate(list(claims)[:_MOST_LINKED], 1)
    links = ((" ", tag("a", str(n), href=f"#{id}", title=id)) for n, id in linked)
    return tag(
        "tr",
        tag("td", ", ".join(one.mutant.steps)),
        tag("td", one.mutant.sentence, tag("div", tag("code", one.mutant.id))),
        tag("td", fate),
        tag(
            "td",
            [badge(statuses), links, " …" if len(claims) > _MOST_LINKED else ""]
            if statuses
            else None,
        ),
    )


def _short(claim: str) -> str:
    return claim.partition("/")[2]
