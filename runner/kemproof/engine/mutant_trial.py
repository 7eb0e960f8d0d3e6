"""Sets up the search for a claim that a generated mutant breaks."""

from dataclasses import replace
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.base.files import write_text
from kemproof.claims.mutation import in_mutant
from kemproof.claims.types import ClaimsFile
from kemproof.claims.verdict import Verdict
from kemproof.engine.difference import Difference, differences_of
from kemproof.engine.workspace import Workspace


def trial_of(
    workspace: Workspace, file: ClaimsFile, mutant: str, scratch: Path
) -> tuple[Workspace, dict[str, list[Difference]]]:
    """The protocol's own proofs, asked of the mutant by each prover that finds attacks and whose
    model it changes. With them, how its roles differ. No file of the project is written."""
    texts = workspace.mutant_files(file).print_whole(mutant)
    claims = {}
    for claim in file.claims.values():
        proofs = (
            in_mutant(one, claim.id, mutant)
            for one in claim.evidence
            if one.expected is Verdict.PROVED and not (one.model.mutant or one.slow)
            if workspace.prover(one).finds_traces
        )
        if evidence := tuple(one for one in proofs if not workspace.snapshot(one).problem):
            claims[claim.id] = replace(claim, evidence=evidence)
    if not claims:
        raise KemproofError(f"`{mutant}` changes no model in which a prover finds attacks")
    search = file.search
    if search.steps in texts:
        write_text(scratch / "steps.json", texts[search.steps])
        search = replace(search, steps=scratch / "steps.json")
    trial = replace(workspace, files=[replace(file, claims=claims, search=search)], claims=claims)
    return trial, differences_of([workspace], trial)
