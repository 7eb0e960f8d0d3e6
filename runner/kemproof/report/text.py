"""Keeps users' text from acting on a terminal or breaking an XML file."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

_MOST_NAMED = 5
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def plain(text: str) -> str:
    """The text with each control character spelt out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def command_line(words: list[str], claims_file: Path | None) -> str:
    """A kemproof command that works in the shell that started this one."""
    program = sys.argv[0]
    if os.path.basename(program) != "kemproof":
        start = [sys.executable, "-m", "kemproof"]
    else:
        start = ["kemproof" if shutil.which("kemproof") == program else program]
    return shlex.join([*start, *words, *(["--claims", str(claims_file)] if claims_file else [])])
