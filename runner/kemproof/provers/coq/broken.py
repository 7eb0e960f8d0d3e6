"""Says in plain words which proof no longer goes through, and sets it aside in the copy."""

import re
from dataclasses import dataclass

from kemproof.provers.coq.source import without_comments

_PLACE = re.compile(r"\A(\S.*?:(\d+)), characters")
_OWN_WORDS = re.compile(
    r'Tactic failure:\s+"?(step\s.*?)"?(?:%string)?(?:\s+\(level \d+\))?\.?\Z', re.S
)
_PROOF = re.compile(
    r"\b(?:Theorem|Lemma|Corollary|Proposition|Fact|Remark|Example)\s+([\w']+)"
    r"(?:(?!\b(?:Proof|Qed|Defined|Admitted|Abort)\b).)*"
    r"(\bProof\.(?:(?!\b(?:Defined|Admitted|Abort)\b).)*?\bQed\.)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Broken:
    lemma: str
    explanation: str
    without_proof: str
    """The file's text with the lemma assumed, and all else on its line."""


def in_plain_words(complaint: str) -> str:
    """A tactic that fails with a sentence about a step has said all that there is to say."""
    said, place = _OWN_WORDS.search(complaint), _PLACE.match(complaint)
    return f"{' '.join(said[1].split())}\n{place[1]}" if said and place else complaint


def broken_proof(text: str, complaint: str) -> Broken | None:
    """The proof within which Coq stopped, if it stopped within one."""
    place = _PLACE.match(complaint)
    code = without_comments(text)
    for proof in _PROOF.finditer(code) if place else ():
        first, last = (code.count("\n", 0, at) + 1 for at in proof.span(2))
        if place and first <= int(place[2]) <= last:
            plain, name = in_plain_words(complaint), proof[1]
            verdict = f"the proof of `{name}` no longer goes through"
            explanation = f"{verdict}\n{plain}" if plain == complaint else f"{plain}: {verdict}"
            assumed = "Admitted." + "\n" * (last - first)
            return Broken(
                name, explanation, text[: proof.start(2)] + assumed + text[proof.end(2) :]
            )
    return None
