"""Words for messages, and escaping that keeps users' text from acting on a terminal or on XML."""

import difflib
import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

_MOST_NAMED = 5
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def plain(text: str) -> str:
    """The text with each control character spelt out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def in_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row, with each column as wide as its longest text. A row may be short."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def close_match(word: str, choices: Collection[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word, choices, n=1)), None)


def did_you_mean(word: str, choices: Collection[str], *, list_all: bool = True) -> str:
    """The end of a message about an unknown word."""
    if close := close_match(word, choices):
        return f"did you mean `{close}`?"
    if not list_all:
        return "`kemproof list` shows them all"
    return f"expected one of: {', '.join(choices)}" if choices else "none is defined"
