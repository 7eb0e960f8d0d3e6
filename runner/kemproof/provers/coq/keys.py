"""What a verdict of Coq depends on: each file of its project, less comments and layout."""

import re
from functools import lru_cache

from kemproof.base.digest import digest_of
from kemproof.claims.types import Evidence
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.coq import source

# A `(*` that touches a token may end it, as in `.(`. A plugin's `{{` starts another language.
_AMBIGUOUS = re.compile(r"\(\*(?<=\S..)|:\{\{")
_LAYOUT = re.compile(r'("[^"]*")|[ \t\n]+')


@lru_cache(maxsize=512)
def file_key(text: str) -> str:
    """A notation can make a token of any characters, so a space is never dropped altogether."""
    if _AMBIGUOUS.search(text) or text.count('"') % 2:
        return digest_of("as saved", text)
    code = _LAYOUT.sub(lambda found: found[1] or " ", source.without_comments(text))
    return digest_of(code.strip(" "))


@lru_cache(maxsize=1024)
def project_key(snapshot: Snapshot) -> str:
    model, files = snapshot.model, snapshot.files
    sources = {
        snapshot.relative(path): file_key(text)
        for path, text in files.items()
        if path.name != source.PROJECT_FILE
    }
    theorems = list(map(snapshot.relative, source.theorem_files(files, model.file)))
    return digest_of(sources, theorems, source.options(snapshot), model.imports)


def dependencies(snapshot: Snapshot, evidence: Evidence) -> str:
    accepted = snapshot.model.assumptions
    return digest_of(project_key(snapshot), accepted) if accepted else project_key(snapshot)
