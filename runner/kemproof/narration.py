"""A piece of evidence's raw trace, told in its protocol's names."""

from functools import lru_cache

from kemproof.charts.moves import ATTACKER, Trace
from kemproof.charts.story import ATTACKER_LANE, Story
from kemproof.charts.telling import run_names, tell
from kemproof.charts.terms import Term, TraceError, parse, spelt
from kemproof.claims import Evidence
from kemproof.provers.reading import reader
from kemproof.statements import own_statement
from kemproof.steps import LONGEST_TERM, Step
from kemproof.verdict import Verdict
from kemproof.workspace import Workspace


@lru_cache(maxsize=64)
def _read(prover: str, raw: str) -> Trace:
    read = reader(prover).trace
    if read is None:
        raise TraceError(f"{prover} has no traces")
    return read(raw)


def _statement(workspace: Workspace, evidence: Evidence) -> Term | None:
    try:
        return parse(own_statement(workspace, evidence)[0])
    except TraceError:
        return None


def story_of(workspace: Workspace, evidence: Evidence, raw: str) -> Story:
    """Raises TraceError."""
    attack = evidence.expected is not Verdict.REACHABLE
    names, statement = workspace.names(evidence), _statement(workspace, evidence)
    try:
        return tell(_read(evidence.prover, raw), names, statement, attack=attack)
    except RecursionError:
        raise TraceError("a term is nested too deeply") from None


def step_lines(workspace: Workspace, evidence: Evidence, raw: str) -> list[str]:
    try:
        return story_of(workspace, evidence, raw).listing() if raw else []
    except TraceError as error:
        return [f"  its steps cannot be read: {error}"]


def plain_steps(workspace: Workspace, evidence: Evidence, raw: str) -> list[Step]:
    """The moves with the model's own terms, for programs."""
    try:
        trace = _read(evidence.prover, raw)
    except TraceError:
        return []
    runs = run_names(trace, workspace.names(evidence))
    steps = []
    for move in trace.moves:
        actor = runs[move.actor].name if move.actor in runs else move.actor.source
        term = spelt(move.term, LONGEST_TERM)
        if move.actor == ATTACKER:
            steps.append(Step("goal", ATTACKER_LANE, f"The attacker has the message {term}."))
        elif move.kind != "rule":
            steps.append(Step(move.kind, actor, term))
    return steps
