"""Builds HTML in which a plain string is always text."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

from kemproof.base.text import plain


@dataclass(frozen=True)
class Html:
    source: str


Content: TypeAlias = "Html | str | Iterable[Content] | None"


def markup(content: Content) -> str:
    if isinstance(content, Html):
        return content.source
    if isinstance(content, str):
        return escape(plain(content), quote=False)
    return "".join(map(markup, content or ()))


def tag(name: str, /, *content: Content, **attributes: str | bool) -> Html:
    """`name` may end in classes, as in `p.note`. A false attribute is left out."""
    element, *classes = name.split(".")
    given = {"class": " ".join(classes), **attributes}
    words = "".join(
        f" {key}" if value is True else f' {key}="{escape(plain(value))}"'
        for key, value in given.items()
        if value
    )
    return Html(f"<{element}{words}>{markup(content)}</{element}>")
