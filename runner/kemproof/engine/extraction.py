"""Whether the generated files are those of the specification as it now stands.

A stamp beside the claims file holds the hash of each source and each generated file, as they were
at the last extraction. So no compiler is needed to see that nothing has changed.
"""

import contextlib
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from kemproof.base.comments import rust_code
from kemproof.base.console import say
from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError, KemproofError
from kemproof.base.files import json_text, read_source, shown, write_text
from kemproof.base.git import git
from kemproof.base.json_reader import JsonValue
from kemproof.base.text import some
from kemproof.claims.types import Specification
from kemproof.engine.lemma_files import is_lemma_file

FORMAT_VERSION = 1
Hashes = dict[str, str]
"""By the file's path from the specification's folder."""


@dataclass(frozen=True)
class Extraction:
    specification: Specification
    sources: Hashes
    """Empty in a copy of the models that came without their specification."""
    written: Hashes
    """The generated files as the last extraction wrote them."""
    changed: list[str]
    """The sources that are not as they were at the last extraction."""
    outdated: list[str]
    """The generated files that are missing, or that git has put back from another extraction."""
    edited: list[str]
    """Those that no extraction wrote as they are."""
    stamp_digest: str
    """A hash of the sources and the generated files of the last extraction."""

    @classmethod
    def of(cls, specification: Specification, *, mending: bool = False) -> "Extraction":
        """With `mending`, a stamp that a merge has damaged counts as none."""
        sources = _hashes(specification, specification.sources, specification.ignores_rust_comments)
        generated = _hashes(specification, specification.generated)
        stamped = specification.stamp.exists()
        if sources or not stamped:
            _refuse_idle_patterns(specification, specification.sources)
        then: Hashes = {}
        written: Hashes = {}
        if stamped:
            with contextlib.suppress(*[InputError] if mending else []):
                stamp = JsonValue.read(specification.stamp, FORMAT_VERSION)
                then, written = _stored(stamp, "sources"), _stored(stamp, "generated")
        # A file that the patterns no longer name is not missing.
        written = {
            name: hash
            for name, hash in written.items()
            if name in generated or not (specification.folder / name).exists()
        }
        differing = _differing(generated, written)
        known = _ever_written(specification) if differing else set()
        # Before the first extraction there is nothing to have edited.
        edited = [
            name
            for name in (differing if stamped or known else [])
            if name in generated and (name, generated[name]) not in known
        ]
        outdated = [name for name in differing if name not in edited]
        changed = _differing(sources, then) if sources else []
        digest = digest_of(then, written)
        return cls(specification, sources, written, changed, outdated, edited, digest)

    @cached_property
    def written_digest(self) -> str:
        return digest_of(self.written)

    @property
    def objection(self) -> str | None:
        """Why it must be extracted again before any verdict stands for it, if it must."""
        if self.changed:
            return f"the specification has changed since it was extracted: {some(self.changed)}"
        if self.outdated:
            return f"generated files are not those of the last extraction: {some(self.outdated)}"
        return None

    @cached_property
    def edited_files(self) -> list[Path]:
        return [(self.specification.folder / name).resolve() for name in self.edited]


def extract(group: list[Extraction]) -> None:
    """Runs the command that these share, whatever it overwrites, and stamps each of them."""
    files = [path for one in group for path in _outputs(one.specification)]
    before = {path: path.stat().st_mtime_ns for path in files}
    _run(group)
    # A file that was left alone is either up to date or no longer written. A second run tells.
    if untouched := [
        p for p, time in before.items() if p.exists() and p.stat().st_mtime_ns == time
    ]:
        for path in untouched:
            path.unlink()
        _run(group)
    for path in before:
        if not path.exists():
            say(f"Removed {shown(path)}, which the extraction no longer writes", sys.stderr)
    for one in group:
        specification = one.specification
        _refuse_idle_patterns(specification, specification.generated)
        generated = _hashes(specification, specification.generated)
        stamp = {"version": FORMAT_VERSION, "sources": one.sources, "generated": generated}
        write_text(specification.stamp, json_text(stamp))


def _run(group: list[Extraction]) -> None:
    before = group[0]
    specification = before.specification
    if not before.sources:
        raise InputError(f"{specification.place}: this copy has no specification to extract from")
    command = shlex.join(specification.command)
    cause = before.objection or "the specification is to be extracted"
    say(f"Extracting with `{command}`", sys.stderr)
    # A build tool takes a source for unchanged if it was put back with its old date.
    for name in {name for one in group for name in one.sources.keys() & one.changed}:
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
    """An editor's hidden files do not count, nor do the lemmas that follow from the claims."""
    found = specification.folder.glob(pattern)
    visible = (path for path in found if path.is_file() and not path.name.startswith("."))
    return [path for path in visible if not is_lemma_file(read_source(path))]


def _outputs(specification: Specification) -> list[Path]:
    return [path for pattern in specification.generated for path in _files(specification, pattern)]


def _hashes(specification: Specification, patterns: tuple[str, ...], code: bool = False) -> Hashes:
    """With `code`, a Rust file counts less its comments."""
    paths = sorted(path for pattern in patterns for path in _files(specification, pattern))
    return {
        path.relative_to(specification.folder).as_posix(): _hash(
            read_source(path), code and path.suffix == ".rs"
        )
        for path in paths
    }


@lru_cache(maxsize=1024)
def _hash(text: str, as_rust: bool) -> str:
    return digest_of(rust_code(text) if as_rust else text)


def _refuse_idle_patterns(specification: Specification, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        if not _files(specification, pattern):
            folder = shown(specification.folder)
            raise InputError(f"{specification.place}: `{pattern}` matches no file in {folder}")


def generated_in(text: str, stamp: Path) -> Hashes:
    """What an earlier text of the stamp says was written."""
    return _stored(JsonValue.parse(text, stamp, FORMAT_VERSION), "generated")


def _stored(stamp: JsonValue, key: str) -> Hashes:
    return {name: value.text() for name, value in stamp.field(key).entries().items()}


def _differing(now: Hashes, then: Hashes) -> list[str]:
    return sorted({name for name, _ in now.items() ^ then.items()})


def _ever_written(specification: Specification) -> set[tuple[str, str]]:
    """Each name and hash in the stamp, damaged or not, and in any version of it that git has."""
    stamp = specification.stamp
    texts = [read_source(stamp)] if stamp.exists() else []
    history = ("log", "--all", "--full-history", "-m", "--format=", "--patch", "--no-color")
    for words in (("show", f":./{stamp.name}"), (*history, "--", stamp.name)):
        with contextlib.suppress(InputError):
            texts.append(git(stamp.parent, "", *words))
    pairs = re.findall(r'("(?:[^"\\\n]|\\.)*"): "([0-9a-f]{64})"', "\n".join(texts))
    return {(json.loads(name), hash) for name, hash in pairs}
