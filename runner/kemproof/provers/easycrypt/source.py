"""Splits EasyCrypt source into sentences, as its own lexer does, and reads what they declare."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from kemproof.base.comments import comment_end
from kemproof.base.files import Place
from kemproof.engine.prover import Declaration
from kemproof.provers.text import blank, comment_above, one_line

# `(*)` and `(* )` name multiplication, and open no comment. A word may touch the number before it.
_LEXEME = re.compile(
    r"""\( [ \t]* [=<>+*/\\%&^|:\#$-]+ [ \t]* \)
      | (?P<comment> \(\* )
      | (?P<string> " (?: \\. | [^"\\] )* " )
      | 0x[0-9a-fA-F]+
      | (?P<word> [A-Za-z_][A-Za-z0-9_']* )
      | \.\.
      | (?P<end> \. (?= [ \t\n] | \Z ) )""",
    re.VERBOSE | re.DOTALL,
)
_PREFIXES = ("time", "debug")
_LEMMA_WORDS = ("lemma", "equiv", "hoare", "ehoare", "phoare")

_REFUSED_WORDS = {
    "admit": "it closes a goal with no proof",
    "admitted": "it ends a lemma with no proof",
    "coq": "it trusts a Coq file that nothing here checks",
}
_REFUSED_COMMANDS = {
    "fail": "a file that requires this one takes the failed command as proved",
    "exit": "nothing after it is checked",
    "undo": "it is for interactive use",
}
_HARMLESS_PRAGMA = re.compile(
    r"Goals:\w+|PrPo:[\w:]+|Proofs:check|silent|verbose|noop|compact"
    r"|[+-](implicits|oldip|redlogic|strict_bullets|pp_showtvi)"
)


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    line: int
    code: str
    """Without comments, the contents of strings, and the full stop."""
    words: tuple[str, ...]


@lru_cache(maxsize=256)
def sentences(text: str) -> tuple[Sentence, ...]:
    """Text after the last full stop counts as a sentence too."""
    found: list[Sentence] = []
    pieces: list[str] = []
    words: list[str] = []
    begun = position = 0

    def close(end: int) -> None:
        code = "".join(pieces)
        start = begun + len(code) - len(code.lstrip())
        if code.strip():
            line = text.count("\n", 0, start) + 1
            found.append(Sentence(start, end, line, code.strip(), tuple(words)))
        pieces.clear()
        words.clear()

    while lexeme := _LEXEME.search(text, position):
        pieces.append(text[position : lexeme.start()])
        position = lexeme.end()
        if lexeme["comment"]:
            position = comment_end(text, lexeme.start(), "(*", "*)") or len(text)
            pieces.append(blank(text[lexeme.start() : position]))
        elif lexeme["end"]:
            close(position)
            begun = position
        elif lexeme["string"]:
            pieces.append(f'"{blank(lexeme[0][1:-1])}"')
        else:
            pieces.append(lexeme[0])
            words += filter(None, [lexeme["word"]])
    pieces.append(text[position:])
    close(len(text))
    return tuple(found)


def without_comments(text: str) -> str | None:
    """With a line end for each comment. None if the text has one that EasyCrypt's parser reads,
    as it does `(*& ... *)`, or one that never ends."""
    pieces = []
    kept = position = 0
    while lexeme := _LEXEME.search(text, position):
        position = lexeme.end()
        if lexeme["comment"]:
            end = comment_end(text, lexeme.start(), "(*", "*)")
            if end is None or text.startswith(("&", "^"), position):
                return None
            pieces.append(text[kept : lexeme.start()])
            kept = position = end
    return "\n".join([*pieces, text[kept:]])


def _command(sentence: Sentence) -> tuple[str, ...]:
    words = sentence.words
    return words[1:] if words and words[0] in _PREFIXES else words


def refusals(text: str) -> Iterator[tuple[int, str]]:
    """The line and the reason of each thing with which EasyCrypt would accept a false lemma."""
    for sentence in sentences(text):
        for word, why in _REFUSED_WORDS.items():
            if word in sentence.words:
                before = sentence.code[: sentence.code.index(word)]
                yield sentence.line + before.count("\n"), f"`{word}` is refused: {why}"
        first = next(iter(_command(sentence)), "")
        if first in _REFUSED_COMMANDS:
            yield sentence.line, f"`{first}` is refused: {_REFUSED_COMMANDS[first]}"
        elif first in ("require", "from") and "as" in sentence.words:
            yield sentence.line, "`require [A as B]` is refused: it hides axioms under a new name"
        elif first == "pragma":
            pragma = "".join(sentence.code.partition("pragma")[2].split())
            if not _HARMLESS_PRAGMA.fullmatch(pragma):
                yield sentence.line, f"`pragma {pragma}` is refused: it may switch checks off"


def failure_note(text: str, line: int) -> str | None:
    """What a comment `(* On failure: ... *)` on the line before this one says."""
    before = "".join(text.split("\n")[: line - 1][-1:])
    note = re.fullmatch(r"\s*\(\* On failure: (.*) \*\)\s*", before)
    return note[1] if note else None


def required(text: str) -> list[str]:
    """The words of the text's `require` commands, among them every theory that it loads."""
    requires = [one for one in sentences(text) if _command(one)[:1] in (("require",), ("from",))]
    return [word for one in requires for word in one.words]


@lru_cache(maxsize=64)
def lemmas(file: Path, text: str) -> dict[str, Declaration]:
    """The lemmas that another file can use, each under its name within this one."""
    found = {}
    inside: list[tuple[str, bool]] = []
    for sentence in sentences(text):
        match _command(sentence):
            case ("theory", name) | ("global", "theory", name):
                inside.append((name, True))
            case (*_, "theory", name) if sentence.words[0] in ("abstract", "local", "global"):
                inside.append((name, False))
            case ("end", *_, name) if inside and name == inside[-1][0]:
                if "section" not in sentence.words:
                    inside.pop()
            case (kind, name, *_) | ("global", kind, name, *_) if kind in _LEMMA_WORDS:
                head = re.match(
                    rf"(?:\w+\s+)*?{kind}\s+{re.escape(name)}([^:]*:.*)", sentence.code, re.S
                )
                if head and all(visible for _, visible in inside):
                    statement = one_line(re.split(r"\bby\b", head[1])[0]).removeprefix(": ")
                    path = ".".join([*(theory for theory, _ in inside), name])
                    found[path] = Declaration(Place(file, sentence.line), statement)
    return found


def comment_above_line(text: str, line: int) -> str:
    """The comment above the sentence that starts on this line."""
    end = 0
    for sentence in sentences(text):
        if sentence.line == line:
            return comment_above(
                text, text[:end] + blank(text[end : sentence.start]), sentence.start
            )
        end = sentence.end
    return ""
