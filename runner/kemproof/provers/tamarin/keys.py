"""What a verdict of Tamarin depends on.

That is the code that Tamarin reads under the flags, less comments, layout and lemmas; the lemma
itself; and the helpers that it may assume. A theory that the lexer is not sure of counts whole, as
it was saved.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from kemproof.base.digest import digest_of
from kemproof.claims.types import Evidence
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.lexer import AmbiguousError, Directive, LemmaCode, Piece, pieces
from kemproof.provers.tamarin.output import Lemma, Theory
from kemproof.provers.tamarin.preprocessor import MOST_INCLUDES, holds
from kemproof.provers.tamarin.source import included_files
from kemproof.provers.text import beside

_ASSUMED = {"sources", "reuse", "diff_reuse"}


def model_key(snapshot: Snapshot, scenario: Sequence[str] = ()) -> str:
    """Of the theory without its lemmas."""
    return digest_of([one.model for one in _readings(snapshot, scenario)])


def theory_key(snapshot: Snapshot) -> str:
    """Of the theory with all of its lemmas, and so of whether it loads."""
    reading = _reading(snapshot, ())
    return digest_of(reading.model, [key for _, key in reading.lemmas])


def lemma_key(snapshot: Snapshot, lemma: str, scenario: Sequence[str] = ()) -> str:
    """Of the model, the lemma and its helpers. A scenario is held against the whole theory."""
    readings = _readings(snapshot, scenario)
    return digest_of(lemma, [(one.model, one.bearing_on(lemma)) for one in readings])


def dependencies(snapshot: Snapshot, evidence: Evidence) -> str:
    key, accepted = (
        lemma_key(snapshot, evidence.lemma, evidence.scenario),
        snapshot.model.assumptions,
    )
    return digest_of(key, accepted) if accepted else key


def lemmas_in_source(snapshot: Snapshot) -> list[str]:
    return [lemma.name for lemma, _ in _reading(snapshot, ()).lemmas]


@dataclass(frozen=True)
class _Reading:
    model: str
    lemmas: tuple[tuple[LemmaCode, str], ...] = ()
    """Each with a hash of its text and of where it stands in the model, since a name means what
    was declared before it."""
    entangled: bool = False
    """Whether any lemma may bear on any other."""
    two_sided: bool = False
    """Then any helper may be assumed, wherever it stands."""

    @cached_property
    def _assumable(self) -> set[str]:
        return {lemma.name for lemma, _ in self.lemmas if _ASSUMED & {*lemma.attributes}}

    def bearing_on(self, name: str) -> list[str]:
        if self.entangled:
            return [key for _, key in self.lemmas]
        found = [
            one for one in self.lemmas if one[0].name == name or one[0].name in self._assumable
        ]
        listed = {one.name: Lemma("", one.all_traces, list(one.attributes)) for one, _ in found}
        if self.two_sided or name not in listed:
            return [key for _, key in found]
        names = {name, *Theory("", {}, {}, listed).helpers(name)}
        return [key for lemma, key in found if lemma.name in names]


def _readings(snapshot: Snapshot, scenario: Sequence[str]) -> list[_Reading]:
    return [_reading(snapshot, flags) for flags in dict.fromkeys([(), tuple(sorted(scenario))])]


@lru_cache(maxsize=1024)
def _reading(snapshot: Snapshot, scenario: tuple[str, ...]) -> _Reading:
    flags = sorted({*snapshot.model.defines, *scenario})
    try:
        read = list(_Preprocessor(snapshot.files, set(flags)).read(snapshot.model.file))
    except AmbiguousError:
        return _Reading(digest_of(snapshot.digest, flags, *_options(snapshot)))
    theories = {snapshot.model.file, *included_files(snapshot.files)}
    oracles = {
        snapshot.relative(p): text for p, text in snapshot.files.items() if p not in theories
    }
    tokens: list[str] = []
    lemmas = []
    for piece in read:
        if isinstance(piece, LemmaCode):
            lemmas.append((piece, digest_of(len(tokens), piece.tokens)))
        elif not isinstance(piece, Directive):
            tokens += piece.tokens
        elif oracles:  # they are found from the file that names them
            tokens.append(f"#include {piece.argument}")
    words = set(tokens)
    # The translation of a process depends on all lemmas. One that was not cut out may assume any.
    entangled = "process" in words or any(word.startswith("lemma") for word in words)
    names = {lemma.name for lemma, _ in lemmas}
    two_sided = bool({"diff", "diffLemma", "left", "right"} & words) or len(names) < len(lemmas)
    model = digest_of(tokens, flags, oracles, *_options(snapshot))
    return _Reading(model, tuple(lemmas), entangled, two_sided)


def _options(snapshot: Snapshot) -> list[object]:
    """Nothing for a model that has none."""
    model = snapshot.model
    oracle = model.oracle and snapshot.relative(model.oracle)
    options = [model.auto_sources, model.heuristic, oracle, model.stop_on_trace]
    return [options] if any(options) else []


class _Preprocessor:
    def __init__(self, files: dict[Path, str], flags: set[str]) -> None:
        self._files = files
        self._flags = flags
        self._includes = 0

    def read(self, path: Path, depth: int = 0) -> Iterator[Piece]:
        """What is left under the flags. An included file stands between two copies of its line."""
        self._includes += 1
        if path not in self._files or self._includes > MOST_INCLUDES or depth > MOST_INCLUDES // 10:
            raise AmbiguousError
        conditions: list[bool] = []
        for piece in pieces(self._files[path]):
            match piece:
                case Directive("ifdef", condition):
                    # Tamarin does not count the conditions within a branch that it skips.
                    if not all(conditions):
                        raise AmbiguousError
                    conditions.append(holds(condition, self._flags))
                case Directive("else"):
                    conditions[-1] = not conditions[-1]
                case Directive("endif"):
                    conditions.pop()
                case _ if not all(conditions):
                    pass
                case Directive("define", flag):
                    self._flags.add(flag)
                case Directive(_, name):
                    yield from (piece, *self.read(beside(path, name), depth + 1), piece)
                case _:
                    yield piece
