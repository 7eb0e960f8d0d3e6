"""Writes TOML that a person will read and edit."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence

from kemproof.base.text import plain

Value = str | bool | float | Sequence[str]

_WIDTH = 100
_QUOTED = re.compile(r"""("[^"\n]*"|'[^'\n]*')""")


def table(heading: str, values: Mapping[str, Value]) -> str:
    return "\n".join([heading, *(f"{key} = {_value(one)}" for key, one in values.items())])


def comment(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in plain(text).split("\n"))


def folded(code: str) -> str:
    """One line of code on several, with no break between quotes."""
    guarded = _QUOTED.sub(lambda found: found[0].replace(" ", "\0"), code)
    lines = textwrap.wrap(guarded, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join(lines).replace("\0", " ")


def _value(value: Value) -> str:
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, Sequence):
        return f"[{', '.join(map(_string, value))}]"
    return json.dumps(value)


def _string(text: str) -> str:
    text = text.encode(errors="replace").decode()
    if re.search(r'["\\\n]', text) and "'''" not in text and text == plain(text):
        return f"'''\n{text}'''" if "\n" in text else f"'''{text}'''"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
