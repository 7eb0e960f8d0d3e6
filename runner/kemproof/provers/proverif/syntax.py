"""Splits ProVerif source into declarations, and reads the annotations in its comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from kemproof.base.comments import comment_end
from kemproof.base.files import Place
from kemproof.base.text import close_match
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import RunError

LEMMA_NAME = r"[A-Za-z0-9_][A-Za-z0-9_-]*"
MAIN = ("process", "equivalence")
HINTS = ("noselect", "nounif")

# ProVerif takes the letters of Latin-1, which reach us as escaped bytes.
_IDENTIFIER = r"[A-Za-z][A-Za-z0-9_'\udcc0-\udcff]*"
_LEXEME = re.compile(
    rf'\(\*|"(?:\\.|[^"\\])*"|inj-event|{_IDENTIFIER}|[0-9]+(?:\.[0-9]+)?'
    r"|==>|<->|<=>|<-|->|<>|<=|>=|&&|\|\||\S",
    re.DOTALL,
)
_ANNOTATION = re.compile(r"\(\*\s*@(\w+)(.*)\*\)", re.DOTALL)
_ANNOTATIONS = ("library", "lemma", "search", "always", "quiet")


class SourceError(RunError):
    """A model that the runner cannot use."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(Outcome(Verdict.ERROR, f"{place}: {cause}"))


class Token(NamedTuple):
    text: str
    start: int
    line: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Annotation:
    key: str
    value: str
    place: Place
    start: int


@dataclass(frozen=True, eq=False)
class Item:
    """A declaration from its keyword to its full stop, a `def`, or the main process."""

    file: Path
    tokens: tuple[Token, ...]
    body: tuple["Item", ...] = ()
    """The declarations inside a `def`."""
    lemma: str | None = None
    always: bool = False

    @property
    def keyword(self) -> str:
        return self.tokens[0].text

    @property
    def place(self) -> Place:
        return Place(self.file, self.tokens[0].line)

    @property
    def inner(self) -> tuple[Token, ...]:
        """All between the keyword and the full stop."""
        return self.tokens[1:] if self.keyword in MAIN else self.tokens[1:-1]

    @cached_property
    def words(self) -> list[str]:
        return [token.text for token in self.inner]

    @property
    def text(self) -> str:
        """Its text after the keyword, on one line and with no comment."""
        tokens = self.inner
        spaced = (" " * (one.end < after.start) + after.text for one, after in pairwise(tokens))
        return "".join([*(token.text for token in tokens[:1]), *spaced])

    def walk(self) -> Iterator["Item"]:
        yield self
        for item in self.body:
            yield from item.walk()


@dataclass(frozen=True)
class Source:
    items: tuple[Item, ...]
    libraries: tuple[Annotation, ...]
    searches: tuple[Annotation, ...]
    quiet: tuple[Annotation, ...]


def is_identifier(word: str) -> bool:
    return re.fullmatch(_IDENTIFIER, word) is not None


def without_layout(text: str) -> str:
    return " ".join(_LEXEME.findall(text))


@lru_cache(maxsize=512)
def scan(file: Path, text: str) -> tuple[list[Token], list[Annotation]]:
    """The tokens outside comments, and the comments that start with `@`."""
    tokens, annotations = [], []
    position = counted = 0
    line = 1
    while found := _LEXEME.search(text, position):
        start, position = found.span()
        line += text.count("\n", counted, start)
        counted = start
        if found[0] != "(*":
            tokens.append(Token(found[0], start, line))
            continue
        end = comment_end(text, start, "(*", "*)")
        if end is None:
            raise SourceError(Place(file, line), "this comment is never closed")
        position = end
        if note := _ANNOTATION.fullmatch(text, start, end):
            annotations.append(Annotation(note[1], note[2].strip(), Place(file, line), start))
    return tokens, annotations


@lru_cache(maxsize=512)
def parse(file: Path, text: str) -> Source:
    """Raises SourceError for a declaration with no end, and for an annotation out of place."""
    tokens, annotations = scan(file, text)
    for note in annotations:
        if note.key not in _ANNOTATIONS and close_match(note.key, _ANNOTATIONS):
            known = ", ".join(f"@{key}" for key in _ANNOTATIONS)
            raise SourceError(note.place, f"unknown annotation @{note.key}; expected {known}")
    marks = [note for note in annotations if note.key in ("lemma", "always")]
    items = tuple(_items(file, tokens, marks))
    if marks:
        raise SourceError(marks[0].place, f"@{marks[0].key} must stand before a declaration")
    return Source(
        items,
        tuple(note for note in annotations if note.key == "library"),
        tuple(note for note in annotations if note.key == "search"),
        tuple(note for note in annotations if note.key == "quiet"),
    )


def _items(file: Path, tokens: list[Token], marks: list[Annotation]) -> Iterator[Item]:
    """Takes from `marks` those that stand before the items."""
    first = 0
    while first < len(tokens):
        end = _item_end(file, tokens, first)
        item = Item(file, tuple(tokens[first:end]))
        while marks and marks[0].start < tokens[first].start:
            item = _marked(item, marks.pop(0))
        if item.keyword == "def":
            opening = first + item.words.index("{") + 2
            item = replace(item, body=tuple(_items(file, tokens[opening : end - 1], marks)))
        if marks and marks[0].start < tokens[end - 1].start:
            raise SourceError(marks[0].place, f"@{marks[0].key} must stand before a declaration")
        yield item
        first = end


def _item_end(file: Path, tokens: list[Token], first: int) -> int:
    keyword = tokens[first].text
    if keyword in MAIN:
        return len(tokens)
    braced = keyword in ("def", "proof")
    depth = 0
    for index in range(first, len(tokens)):
        word = tokens[index].text
        depth += (word == "{") - (word == "}")
        if depth < 0:
            break
        if (word == "}" and depth == 0) if braced else word == ".":
            return index + 1
    lacking = "closing brace" if braced else "full stop"
    raise SourceError(Place(file, tokens[first].line), f"this `{keyword}` has no {lacking}")


def _marked(item: Item, mark: Annotation) -> Item:
    if mark.key == "always":
        sets_precision = item.keyword == "set" and item.words[:1] == ["preciseActions"]
        if not (item.keyword in (*HINTS, "let") or sets_precision) or mark.value:
            where = "before a `noselect`, a `nounif`, `set preciseActions` or a `let` process"
            raise SourceError(mark.place, f"@always stands alone, {where}")
        return replace(item, always=True)
    if not re.fullmatch(LEMMA_NAME, mark.value):
        raise SourceError(mark.place, "@lemma takes one name, of letters, digits, `_` and `-`")
    if item.lemma:
        raise SourceError(mark.place, f"this declaration is already named `{item.lemma}`")
    return replace(item, lemma=mark.value)
