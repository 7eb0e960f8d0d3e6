"""What a verdict of EasyCrypt depends on: each file of its project, less comments and layout.

A comment `(* On failure: ... *)` words an error, and no error is kept.
"""

import re
from functools import lru_cache
from pathlib import Path

from kemproof.base.digest import digest_of
from kemproof.claims.types import Evidence
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.easycrypt import project, source

# A full stop ends a sentence only before white space, and a comment is none.
_AMBIGUOUS = re.compile(r"\.\(\*")
# `( + )` and `[ - ]` name operators only on one line.
_LAYOUT = re.compile(
    r"""( "(?:\\.|[^"\\])*"
        | [(\[] [ \t\n]* (?: [-=<>+*/\\%&^|:\#$`!]+ | [\\'%][\w']+ ) [ \t\n]* [)\]] )
      | [ \t\n]+""",
    re.VERBOSE | re.DOTALL,
)


def file_key(path: Path, text: str) -> str:
    if path.name == project.PROJECT_FILE:
        return digest_of(project.setting({path: text}, "provers"), project.namespaces({path: text}))
    return _theory_key(text)


@lru_cache(maxsize=512)
def _theory_key(text: str) -> str:
    code = None if _AMBIGUOUS.search(text) else source.without_comments(text)
    if code is None:
        return digest_of("as saved", text)
    return digest_of(_LAYOUT.sub(lambda found: found[1] or " ", code).strip(" "))


@lru_cache(maxsize=1024)
def _project_key(snapshot: Snapshot) -> str:
    model = snapshot.model
    files = {snapshot.relative(path): file_key(path, text) for path, text in snapshot.files.items()}
    return digest_of(snapshot.relative(model.file), files, model.imports, model.assumptions)


def dependencies(snapshot: Snapshot, evidence: Evidence) -> str:
    return _project_key(snapshot)
