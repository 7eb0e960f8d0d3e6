"""One claim in full, from the claims file and the record."""

from pathlib import Path

from kemproof.claims import Claim, Evidence
from kemproof.provers import PROVERS
from kemproof.report.text import command_line
from kemproof.verdict import Verdict
from kemproof.workspace import Workspace


def explanation(workspace: Workspace, claim: Claim, claims_file: Path | None = None) -> list[str]:
    lines = [claim.id, f"  {claim.sentence}", f"  expected   {claim.expected}"]
    if claim.source:
        lines.append(f"  source     {claim.source}")
    lines.append(f"  claimed at {claim.place}")
    for evidence in claim.evidence:
        lines += ["", evidence.prover]
        lines += [f"  {key:10} {value}" for key, value in _facts(workspace, evidence) if value]
        if claim.expected is not Verdict.PROVED and PROVERS[evidence.prover].finds_traces:
            words = ["trace", claim.id, "--prover", evidence.prover]
            lines.append(f"  {'steps':10} {command_line(words, claims_file)}")
    return lines


def _facts(workspace: Workspace, evidence: Evidence) -> list[tuple[str, str]]:
    declaration = workspace.declaration(evidence)
    mutant = evidence.model.mutant
    files = workspace.snapshot(evidence).files
    edits = [edit for edit in mutant.edits if edit.file in files] if mutant else []
    return [
        ("lemma", f"{evidence.lemma}, {declaration.place if declaration else 'not in the source'}"),
        ("statement", declaration.statement if declaration else ""),
        ("defines", " ".join(evidence.model.defines)),
        ("scenario", " ".join(evidence.scenario)),
        ("mutant", mutant.name if mutant else ""),
        *(("edit", f"{edit.old}  ->  {edit.new}") for edit in edits),
        ("record", recorded_state(workspace, evidence)),
    ]


def recorded_state(workspace: Workspace, evidence: Evidence) -> str:
    entry = workspace.record(evidence).entry(evidence)
    objection = workspace.objection(evidence)
    if entry is None or objection:
        return f"stale: {objection}"
    return f"`{entry.verdict}` was recorded on {entry.checked}, by version {entry.prover_version}"
