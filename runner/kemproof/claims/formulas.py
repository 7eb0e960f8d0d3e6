"""Reads `[formulas]`, and works out the claims that hold each formula in both directions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from operator import methodcaller

from kemproof.base.text import did_you_mean, listed
from kemproof.base.toml_reader import Table
from kemproof.claims.conditions import (
    ALWAYS,
    KEYWORDS,
    NEVER,
    Condition,
    ConditionError,
    Shorthand,
    expanded,
    given,
    minimal_sets,
    parse,
    spelt,
)
from kemproof.claims.formula_evidence import Templates, spellings
from kemproof.claims.language import Languages
from kemproof.claims.types import Claim, Evidence, Formula, FormulaTable
from kemproof.claims.verdict import Verdict

_WORD = r"[a-z][a-z0-9-]*"
_WORD_RULE = "in lower case, with `-` between words"

ReadEvidence = Callable[[str, str, Table, Verdict], Evidence]
"""From a claim's id, a prover, the evidence's table and the expected verdict."""


@dataclass(frozen=True)
class _Setting:
    name: str
    words: str
    variant: str | None
    known: tuple[str, ...]
    values: dict[str, str]


class Formulas:
    def __init__(
        self, protocol: str, sections: list[Table], languages: Languages, evidence: ReadEvidence
    ) -> None:
        """The first section is the claims file's own. The others only give evidence."""
        root = sections[0]
        self._languages = languages
        root.allow_only(
            "source", "compromises", "shorthands", "setting", "property", *self._languages
        )
        self._protocol = protocol
        self._evidence = evidence
        self._source = root.text("source", "")
        self._names: dict[str, Condition] = {}
        self._compromises = self._read_compromises(root.table("compromises"))
        shorthands = self._read_shorthands(root.table("shorthands"))
        self._settings = [self._setting(table) for table in root.tables("setting")]
        properties = root.tables("property")
        if not (self._settings and properties):
            raise root.error(None, "add a [[formulas.setting]] and a [[formulas.property]]")
        names = [table.name("name", _WORD, _WORD_RULE) for table in properties]
        self._templates = self._read_templates(sections, names)
        self.claims: list[Claim] = []
        self.conditions: dict[str, dict[str, str]] = {}
        """For each proof and prover, what must hold for a general theorem to cover it."""
        formulas = tuple(formula for table in properties for formula in self._property(table))
        sentences = {table.text("name"): table.text("sentence") for table in properties}
        self.table = FormulaTable(self._compromises, shorthands, sentences, formulas)

    def _define(self, table: Table, name: str, definition: Condition) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or name in (*KEYWORDS, "nothing"):
            raise table.error(name, f"`{name}` cannot be a name in a formula")
        if name in self._names:
            raise table.error(name, f"`{name}` is already a compromise")
        self._names[name] = definition

    def _read_compromises(self, table: Table) -> dict[str, str]:
        for name in table:
            self._define(table, name, name)
        return {name: table.text(name) for name in table}

    def _read_shorthands(self, table: Table) -> dict[str, str]:
        texts = {}
        for name in table:
            definition = self._condition(table, name)
            self._define(table, name, Shorthand(name, definition))
            texts[name] = spelt(definition)
        return texts

    def _condition(self, table: Table, key: str) -> Condition:
        try:
            condition = parse(table.text(key), self._names)
            minimal_sets(condition)
        except ConditionError as error:
            raise table.error(key, f"in the formula of `{key}`: {error}") from error
        return condition

    def _setting(self, table: Table) -> _Setting:
        table.allow_only("name", "words", "variant", "known", "values")
        for atom in table.words("known"):
            if atom not in self._compromises:
                hint = did_you_mean(atom, self._compromises)
                raise table.error("known", f"unknown compromise `{atom}`; {hint}")
        values = table.table("values")
        return _Setting(
            table.name("name", rf"{_WORD}(/{_WORD})*", _WORD_RULE),
            table.text("words"),
            table.name("variant", _WORD, _WORD_RULE, "") or None,
            table.words("known"),
            {key: text for one in values for key, text in spellings(one, values.text(one)).items()},
        )

    def _read_templates(self, sections: list[Table], names: list[str]) -> list[Templates]:
        for section in sections[1:]:
            section.allow_only(*self._languages)
        found = []
        for prover, language in self._languages.items():
            tables = [section.table(prover) for section in sections if prover in section]
            if tables[1:]:
                where = tables[0].place()
                raise tables[1].error(None, f"[formulas.{prover}] already stands at {where}")
            found += [
                Templates(language, table, names, list(self._compromises)) for table in tables
            ]
        return found

    def _property(self, table: Table) -> Iterator[Formula]:
        table.allow_only("name", "sentence", "broken", "when", "source", "fails", "except")
        exceptions = table.table("except")
        for glob in exceptions:
            if not any(fnmatchcase(setting.name, glob) for setting in self._settings):
                raise exceptions.error(glob, f"`{glob}` matches no setting")
        usual = self._condition(table, "fails")
        others = {glob: self._condition(exceptions, glob) for glob in exceptions}
        for setting in self._settings:
            stated = next((c for g, c in others.items() if fnmatchcase(setting.name, g)), usual)
            fails = given(stated, setting.known)
            sets = tuple(
                tuple(atom for atom in self._compromises if atom in needed)
                for needed in minimal_sets(fails)
            )
            claims = list(self._claims(table, setting, expanded(fails), sets))
            self.claims += claims
            ids = tuple(claim.id for claim in claims)
            yield Formula(self._protocol, setting.name, table.text("name"), spelt(fails), sets, ids)

    def _claims(
        self, table: Table, setting: _Setting, fails: Condition, sets: tuple[tuple[str, ...], ...]
    ) -> Iterator[Claim]:
        name = table.text("name")
        provers = [templates for templates in self._templates if templates.covers(name)]
        if not provers:
            raise table.error(None, f"no prover gives evidence for `{name}`")
        values = setting.values | spellings("property", name)

        def claim(
            ending: str, expected: Verdict, words: str, fill: Callable[[Templates], Table]
        ) -> Claim:
            id = f"{self._protocol}/{setting.name}/{name}/{ending}"
            evidence = []
            for templates in (one for one in provers if one.gives(id)):
                one = self._evidence(id, templates.prover, fill(templates), expected)
                evidence.append(replace(one, slow=one.slow or templates.is_slow(id)))
            if not evidence:
                raise table.error(None, f"no prover gives evidence for `{id}`")
            sentence, source = f"{setting.words}, {words}.", table.text("source", self._source)
            return Claim(
                id, sentence, source, expected, setting.variant, table.place(), tuple(evidence)
            )

        if fails != ALWAYS:
            unless = f", unless the attacker has {spelt(fails)} {table.text('when', '')}".rstrip()
            words = table.text("sentence") + ("" if fails == NEVER else unless)
            proof = claim("holds", Verdict.PROVED, words, lambda t: t.holds(name, values, fails))
            asked = {one.prover: one.condition(name, values, fails) for one in self._templates}
            self.conditions[proof.id] = {prover: text for prover, text in asked.items() if text}
            yield proof
        # Elsewhere an attack shows that the proof is not empty.
        if fails == NEVER:
            words = f"a run meets the premise of the claim that {table.text('sentence')}"
            yield claim("reachable", Verdict.REACHABLE, words, lambda t: t.reachable(name, values))
        for atoms in sets:
            yield claim(
                f"with/{'-'.join(atoms) or 'nothing'}",
                Verdict.ATTACK,
                f"{table.text('broken')}, with {_only(atoms)}",
                methodcaller("attack", name, values, atoms, setting.known),
            )


def _only(atoms: tuple[str, ...]) -> str:
    return f"only {listed(atoms)}" if atoms else "no compromise"
