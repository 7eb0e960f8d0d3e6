"""A piece of evidence's raw trace, as a chart in its protocol's names or as plain steps."""

from functools import lru_cache

from kemproof.claims.types import Evidence
from kemproof.engine.prover import Prover
from kemproof.engine.workspace import Workspace
from kemproof.traces.chart import Chart
from kemproof.traces.charting import build_chart
from kemproof.traces.moves import Trace
from kemproof.traces.steps import Step, steps_of
from kemproof.traces.terms import Term, TraceError, parse


@lru_cache(maxsize=64)
def _read(prover: Prover, raw: str) -> Trace:
    return prover.read_trace(raw)


def _statement(workspace: Workspace, evidence: Evidence) -> Term | None:
    try:
        return parse(workspace.own_statement(evidence)[0])
    except TraceError:
        return None


def chart_of(workspace: Workspace, evidence: Evidence, raw: str) -> Chart:
    """Raises TraceError."""
    attack = not evidence.expected.is_about_a_run
    names, statement = workspace.names(evidence), _statement(workspace, evidence)
    try:
        return build_chart(_read(workspace.prover(evidence), raw), names, statement, attack=attack)
    except RecursionError:
        raise TraceError("a term is nested too deeply") from None


def step_lines(workspace: Workspace, evidence: Evidence, raw: str) -> list[str]:
    try:
        return chart_of(workspace, evidence, raw).listing() if raw else []
    except TraceError as error:
        return [f"  its steps cannot be read: {error}"]


def plain_steps(workspace: Workspace, evidence: Evidence, raw: str) -> list[Step]:
    try:
        return steps_of(_read(workspace.prover(evidence), raw), workspace.names(evidence))
    except (TraceError, RecursionError):
        return []
