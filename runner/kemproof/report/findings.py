"""What `diff` says of a failure as soon as it is found."""

import re
import tempfile
import textwrap
from functools import cached_property
from pathlib import Path

from kemproof.base.files import shown, write_text
from kemproof.claims.types import Claim
from kemproof.claims.verdict import Verdict
from kemproof.engine.attacks import chart_of
from kemproof.engine.changes import was_held
from kemproof.engine.results import Result
from kemproof.engine.status import Origin, Status
from kemproof.engine.workspace import Workspace
from kemproof.report.svg import standalone_svg
from kemproof.traces.terms import TraceError

_LONGEST_NAME = 200


def headings(claim: Claim, known: Status) -> tuple[str, str]:
    """The title and the caption of the chart of its trace."""
    what = "run" if known.verdict is Verdict.REACHABLE else "attack"
    title = f"{claim.id}: the {what} that {known.evidence.prover} found"
    title += ", in an edited model that is not the specification" if known.edited else ""
    caption = f"This claim fails: {claim.sentence}" if known.fails else claim.sentence
    return title, caption


class Findings:
    def __init__(self, workspace: Workspace, earlier: list[Workspace]) -> None:
        self._workspace = workspace
        self._earlier = earlier
        self._errors: set[str] = set()
        self.charts: dict[tuple[str, str], Path] = {}
        """By claim and prover."""

    @cached_property
    def _folder(self) -> Path:
        """A new one for each run, so no chart takes the place of any file."""
        return Path(tempfile.mkdtemp(prefix="kemproof-attacks-"))

    def text(self, result: Result) -> str:
        """It draws the attack too. An error that many claims share is told once."""
        evidence, outcome = result.evidence, result.outcome
        if outcome is None or outcome.detail in self._errors:
            return ""
        if outcome.verdict is Verdict.ERROR:
            self._errors.add(outcome.detail)
        claim = self._workspace.claims[evidence.claim]
        lines = [
            f"{'LOST' if was_held(self._earlier, evidence) else 'FAILING'} {claim.id}",
            f"  {claim.sentence}",
            f"  {evidence.prover}: {outcome.verdict}, where `{evidence.expected}` is claimed",
            *([textwrap.indent(outcome.detail, "  ")] if outcome.detail else []),
        ]
        if outcome.raw_trace:
            edited = bool(self._workspace.edited(evidence))
            known = Status(evidence, Origin.CACHE, outcome.verdict, edited=edited)
            lines += self._attack(claim, known, outcome.raw_trace)
        return "\n".join(["", *lines])

    def _attack(self, claim: Claim, known: Status, raw: str) -> list[str]:
        try:
            chart = chart_of(self._workspace, known.evidence, raw)
        except TraceError as error:
            return [f"  its steps cannot be read: {error}"]
        name = re.sub(r"[^\w.-]", "-", claim.id)[:_LONGEST_NAME]
        path = self._folder / f"{len(self.charts) + 1}-{name}.svg"
        write_text(path, standalone_svg(chart, *headings(claim, known)))
        self.charts[claim.id, known.evidence.prover] = path
        return [*chart.listing(), f"  chart: {shown(path)}"]
