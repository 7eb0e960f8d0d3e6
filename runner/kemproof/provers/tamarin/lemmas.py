"""Writes the lemmas that follow from the claims."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from kemproof.claims.types import Lemma
from kemproof.claims.verdict import Verdict
from kemproof.provers.text import folded


def lemma_file(lemmas: Sequence[Lemma], requires: Sequence[str]) -> str:
    blocks = []
    for flags, group in groupby(lemmas, key=lambda lemma: lemma.flags):
        text = "\n\n".join("\n".join(_lines(lemma)) for lemma in group)
        blocks.append(f"#ifdef {' & '.join(flags)}\n{text}\n#endif" if flags else text)
    return "\n\n".join(blocks) + "\n"


def _lines(lemma: Lemma) -> Iterator[str]:
    note = " (false: there is an attack)" if lemma.expected is Verdict.ATTACK else ""
    yield from (f"// {claim}{note}" for claim in lemma.claims)
    attributes = f" [{' '.join(lemma.hint.split())}]" if lemma.hint else ""
    kind = " exists-trace" if lemma.expected.is_about_a_run else ""
    head = f"lemma {lemma.name}{attributes}:{kind}"
    lines = folded(f'"{lemma.statement.strip()}"', r"==>|&|\|", "  ")
    yield from [head, *lines] if lines[1:] or len(head + lines[0]) > 100 else [head + lines[0][1:]]
