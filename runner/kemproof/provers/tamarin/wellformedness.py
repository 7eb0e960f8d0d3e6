"""Reads the warnings that Tamarin prints of a theory that is not well formed."""

import re

from kemproof.claims.types import Assumption
from kemproof.provers.text import one_line

UNCHECKED_DERIVATIONS = Assumption("Derivation Checks", "Derivation checks timed out.")

_BLOCK = re.compile(
    r"^/\*\nWARNING: the following wellformedness checks failed!\n(.*?)^\*/$", re.MULTILINE | re.S
)
_TOPIC = re.compile(r"^ ?(\S.*)\n=+$|^(Accountability \(RP check\))$", re.MULTILINE)
# The first is about the command line, and is wrong of a diffLemma. Only some versions give the
# others, so the runner has a check of its own.
_IGNORED = re.compile(
    r"Check presence of the --prove|(?:Inexist[ae]nt (?:lemma|restriction)|Restriction) actions"
)
_ADVICE = re.compile(
    r"For more information|User-defined equations must be|The variables of the following rule"
    r"|Fact names are case-sensitive|Same fact is used with|Possible reasons|Identifiers are case"
    r"|Please verify manually|For each case test"
)


def has_warnings(stdout: str) -> bool:
    return any(block.strip() for block in _BLOCK.findall(stdout))


def warnings_in(stdout: str) -> dict[Assumption, str]:
    """Each paragraph under each heading, with the words for it."""
    found = {}
    for block in _BLOCK.findall(stdout):
        before, *pieces = _TOPIC.split(block)
        topics = [before.strip().partition("\n")[::2]] if before.strip() else []
        topics += [
            (underlined or bare, text)
            for underlined, bare, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
        ]
        for topic, text in topics:
            for one in [] if _IGNORED.match(topic) else _assumptions(topic.strip(), text):
                found[one] = f"the theory is not well formed: {one.name}: {one.text}"
    return found


def _assumptions(topic: str, text: str) -> list[Assumption]:
    if topic == UNCHECKED_DERIVATIONS.name and UNCHECKED_DERIVATIONS.text in text:
        return [UNCHECKED_DERIVATIONS]
    paragraphs = list(filter(None, map(one_line, re.split(r"\n\s*\n", text))))
    particular = [one for one in paragraphs if not _ADVICE.match(one)]
    return [Assumption(topic, one) for one in particular or paragraphs or [topic]]
