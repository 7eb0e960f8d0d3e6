"""Which queries a `lemma`, an `axiom` or a `restriction` is for.

ProVerif refuses one that is for none of the queries that it is asked, so the copy leaves it out.
"""

import re
from collections.abc import Iterable, Sequence

from kemproof.provers.proverif.queries import Group, split
from kemproof.provers.proverif.syntax import Item

Setting = tuple[frozenset[str], str]
"""The public variables, and the secret that is real or random if there is one."""

_PLAIN: Setting = (frozenset(), "")


def is_for_none_of(item: Item, groups: Iterable[Group]) -> bool:
    if item.keyword not in ("lemma", "axiom", "restriction"):
        return False
    parts = split(item.words, ";")
    parts = parts[1:] if parts[0][1:2] in ([","], [":"]) else parts
    own = {_setting(part[part.index("for") + 2 :]) if "for" in part else _PLAIN for part in parts}
    asked = {_setting(query.words) for group in groups for query in group.queries}
    return own.isdisjoint(asked or {_PLAIN})


def _setting(words: Sequence[str]) -> Setting:
    text = " ".join(words)
    public = re.search(r"\bpublic_vars ([^\[}]*)", text)
    secret = re.match(r"secret (\S+) .*\b(?:pv_)?real_or_random\b", text)
    return frozenset(public[1].replace(",", " ").split() if public else ()), secret[
        1
    ] if secret else ""
