"""One prover's templates for the lemmas that a failure formula calls for."""

import re
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase

from kemproof.base.text import did_you_mean
from kemproof.base.toml_reader import Table
from kemproof.claims.conditions import Condition, join, spelt
from kemproof.claims.language import Language

_KINDS = ("holds", "attack", "reachable")
_ATOM = re.compile(r"\{(atom_?|Atom)\}")


def spellings(key: str, text: str) -> dict[str, str]:
    """The placeholders of one value: as it is, with `_` for `-`, and in CamelCase."""
    camel = "".join(word[:1].upper() + word[1:] for word in re.split("[-_]", text))
    return {key.capitalize(): camel, f"{key}_": text.replace("-", "_"), key: text}


def _fill(table: Table, key: str, text: str, values: dict[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        if found[1] not in values:
            hint = did_you_mean(found[1], values)
            raise table.error(key, f"`{key}` has the unknown placeholder {found[0]}; {hint}")
        return values[found[1]]

    return re.sub(r"\{(\w+)\}", value, text)


class Templates:
    def __init__(
        self, language: Language, table: Table, properties: list[str], compromises: list[str]
    ) -> None:
        table.allow_only("has", "slow", "without", "property", "covered_if", *_KINDS)
        table.table("property").allow_only(*properties)
        for name in table.table("property"):
            table.table("property").table(name).allow_only("has", *_KINDS)
        self.prover = language.name
        self._notation = language.notation
        self._table = table
        self._compromises = compromises
        self._slow = table.words("slow", r"\S+")
        self._without = table.words("without", r"\S+")

    def gives(self, claim_id: str) -> bool:
        return not any(fnmatchcase(claim_id, glob) for glob in self._without)

    def covers(self, name: str) -> bool:
        return name in self._table.table("property")

    def is_slow(self, claim_id: str) -> bool:
        return any(fnmatchcase(claim_id, glob) for glob in self._slow)

    def holds(self, name: str, values: dict[str, str], fails: Condition) -> Table:
        template = self._template(name, "holds")
        if "{formula}" not in template.text("statement"):
            raise template.error("statement", "the statement of a proof must hold {formula}")
        _, spell = self._has(name, "holds", values)
        formula = spelt(fails, self._notation, spell)
        return self._filled(template, values | {"formula": formula}, [])

    def condition(self, name: str, values: dict[str, str], fails: Condition) -> str | None:
        """What must hold for a general theorem to cover the formula's proof, if one may."""
        if "covered_if" not in self._table:
            return None
        text = self._table.text("covered_if")
        if "{formula}" not in text:
            raise self._table.error("covered_if", "the condition must hold {formula}")
        _, spell = self._has(name, "holds", values)
        formula = spelt(fails, self._notation, spell)
        return _fill(self._table, "covered_if", text, values | {"formula": formula})

    def reachable(self, name: str, values: dict[str, str]) -> Table:
        return self._filled(self._template(name, "reachable"), values, [])

    def attack(
        self, name: str, values: dict[str, str], atoms: Collection[str], known: Collection[str]
    ) -> Table:
        template = self._template(name, "attack")
        values = values | {"set": "_".join(atoms) or "nothing"}
        if "{others}" in template.text("statement"):
            spelt_atoms, spell = self._has(name, "attack", values)
            others: list[Condition] = [one for one in spelt_atoms if one not in (*atoms, *known)]
            values["others"] = spelt(join(False, others), self._notation, spell)
        elif not any(map(_ATOM.search, template.words("scenario", r".+"))):
            raise template.error(
                "statement",
                "an attack must be held to its set of compromises:"
                " put {others} in its statement, or {atom} in its scenario",
            )
        return self._filled(template, values, atoms)

    def _template(self, name: str, kind: str) -> Table:
        own = self._table.table("property").table(name).table(kind)
        return own.over(self._table.table(kind))

    def _has(
        self, name: str, kind: str, values: dict[str, str]
    ) -> tuple[list[str], Callable[[str], str]]:
        """The compromises that the nearest `has` can spell, and their spelling."""
        own = self._table.table("property").table(name)
        nearest_first = (own.table(kind), self._table.table(kind), own, self._table)
        holder = next((table for table in nearest_first if "has" in table), own)
        listed = holder.is_table("has")
        table = holder.table("has") if listed else holder
        if listed:
            table.allow_only(*self._compromises)

        def spell(atom: str) -> str:
            key = atom if listed else "has"
            return _fill(table, key, table.text(key), values | spellings("atom", atom))

        return [one for one in self._compromises if not listed or one in table], spell

    @staticmethod
    def _filled(template: Table, values: dict[str, str], atoms: Collection[str]) -> Table:
        """An item of a list that names `{atom}` stands once for each compromise of the set."""

        def items(key: str, item: object) -> list[object]:
            if not isinstance(item, str):
                return [item]
            each = [spellings("atom", atom) for atom in atoms] if _ATOM.search(item) else [{}]
            return [_fill(template, key, item, values | more) for more in each]

        def rewrite(key: str, value: object) -> object:
            if isinstance(value, list):
                return [filled for item in value for filled in items(key, item)]
            return _fill(template, key, value, values) if isinstance(value, str) else value

        return template.without("has").rewritten(rewrite)
