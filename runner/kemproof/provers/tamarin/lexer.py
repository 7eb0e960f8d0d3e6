"""Cuts one file of a theory into directives, lemmas and the code between, less comments and layout.

Tamarin has no lexer of its own: what a character means depends on where its parser stands. So this
reads only text that can mean one thing, and raises AmbiguousError for all else.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from kemproof.base.comments import comment_end

_FLAG = r"(?:not\s+)?(?!not|(?:in|let|rule|diff)\b)[^\W_]\w*+"
_SIGIL = r"[~$\#%](?=\w)"
_TOKEN = rf"""
    '(?!\s*/[/*]) [^'\n]+ '
  | (?P<quote> " )
  | --\[ | \]-> | \(<\) | 1:nat | accounts?[ ]for
  | (?:{_SIGIL})? \w+ (?:-\w+)*
  | (?: (?!/[/*]|--\[|{_SIGIL}) [-+*/<=>&|^@~$\#%!] )+
  | [^']"""
_GAP = r"[ \t\n]*+"
_COMMENT = r"(?P<line> //[^\n]* ) | (?P<block> /\* )"
_IN_A_FORMULA = re.compile(rf"{_GAP} (?: {_COMMENT} | {_TOKEN} )", re.VERBOSE)
# A ranking ends at a line's end, and runs on over spaces.
_OUTSIDE = re.compile(
    rf"""{_GAP} (?: {_COMMENT}
      | (?P<directive> \#ifdef \s+ {_FLAG} (?: \s* [&|] \s* {_FLAG} )*
                     | \#(?:else|endif)\b | \#define \s+ \w+ | \#include \s* "[\w./-]+" )
      | (?P<formal> [A-Za-z]+ \{{\* (?: [^*\\] | \\[\\*] )*+ \*\}} )
      | heuristic \s* [:=] \s* (?: [ ]* (?: [A-Za-z] | \{{[^"\n{{}}]+\}} | "[^"\n]+" ) )+
      | (?P<unclear> \#(?:ifdef|else|endif|define|include) | \{{\* | heuristic\b
                   | process= | x-\w | role=(?!\s*(?:'[^'"]*'|"[^'"]*")) )
      | (?:colou?r|role)=
      | {_TOKEN} )""",
    re.VERBOSE,
)
_STRING = re.compile(r'"(?!\s*/[/*])[^"]*"')
_ESCAPED_STRING = re.compile(r'"(?!\s*/[/*])(?:\\.|[^"\\])*"', re.DOTALL)
_BEFORE_A_FORMULA = (":", "all-traces", "exists-trace", "account for", "accounts for")
_BRANCH_END = re.compile(r"#\s*(?:else|endif|/[/*])")
_UNDECODED = re.compile("[\udc80-\udcff]")
_KEYWORDS = (
    "rule|lemma|diffLemma|restriction|axiom|test|export|builtins|functions|equations|macros"
    "|predicates?|tactic|heuristic|options|process|let|end|equivLemma|diffEquivLemma"
)
_KEYWORD = re.compile(rf"(?:{_KEYWORDS})\b")
_STARTS_LIKE_A_KEYWORD = re.compile(_KEYWORDS)
_PROOF_STEPS = ("simplify", "induction", "sorry", "contradiction", "by", "next", "qed", "SOLVED")


class AmbiguousError(Exception):
    """The text may not mean to Tamarin what it seems to."""


@dataclass(frozen=True)
class Directive:
    keyword: str
    argument: str


@dataclass(frozen=True)
class Code:
    tokens: tuple[str, ...]


@dataclass(frozen=True)
class LemmaCode(Code):
    """With its stored proof, if it has one."""

    attributes: tuple[str, ...]
    all_traces: bool

    @property
    def name(self) -> str:
        return self.tokens[1]


Piece = Directive | Code


@lru_cache(maxsize=512)
def pieces(text: str) -> tuple[Piece, ...]:
    """A `lemma` of another form than the usual stays in the code around it."""
    found: list[Piece] = []
    runs = list(_runs(text))
    for run in runs:
        found += [run] if isinstance(run, Directive) else _with_lemmas_apart(run)
    # A directive or a formal comment can stand only between two items.
    code = [run for run in runs if isinstance(run, list)]
    if any(run and not _KEYWORD.match(run[0]) for run in code[1:]):
        raise AmbiguousError
    if any(run[-1:] == [","] for run in code[:-1]):
        raise AmbiguousError
    if code[0] and code[0][0] != "theory" and not _KEYWORD.match(code[0][0]):
        raise AmbiguousError
    return tuple(found)


def _runs(text: str) -> Iterator[Directive | list[str]]:
    """The directives, and the tokens between each directive or formal comment and the next."""
    if _UNDECODED.search(text):
        raise AmbiguousError
    tokens: list[str] = []
    position = depth = branch = 0
    lexer = _OUTSIDE
    while found := lexer.match(text, position):
        lexeme, kind = found[0].lstrip(" \t\n"), found.lastgroup
        position = found.end()
        start = position - len(lexeme)
        if kind is None:
            tokens.append(lexeme)
        elif kind == "block":
            position = comment_end(text, start, "/*", "*/") or _give_up()
        elif kind == "unclear":
            raise AmbiguousError
        elif kind == "directive":
            # Tamarin skips a branch up to the next such word, be that in a comment or a constant.
            if depth and _BRANCH_END.search(text, branch, start):
                raise AmbiguousError
            keyword = re.split(r"\W", lexeme[1:])[0]
            depth += (keyword == "ifdef") - (keyword == "endif")
            if depth < (keyword == "else"):
                raise AmbiguousError
            argument = re.findall(r"[\w./-]+|[&|]", lexeme[1 + len(keyword) :])
            yield from (tokens, Directive(keyword, " ".join(argument)))
            tokens, branch = [], position
        elif kind == "formal":
            if _STARTS_LIKE_A_KEYWORD.match(lexeme):
                raise AmbiguousError
            yield tokens
            tokens = []
        elif kind == "quote" and lexer is _OUTSIDE and (string := _string_after(tokens)):
            position = (string.match(text, start) or _give_up()).end()
            tokens.append(text[start:position])
        elif kind == "quote":
            tokens.append(lexeme)
            lexer = _IN_A_FORMULA if lexer is _OUTSIDE else _OUTSIDE
    if depth or lexer is not _OUTSIDE or text[position:].strip(" \t\n"):
        raise AmbiguousError
    yield tokens


def _give_up() -> NoReturn:
    raise AmbiguousError


def _string_after(tokens: list[str]) -> re.Pattern[str] | None:
    """How a double quote is read here, unless it opens a formula, in which comments count."""
    *_, keyword, name, last = ["", "", "", *tokens[-3:]]
    if last == ":" and (keyword == "export" or name == "configuration"):
        return _ESCAPED_STRING
    if last == ":" and name.startswith("export") and not _KEYWORD.fullmatch(keyword):
        raise AmbiguousError
    return None if last in _BEFORE_A_FORMULA else _STRING


def _with_lemmas_apart(tokens: list[str]) -> Iterator[Code]:
    done = 0
    for start in (at for at, token in enumerate(tokens) if token == "lemma"):
        if start >= done and (lemma := _lemma_at(tokens, start)):
            yield from (Code(tuple(tokens[done:start])), lemma)
            done = start + len(lemma.tokens)
    yield Code(tuple(tokens[done:]))


def _lemma_at(tokens: list[str], start: int) -> LemmaCode | None:
    try:
        colon = tokens.index(":", start)
        opening = tokens.index('"', colon)
        end = _end_of_proof(tokens, tokens.index('"', opening + 1) + 1)
    except (ValueError, IndexError):
        return None
    head = re.fullmatch(r"\w+(?: \[(.*)\])?", " ".join(tokens[start + 1 : colon]), re.DOTALL)
    kind = tokens[colon + 1 : opening]
    if not head or kind not in ([], ["all-traces"], ["exists-trace"]):
        return None
    if end < len(tokens) and not _KEYWORD.match(tokens[end]):
        return None
    listed = re.sub(r'\s|\{[^}]*\}|"[^"]*"', "", head[1] or "").split(",")
    attributes = tuple("sources" if one == "typing" else one for one in listed)
    return LemmaCode(tuple(tokens[start:end]), attributes, kind != ["exists-trace"])


def _end_of_proof(tokens: list[str], at: int) -> int:
    while at < len(tokens):
        if tokens[at] in _PROOF_STEPS:
            at += 1
        elif tokens[at] == "case":
            at += 2
        elif tokens[at : at + 2] == ["solve", "("]:
            at, depth = at + 2, 1
            while depth:
                depth += (tokens[at] == "(") - (tokens[at] == ")")
                at += 1
        else:
            break
    return at
