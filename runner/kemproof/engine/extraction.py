"""Whether the generated files are those of the specification as it now stands.

A stamp beside the claims file holds the hash of each source and each generated file, as they were
at the last extraction. So no compiler is needed to see that nothing has changed.
"""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kemproof.base.console import say
from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError, KemproofError
from kemproof.base.files import json_text, locked, read_source, shown, write_text
from kemproof.base.json_reader import JsonValue
from kemproof.base.text import some
from kemproof.claims.types import Specification

FORMAT_VERSION = 1
Hashes = dict[str, str]
"""By the file's path from the specification's folder."""


@dataclass(frozen=True)
class Extraction:
    specification: Specification
    sources: Hashes
    """Empty in a copy of the models that came without their specification."""
    generated: Hashes
    changed: list[str]
    """The sources that are not as they were at the last extraction."""
    edited: list[str]
    """The same for the generated files."""

    @classmethod
    def of(cls, specification: Specification) -> "Extraction":
        sources = _hashes(specification, specification.sources)
        generated = _hashes(specification, specification.generated)
        stamped = specification.stamp.exists()
        if stamped and not sources:
            return cls(specification, sources, generated, [], [])
        _refuse_idle_patterns(specification, specification.sources)
        if not stamped:
            return cls(specification, sources, generated, list(sources), [])
        stamp = JsonValue.read(specification.stamp, FORMAT_VERSION)
        changed = _differing(sources, stamp.field("sources"))
        edited = _differing(generated, stamp.field("generated"))
        return cls(specification, sources, generated, changed, edited)

    @cached_property
    def digest(self) -> str:
        """What the specification is to a verdict. An edit that extracts to the same keeps it."""
        if self.objection:
            return digest_of("not extracted", self.sources, self.generated)
        return digest_of(self.generated)

    @property
    def objection(self) -> str | None:
        """Why no verdict stands for the specification, if none does."""
        if self.changed:
            return f"the specification has changed since it was extracted: {some(self.changed)}"
        if self.edited:
            return f"generated files are not as the extraction wrote them: {some(self.edited)}"
        return None


def extract(specification: Specification, *, always: bool = False) -> Extraction:
    """Runs the extraction if a source has changed. Only with `always` does it undo hand edits."""
    with locked(specification.stamp.parent):
        before = _before(specification, always=always)
        if always or before.changed:
            _run(before)
            _refuse_idle_patterns(specification, specification.generated)
            generated = _hashes(specification, specification.generated)
            stamp = {"version": FORMAT_VERSION, "sources": before.sources, "generated": generated}
            write_text(specification.stamp, json_text(stamp))
            before = Extraction.of(specification)
    if before.objection:
        raise KemproofError(f"{before.objection}\nTo write them again: kemproof extract")
    return before


def _before(specification: Specification, *, always: bool) -> Extraction:
    try:
        return Extraction.of(specification)
    except InputError:
        if not always:
            raise
    # A stamp that a merge has damaged is written anew.
    _refuse_idle_patterns(specification, specification.sources)
    sources = _hashes(specification, specification.sources)
    return Extraction(specification, sources, {}, list(sources), [])


def _run(before: Extraction) -> None:
    specification = before.specification
    if not before.sources:
        raise InputError(f"{specification.place}: this copy has no specification to extract from")
    command = shlex.join(specification.command)
    cause = before.objection or "the specification is to be extracted"
    say(f"Extracting with `{command}`", sys.stderr)
    # A build tool takes a source for unchanged if it was put back with its old date.
    for name in before.sources.keys() & before.changed:
        os.utime(specification.folder / name)
    try:
        status = subprocess.call(
            specification.command,
            cwd=specification.folder,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
        )
    except OSError as error:
        failure = f"`{specification.command[0]}` cannot be run: {error.strerror}"
    else:
        if status == 0:
            return
        failure = f"`{command}` failed with status {status}"
    needs = f"\nThe extraction needs {specification.needs}" if specification.needs else ""
    raise KemproofError(f"{cause}\n{failure}{needs}")


def _files(specification: Specification, pattern: str) -> list[Path]:
    """An editor's hidden files do not count."""
    found = specification.folder.glob(pattern)
    return [path for path in found if path.is_file() and not path.name.startswith(".")]


def _hashes(specification: Specification, patterns: tuple[str, ...]) -> Hashes:
    paths = sorted(path for pattern in patterns for path in _files(specification, pattern))
    return {
        path.relative_to(specification.folder).as_posix(): digest_of(read_source(path))
        for path in paths
    }


def _refuse_idle_patterns(specification: Specification, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        if not _files(specification, pattern):
            folder = shown(specification.folder)
            raise InputError(f"{specification.place}: `{pattern}` matches no file in {folder}")


def _differing(now: Hashes, stamp: JsonValue) -> list[str]:
    then = {name: value.text() for name, value in stamp.entries().items()}
    return sorted({name for name, _ in now.items() ^ then.items()})
