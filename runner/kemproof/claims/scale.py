"""What a table measures with: its roles, its levels, and the upgrades that later stages bring."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kemproof.base.text import did_you_mean
from kemproof.base.toml_reader import Table

SCALE_KEYS = ("roles", "legend", "level", "upgrade")
_DEFAULTS = Path(__file__).with_name("default_scale.toml")
_WORD = r"[a-z][a-z0-9-]*"
_WORD_RULE = "in lower case, with `-` between words"
_REPLAYABLE = "replayable"
_SECRECY = "secrecy"


@dataclass(frozen=True)
class Level:
    name: str
    aspect: str
    words: str
    """What it calls a stage."""
    sentences: tuple[tuple[str, str], ...]
    """For a role, for a replayable cell, or under "" for all others."""

    def sentence(self, role: str, *, replayable: bool) -> str:
        cases = (*([_REPLAYABLE] if replayable else []), role, "")
        sentences = dict(self.sentences)
        return next(sentences[case] for case in cases if case in sentences)


@dataclass(frozen=True)
class Upgrade(Level):
    level: str
    """If a cell may give the upgrade as its `level`: the level that such a cell has too."""
    mark: str
    never: str
    """How a cell shows that it gains the upgrade `{at}` a stage, and that it never does."""

    @property
    def key(self) -> str:
        return f"{self.name}_at"


@dataclass(frozen=True)
class Scale:
    roles: tuple[str, ...]
    levels: tuple[Level, ...]
    """The weakest first."""
    upgrades: tuple[Upgrade, ...]
    legend: str

    @cached_property
    def kinds(self) -> dict[str, Level | Upgrade]:
        return {one.name: one for one in (*self.levels, *self.upgrades)}

    @property
    def cell_levels(self) -> list[str]:
        return [one.name for one in (*self.levels, *(u for u in self.upgrades if u.level))]

    def level_above(self, name: str) -> str | None:
        names = [one.name for one in self.levels]
        return next(iter(names[names.index(name) + 1 :]), None)

    def why_none_is_stronger(self, name: str) -> str:
        """For the strongest property of this kind's aspect."""
        if isinstance(kind := self.kinds[name], Upgrade):
            return f"it is {kind.words} as soon as it is accepted"
        return f"{self.levels[-1].name} is the strongest level" + "".join(
            f" but for {one.name}, which is tried as {one.aspect.replace('-', ' ')}"
            for one in self.upgrades
            if one.level
        )


def read_scale(table: Table) -> Scale:
    """From [table]. The default upgrades and legend go with the default levels."""
    defaults = Table.read(_DEFAULTS)
    holder = table if "roles" in table else defaults
    roles = holder.words("roles", _WORD)
    if not roles or _REPLAYABLE in roles:
        raise table.error("roles", f"`roles` must name at least one, and none `{_REPLAYABLE}`")
    if "upgrade" in table and "level" not in table:
        raise table.error("upgrade", "a table with upgrades of its own needs a [[table.level]]")
    source = table if "level" in table else defaults
    # A default sentence may be for a role that this table does not have.
    cases = (*(roles if source is table else defaults.words("roles")), _REPLAYABLE)
    levels = tuple(_level(one, cases) for one in source.tables("level"))
    if not levels:
        raise table.error("level", "add a [[table.level]]")
    upgrades = tuple(_upgrade(one, cases, levels) for one in source.tables("upgrade"))
    names = [one.name for one in (*levels, *upgrades)]
    for words in (names, [_SECRECY, *(one.aspect for one in upgrades)]):
        if twice := [word for word in words if words.count(word) > 1]:
            raise table.error("level", f"two levels or upgrades share the name `{twice[0]}`")
    return Scale(roles, levels, upgrades, table.text("legend", source.text("legend", "")))


def _level(table: Table, cases: tuple[str, ...]) -> Level:
    table.allow_only("name", "words", "sentence", "except")
    name = table.name("name", _WORD, _WORD_RULE)
    return Level(name, _SECRECY, table.text("words", name), _sentences(table, cases, ()))


def _upgrade(table: Table, cases: tuple[str, ...], levels: tuple[Level, ...]) -> Upgrade:
    table.allow_only("name", "aspect", "words", "sentence", "except", "level", "mark", "never")
    name = table.name("name", _WORD, _WORD_RULE)
    return Upgrade(
        name,
        table.name("aspect", _WORD, _WORD_RULE, name),
        table.text("words", name),
        _sentences(table, cases, ("at",)),
        table.choice("level", [one.name for one in levels], ""),
        table.text("mark", f" {name}@{{at}}"),
        table.text("never", "", may_be_empty=True),
    )


def _sentences(
    table: Table, cases: tuple[str, ...], more: tuple[str, ...]
) -> tuple[tuple[str, str], ...]:
    def checked(holder: Table, key: str) -> str:
        known = [f"{{{name}}}" for name in ("variant", "role", "stage", *more)]
        for found in re.findall(r"\{[^{}]*\}|[{}]", holder.text(key)):
            if found not in known:
                hint = did_you_mean(found, known)
                raise holder.error(key, f"`{key}` has the unknown placeholder {found}; {hint}")
        return holder.text(key)

    exceptions = table.table("except")
    exceptions.allow_only(*cases)
    others = ((case, checked(exceptions, case)) for case in exceptions)
    return (("", checked(table, "sentence")), *others)
