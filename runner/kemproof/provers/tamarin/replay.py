"""The steps that led Tamarin to a trace, which it can check in place of searching again.

Tamarin redoes each step, and says that it found a trace only if the last leaves nothing to solve.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.source import ends_of_lemmas, without_comments

_PROOF = re.compile(r"\s*((?:simplify|induction|solve\(|SOLVED).*?)\n[ \t]*\n", re.DOTALL)
_LAYOUT = re.compile(r"('[^'\n]*')|\s+")


def printed_proofs(stdout: str) -> dict[str, str]:
    """For each lemma that Tamarin printed with the way to a trace, that proof on one line."""
    code = without_comments(stdout)
    proofs = {name: _PROOF.match(code, end) for name, end in ends_of_lemmas(stdout)}
    return {
        name: _LAYOUT.sub(lambda found: found[1] or " ", proof[1]).strip()
        for name, proof in proofs.items()
        if proof and "SOLVED" in proof[1]
    }


def with_proofs(snapshot: Snapshot, proofs: Mapping[str, str]) -> Snapshot:
    """The theory with each proof after its lemma."""
    files = dict(snapshot.files)
    for path, text in snapshot.files.items():
        for name, end in reversed(ends_of_lemmas(text)):
            if name in proofs:
                files[path] = f"{files[path][:end]} {proofs[name]} {files[path][end:]}"
    return replace(snapshot, files=files)
