"""Recognises the keys of format 1, so that what was recorded under them stays fresh.

Such a key is a hash of every file as it was saved. Where it still matches, the prover was given
just what it would be given now, and the verdict stands under today's key.
"""

import contextlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError
from kemproof.base.git import git
from kemproof.claims.types import Evidence
from kemproof.engine.extraction import Extraction, generated_in
from kemproof.engine.record import Record
from kemproof.engine.snapshot import Snapshot


def keys_of_format_1(
    snapshot: Snapshot, evidence: Evidence, extraction: Extraction | None, record: Record
) -> Iterator[str]:
    asked = [evidence.lemma, evidence.statement, sorted(evidence.scenario)]
    key = digest_of(snapshot.digest, *asked, *filter(None, [evidence.condition, evidence.queries]))
    yield key
    if extraction:
        # With a specification it held a hash of all generated files, those of other models too.
        yield digest_of(key, extraction.written_digest)
        if record.version == 1:
            yield digest_of(
                key, _generated_when_recorded(record.path, extraction.specification.stamp)
            )


@cache
def _generated_when_recorded(record: Path, stamp: Path) -> str:
    with contextlib.suppress(InputError):
        commit = git(record.parent, "", "log", "-1", "--format=%H", "--", record.name)
        return digest_of(
            generated_in(git(stamp.parent, "", "show", f"{commit}:./{stamp.name}"), stamp)
        )
    return ""
