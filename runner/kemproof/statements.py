"""What one claim asks of a lemma, which it may share with others."""

from kemproof.claims import Evidence
from kemproof.provers.easycrypt import EasyCrypt
from kemproof.provers.easycrypt.gate import statement_of
from kemproof.workspace import Workspace


def own_statement(workspace: Workspace, evidence: Evidence) -> tuple[str, int]:
    """The claim's statement, and how many other claims its lemma states.

    Claims that one trace must break share the lemma `(A) | (B) | ...`, in the order of the file.
    """
    if evidence.prover == EasyCrypt.name:  # a lemma in a section does not show its premises
        return statement_of(evidence), 0
    declaration = workspace.declaration(evidence)
    whole = declaration.statement if declaration else evidence.statement or ""
    parts = whole[1:-1].split(") | (")
    if len(parts) > 1 and workspace.claims[evidence.claim].about:
        sharers = [
            one
            for one in workspace.file(evidence).evidence
            if one.lemma == evidence.lemma
            and (one.model, one.scenario) == (evidence.model, evidence.scenario)
        ]
        if len(sharers) == len(parts) and evidence in sharers:
            return parts[sharers.index(evidence)], len(parts) - 1
    return whole, 0
