"""Raw traces that Tamarin and ProVerif gave for our claims, and ways to plant one."""

import lzma
from pathlib import Path

from kemproof.claims.verdict import Verdict
from kemproof.engine.last_runs import LastRuns
from kemproof.engine.outcome import Outcome
from kemproof.engine.record import Entry
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS

_FOLDER = Path(__file__).parent / "traces"
SAMPLES = {
    (prover, "/".join(["kemtls", *parts])): lzma.decompress(path.read_bytes()).decode()
    for path in sorted(_FOLDER.glob("*.xz"))
    for prover, *parts in [path.stem.split(".")]
}
REPLAY = SAMPLES["tamarin", "kemtls/replay/pdk-sauth"]
PQ_WIREGUARD_REPLAY = lzma.decompress(
    (_FOLDER / "pq-wireguard" / "proverif.time-unchecked-at-r1.xz").read_bytes()
).decode()


def evidence_of(workspace, claim, prover):
    return next(one for one in workspace.claims[claim].evidence if one.prover == prover)


def plant(project, claim, raw, prover="tamarin", verdict=Verdict.ATTACK):
    """Leaves in the test's cache what a run that found this trace would leave."""
    workspace = Workspace.open(project.folder / project.claims, PROVERS)
    evidence = evidence_of(workspace, claim, prover)
    LastRuns().note(evidence, workspace.inputs(evidence), Outcome(verdict, raw_trace=raw), "9.9")


def record_all(project):
    """Writes the record that a passing run would, with one attack."""
    workspace = Workspace.open(project.folder / project.claims, PROVERS)
    protocol = workspace.files[0].protocol
    record, traces = workspace.records[protocol], workspace.traces(protocol)
    for one in workspace.evidence:
        inputs = workspace.inputs(one)
        entry = Entry(one.claim, one.prover, one.expected, "1.0", "2001-02-03", 4.0, inputs)
        record.put(entry)
        traces.put(entry, REPLAY)
    record.save()
    traces.save(record)


def no_provers(project):
    """An environment with the test's cache, and nothing on PATH."""
    return {"PATH": str(project.folder / "empty")}
