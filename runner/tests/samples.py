"""Raw traces that Tamarin and ProVerif gave for our claims, and ways to plant one."""

import lzma
from pathlib import Path

from kemproof.claims.verdict import Verdict
from kemproof.engine.last_runs import LastRuns
from kemproof.engine.outcome import Outcome
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS

SAMPLES = {
    (prover, "/".join(["kemtls", *parts])): lzma.decompress(path.read_bytes()).decode()
    for path in sorted((Path(__file__).parent / "traces").glob("*.xz"))
    for prover, *parts in [path.stem.split(".")]
}
REPLAY = SAMPLES["tamarin", "kemtls/replay/pdk-sauth"]


def evidence_of(workspace, claim, prover):
    return next(one for one in workspace.claims[claim].evidence if one.prover == prover)


def plant(project, claim, raw, prover="tamarin", verdict=Verdict.ATTACK):
    """Leaves in the test's cache what a run that found this trace would leave."""
    workspace = Workspace.open(project.folder / project.claims, PROVERS)
    evidence = evidence_of(workspace, claim, prover)
    LastRuns().note(evidence, workspace.inputs(evidence), Outcome(verdict, raw_trace=raw), "9.9")


def no_provers(project):
    """An environment with the test's cache, and nothing on PATH."""
    return {"PATH": str(project.folder / "empty")}
