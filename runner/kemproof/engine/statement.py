"""A statement in full: its text, the definitions that it uses, and what it stands under."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kemproof.base.digest import digest_of

_TOKEN = re.compile(r"""'[^'\n]*'|"[^"\n]*"|\w+|\S""")
_WORD = re.compile(r"[^\W\d][\w']*")
_DIGEST_DIGITS = 16


@dataclass(frozen=True)
class Part:
    """A statement, a definition, a restriction or an axiom, with no comments."""

    label: str
    text: str
    defines: tuple[str, ...] = ()
    """The names by which other parts use it."""


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text))


@lru_cache(maxsize=1 << 14)
def _without_layout(text: str) -> str:
    return " ".join(_TOKEN.findall(text))


@dataclass(frozen=True)
class FullStatement:
    parts: tuple[Part, ...]

    @classmethod
    def of(cls, stated: Iterable[Part], definitions: Iterable[Part] = ()) -> "FullStatement":
        """The stated parts, and each definition that they use, directly or through others."""
        by_name: dict[str, list[Part]] = {}
        for definition in definitions:
            for name in definition.defines:
                by_name.setdefault(name, []).append(definition)
        parts = list(stated)
        for part in parts:
            for word in sorted(words_of(part.text) & by_name.keys()):
                parts += by_name.pop(word, [])
        return cls(tuple(dict.fromkeys(parts)))

    @cached_property
    def _by_label(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for part in sorted(self.parts, key=lambda part: _without_layout(part.text)):
            found.setdefault(part.label, []).append(part.text)
        return found

    @cached_property
    def _canonical(self) -> dict[str, list[str]]:
        return {label: list(map(_without_layout, texts)) for label, texts in self._by_label.items()}

    @cached_property
    def digest(self) -> str:
        """Comments, layout, order and the names of files do not count."""
        return digest_of(self._canonical)[:_DIGEST_DIGITS]

    def changes_from(self, earlier: "FullStatement") -> Iterator[str]:
        """For each part that differs: its label, and its lines marked `-` for old, `+` for new."""
        for label in dict.fromkeys(part.label for part in (*self.parts, *earlier.parts)):
            if self._canonical.get(label) != earlier._canonical.get(label):
                old, new = (_lines(one._by_label.get(label, [])) for one in (earlier, self))
                lines = list(difflib.unified_diff(old, new, n=2, lineterm=""))[3:]
                marked = ("  ..." if line[0] == "@" else f"{line[0]} {line[1:]}" for line in lines)
                yield "\n".join([f"{label}:", *marked])


def _lines(texts: list[str]) -> list[str]:
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()]
