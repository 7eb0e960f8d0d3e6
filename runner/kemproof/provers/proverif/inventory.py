"""What a new claims file needs to know of a model."""

import re
from collections.abc import Mapping
from pathlib import Path

from kemproof.base.files import read_source
from kemproof.base.toml_writer import Value
from kemproof.claims.types import Limits
from kemproof.engine.prover import Context, Found
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.lemma import Lemma
from kemproof.provers.proverif.model import accepted_outline
from kemproof.provers.proverif.syntax import is_identifier, scan
from kemproof.provers.text import blank, comment_above, is_for_m4

_FOR_CPP = re.compile(r"^#\s*(?:include|define|if|ifdef|ifndef)\b", re.MULTILINE)
_ANNOTATION = re.compile(r"\(\*\s*@lemma\s+[\w-]+\s*\*\)\s*")
_MOST_WORDS = 3


def likely_settings(file: Path, given: Mapping[Path, str]) -> dict[str, Value | list[Path]]:
    """ProVerif itself gives a .pcv file to m4, and loads default.pvl if no library is named."""
    text, default = read_source(file), file.with_name("default.pvl")
    command = ["m4"] if is_for_m4(file, text) else ["cpp"] if _FOR_CPP.search(text) else []
    return {
        "preprocess": ["m4", "-DProVerif"] if file.suffix == ".pcv" else command,
        "libraries": [default] if default.is_file() and "@library" not in text else [],
    }


async def inventory(context: Context, snapshot: Snapshot, limits: Limits) -> list[Found]:
    outline = accepted_outline(snapshot)
    helpers = [one for one in outline.questions.by_text.values() if one.is_helper]
    return [
        Found(
            one.name,
            None if one.is_equivalence and one.item.lemma else one.statement,
            _comment(snapshot, one),
            "" if one.item.lemma else _label(one),
        )
        for one in (*helpers, *outline.lemmas.values())
    ]


def _label(lemma: Lemma) -> str:
    """The events that it is about, or else its first words."""
    if lemma.is_equivalence:
        return lemma.name
    group = lemma.groups[0]
    query = next(one for one in group.queries if one.has_verdict)
    words = [*query.premise_events, *query.concluded_events] or [
        word for word in query.words if is_identifier(word) and word not in group.variables
    ]
    keyword = [] if group.keyword == "query" else [group.keyword]
    return "-".join([*keyword, *list(dict.fromkeys(words))[:_MOST_WORDS]]) or group.keyword


def _comment(snapshot: Snapshot, lemma: Lemma) -> str:
    """The one above its declaration, and above any @lemma."""
    file, start = lemma.item.file, lemma.item.tokens[0].start
    text = snapshot.files[file]
    end = max((one.end for one in scan(file, text)[0] if one.start < start), default=0)
    gap = _ANNOTATION.sub("", text[end:start])
    return comment_above(text[:end] + gap, text[:end] + blank(gap), end + len(gap))
