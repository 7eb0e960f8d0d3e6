"""Reads [search]: where to look for what an edit broke, before any proof is tried."""

import re

from kemproof.base.toml_reader import Table
from kemproof.claims.language import Languages
from kemproof.claims.types import Search, SearchRule, Site

_DEFAULTS = ("prover", "variants", "depth_first", "timeout")
_GLOB = r"[^\0\n]+"


def read_search(parts: list[Table], languages: Languages) -> Search:
    sections = [part.table("search") for part in parts if "search" in part]
    if not sections:
        return Search()
    section, *others = sections
    if others:
        raise others[0].error(None, f"[search] already stands at {section.place()}")
    section.allow_only("steps", "rule", *_DEFAULTS)
    # The file is generated, so it need not be there yet.
    steps = section.name("steps", r"[^\0]+", "a path", "").replace("\\", "/")
    rules = tuple(_rule(table, section, languages) for table in section.tables("rule"))
    return Search((section.file.parent / steps).resolve() if steps else None, rules)


def _rule(own: Table, section: Table, languages: Languages) -> SearchRule:
    own.allow_only("changes", "roles", "claims", "scenario", *_DEFAULTS)
    table = own.over(section)
    prover = table.choice("prover", languages)
    if "scenario" in table and "scenario" not in languages[prover].own_keys:
        raise table.error("scenario", f"{prover} has no scenarios")
    if not table.words("claims", _GLOB):
        raise table.error("claims", "`claims` must be a list with at least one entry")
    rule = SearchRule(
        own.place(),
        table.words("changes", _GLOB),
        table.words("variants", _GLOB) or ("*",),
        table.words("roles", _GLOB) or ("*",),
        table.words("claims", _GLOB),
        prover,
        table.words("scenario", _GLOB) if "scenario" in table else None,
        table.flag("depth_first"),
        table.positive("timeout", SearchRule.seconds),
    )
    _examples(table, "claims", rule.claims)
    for entry in _examples(table, "scenario", rule.scenario or ()):
        if not re.fullmatch(languages[prover].scenario_pattern, entry):
            raise table.error("scenario", f"{entry!r} cannot be part of a {prover} scenario")
    return rule


def _examples(table: Table, key: str, templates: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return Site("variant", "role", 1).fill(templates)
    except (KeyError, IndexError, ValueError, AttributeError, TypeError) as error:
        raise table.error(key, f"cannot fill in `{key}`: {error}") from error
