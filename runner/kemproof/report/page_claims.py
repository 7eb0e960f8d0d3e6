"""One claim on the report's page: its sentence and verdicts, and the fold of its evidence."""

from dataclasses import dataclass

from kemproof.claims.types import Claim
from kemproof.engine.status import Status
from kemproof.engine.workspace import Workspace
from kemproof.report.markup import Content, Html, tag
from kemproof.report.page_packed import Packed
from kemproof.report.standing import MARKS, kind_of, state_of, verdict_lines


def seconds_text(seconds: float) -> str:
    if seconds >= 120:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"


def badge(statuses: list[Status], words: str = "") -> Html:
    kind = kind_of(statuses)
    return tag(f"span.{kind}", f"{MARKS[kind]} {words or state_of(statuses)[1]}")


def fold(heading: Content, *body: Content, kind: str = "", **attributes: str | bool) -> Html:
    """The id goes on the body, so that a link to it opens the fold."""
    inner = tag("div", body, id=attributes.pop("id", ""))
    return tag(f"details.fold{kind}", tag("summary", heading), inner, **attributes)


def by_group(claims: list[Claim]) -> dict[str, list[Claim]]:
    """By the first two parts of their ids."""
    groups: dict[str, list[Claim]] = {}
    for claim in claims:
        groups.setdefault("/".join(claim.id.split("/")[:2]), []).append(claim)
    return groups


@dataclass
class ClaimViews:
    workspace: Workspace
    statuses: dict[str, list[Status]]
    bodies: dict[str, Html]
    """Like the statuses, by claim."""
    packed: Packed

    def _heading(self, claim: Claim, sentence: Content) -> Content:
        lines = verdict_lines(self.statuses[claim.id], self.workspace)
        verdicts = [tag(f"small.{kind}", line.replace("`", "")) for kind, line in lines]
        return [sentence, verdicts, tag("code", claim.id)]

    def link(self, claim: Claim) -> Html:
        return tag("p.claim", self._heading(claim, tag("a", claim.sentence, href=f"#{claim.id}")))

    def view(self, claim: Claim, *, unfolded: bool = False) -> Html:
        """What is folded away is packed too."""
        body = self.packed.unpacked(self.bodies[claim.id]) if unfolded else self.bodies[claim.id]
        heading = self._heading(claim, claim.sentence)
        return fold(heading, body, kind=".claim", id=claim.id, open=unfolded)
