"""Reads a claims file. docs/reference/claims-file.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.text import did_you_mean
from kemproof.base.toml_reader import Table
from kemproof.claims.again import claims_again
from kemproof.claims.binding_needs import read_binding_table
from kemproof.claims.cells import Cell, Property
from kemproof.claims.formulas import Formulas
from kemproof.claims.language import Languages
from kemproof.claims.lemmas import lemma_files
from kemproof.claims.models import ID, ID_RULE, NAME, NAME_RULE, SETTINGS, Models
from kemproof.claims.mutants import named_mutant, read_mutants
from kemproof.claims.mutation import with_mutation
from kemproof.claims.scale import SCALE_KEYS, Scale, Upgrade, read_scale
from kemproof.claims.search import read_search
from kemproof.claims.specification import read_specification
from kemproof.claims.tightness import Tightness
from kemproof.claims.types import Claim, ClaimsFile, Evidence, FormulaTable
from kemproof.claims.verdict import EXPECTABLE, Verdict

FORMAT_VERSION = 1

_ROOT_KEYS = ("version", "protocol", "include", "specification", "provers", "models", "assumption")
_PART_KEYS = (
    "mutants",
    "mutation",
    "claim",
    "tightness",
    "formulas",
    "lemmas",
    "search",
    "binding",
    "again",
)


def load_claims(path: Path, languages: Languages) -> ClaimsFile:
    """Raises InputError, with the line, for anything that is not as documented."""
    return read_claims(Table.read(path), languages)


def read_claims(root: Table, languages: Languages) -> ClaimsFile:
    return _Reader(root, languages).read()


class _Reader:
    def __init__(self, root: Table, languages: Languages) -> None:
        version = root.positive("version")
        if version != FORMAT_VERSION:
            raise root.error(
                "version", f"this is format {version}; this kemproof reads format {FORMAT_VERSION}"
            )
        root.allow_only(*_ROOT_KEYS, "table", *_PART_KEYS)
        self._root = root
        self._languages = languages
        self._protocol = root.name("protocol", NAME, NAME_RULE)
        self._scale = read_scale(root.table("table"))
        self._provers = root.table("provers")
        self._provers.allow_only(*self._languages)
        self._models = Models(root, languages)
        for prover in self._provers:
            defaults, shared = self._provers.table(prover), self._models.shared_keys(prover)
            flags = ["variants"] if "defines" in shared else []
            defaults.allow_only(*shared, *flags, "statements")
            defaults.table("statements").allow_only(*self._scale.kinds)
            if "file" in defaults:
                defaults.existing_file("file")
        self._parts = [root, *map(Table.read, root.existing_files("include"))]
        for part in self._parts[1:]:
            part.allow_only(*_PART_KEYS)
        self._mutants = read_mutants(self._parts)
        self._claims: dict[str, Claim] = {}
        self._cells: tuple[Cell, ...] = ()
        self._formula_conditions: dict[str, dict[str, str]] = {}

    def read(self) -> ClaimsFile:
        cells = self._cells = tuple(self._table(self._root.table("table")))
        failures = self._formulas()
        variants = {claim.variant for claim in self._claims.values() if claim.variant}
        for part in self._parts:
            for table in part.tables("claim"):
                self._claim(table, variants)
        if not self._claims:
            raise self._root.error(None, "there is no claim; add a [[claim]]")
        defines = {}
        for prover in self._provers:
            table = self._provers.table(prover).table("variants")
            defines[prover] = {variant: table.words(variant) for variant in table}
        parts = tuple(part.file for part in self._parts[1:])
        stated = ClaimsFile(
            self._root.file, self._protocol, dict(self._claims), cells, defines, {}, parts, failures
        )
        if "flights" in (table := self._root.table("table")):
            stated = replace(stated, flights=table.existing_file("flights"))
        if "specification" in self._root:
            specification = read_specification(self._root.table("specification"))
            stated = replace(stated, specification=specification)
        wanted = [table for part in self._parts for table in part.tables("lemmas")]
        files = tuple(lemma_files(wanted, stated, self._languages, self._provers))
        stated = replace(
            stated, lemma_files=files, search=read_search(self._parts, self._languages)
        )
        stated = self._with_binding(self._with_tightness(stated))
        return self._with_mutation(self._with_again(stated))

    def _section(self, key: str) -> Table | None:
        sections = [part.table(key) for part in self._parts if key in part]
        if sections[1:]:
            raise sections[1].error(None, f"[{key}] already stands at {sections[0].place()}")
        return sections[0] if sections else None

    def _with_mutation(self, stated: ClaimsFile) -> ClaimsFile:
        if section := self._section("mutation"):
            return with_mutation(section, stated, self._languages)
        for one in stated.evidence:
            if one.model.mutant and (name := one.model.mutant.generated):
                cause = f"there is no mutant `{name}`, and no [mutation] to generate it"
                raise InputError(f"{stated.claims[one.claim].place}: {cause}")
        return stated

    def _with_again(self, stated: ClaimsFile) -> ClaimsFile:
        tables = (table for part in self._parts for table in part.tables("again"))
        for claim in [one for table in tables for one in claims_again(table, stated, self._models)]:
            self._add(claim)
        return replace(stated, claims=self._claims)

    def _with_binding(self, stated: ClaimsFile) -> ClaimsFile:
        if not (section := self._section("binding")):
            return stated
        table, claims = read_binding_table(section, stated, self._languages)
        for claim in claims:
            self._add(claim)
        return replace(stated, claims=self._claims, binding=table)

    def _with_tightness(self, stated: ClaimsFile) -> ClaimsFile:
        if not (section := self._section("tightness")):
            return stated
        language = next(one for one in self._languages.values() if one.shows_tightness)
        tightness = Tightness(section, language, stated, self._mutants, self._statement)
        for claim in tightness.claims:
            self._add(claim)
        return replace(stated, claims=self._claims, tightness=tightness.bounds)

    def _formulas(self) -> FormulaTable:
        sections = [part.table("formulas") for part in self._parts if "formulas" in part]
        if not sections:
            return FormulaTable()
        evidence = partial(self._evidence, about=None, explicit=True)
        formulas = Formulas(self._protocol, sections, self._languages, evidence)
        for claim in formulas.claims:
            self._add(claim)
        self._formula_conditions = formulas.conditions
        return formulas.table

    def _add(self, claim: Claim) -> None:
        if first := self._claims.get(claim.id):
            same_file = first.place.file == claim.place.file
            where = f"line {first.place.line}" if same_file else first.place
            raise InputError(f"{claim.place}: the id `{claim.id}` is already used at {where}")
        self._claims[claim.id] = claim

    def _table(self, table: Table) -> Iterator[Cell]:
        if "table" not in self._root:
            return
        table.allow_only("source", "provers", "row", "flights", *SCALE_KEYS)
        provers = tuple(dict.fromkeys(table.words("provers")))
        if not provers:
            raise table.error("provers", "`provers` must name at least one prover")
        for prover in provers:
            if prover not in self._languages:
                hint = did_you_mean(prover, self._languages)
                raise table.error("provers", f"unknown prover `{prover}`; {hint}")
        for row in table.tables("row"):
            row.allow_only("variant", "role", "cells")
            entries = row.tables("cells")
            if not entries:
                raise row.error("cells", "this row has no `cells`")
            for entry in entries:
                cell = self._cell(row, entry)
                self._add_cell(cell, entry, provers, table.text("source", ""))
                yield cell

    def _cell(self, row: Table, entry: Table) -> Cell:
        scale = self._scale
        entry.allow_only("stage", "level", *(one.key for one in scale.upgrades), "replayable")
        stage = entry.positive("stage")
        level = entry.choice("level", scale.cell_levels)
        upgrades = []
        for one in scale.upgrades:
            at = _later_stage(entry, one.key, stage)
            if one.name == level and at not in (None, stage):
                cause = f"a cell of level `{level}` is {one.words} from its own stage"
                raise entry.error(one.key, cause)
            upgrades.append((one, stage if one.name == level else at))
        variant = row.name("variant", r"[a-z][a-z0-9-]*", "in lower case, with `-` between words")
        role = row.choice("role", scale.roles)
        return Cell(scale, self._protocol, variant, role, stage, level, tuple(upgrades))

    def _add_cell(self, cell: Cell, entry: Table, provers: tuple[str, ...], source: str) -> None:
        for claim_id, about in cell.properties().items():
            evidence = tuple(
                self._evidence(claim_id, prover, entry, Verdict.PROVED, about) for prover in provers
            )
            sentence = about.sentence(replayable=entry.flag("replayable"))
            self._add(
                Claim(
                    claim_id,
                    sentence,
                    source,
                    Verdict.PROVED,
                    cell.variant,
                    entry.place(),
                    evidence,
                    about,
                )
            )

    def _claim(self, table: Table, variants: set[str]) -> None:
        table.allow_only(
            "id", "sentence", "source", "expected", "variant", "property", *self._languages
        )
        claim_id = table.name("id", ID, ID_RULE)
        if not claim_id.startswith(f"{self._protocol}/"):
            raise table.error("id", f"the id must start with `{self._protocol}/`")
        expected = Verdict(table.choice("expected", EXPECTABLE))
        about = (
            _property(table.table("property"), self._scale, variants)
            if "property" in table
            else None
        )
        evidence = tuple(
            self._evidence(claim_id, prover, table.table(prover), expected, about, explicit=True)
            for prover in self._languages
            if prover in table
        )
        if not evidence:
            raise table.error(None, 'this claim has no evidence; add `tamarin = { lemma = "..." }`')
        if "variant" in table and variants:
            table.choice("variant", sorted(variants))
        variant = table.text("variant", about.variant if about else "") or None
        sentence, source = table.text("sentence"), table.text("source", "")
        place = table.place("id")
        self._add(Claim(claim_id, sentence, source, expected, variant, place, evidence, about))
        for one in evidence:
            self._cover(one, table.table(one.prover))

    def _cover(self, theorem: Evidence, own: Table) -> None:
        """Makes a general theorem evidence for the cells and formulas that it `covers`."""
        patterns = own.words("covers", r"\S+")
        if patterns and (theorem.expected is not Verdict.PROVED or theorem.model.mutant):
            raise own.error("covers", "only a proof about the protocol itself can cover a cell")
        table = {id: about for cell in self._cells for id, about in cell.properties().items()}
        for pattern in patterns:
            covered = [id for id in (*table, *self._formula_conditions) if fnmatchcase(id, pattern)]
            if not covered:
                cause = f"`{pattern}` matches no claim of the table, and no proof of a formula"
                raise own.error("covers", cause)
            for claim in map(self._claims.__getitem__, covered):
                if any(one.prover == theorem.prover for one in claim.evidence):
                    raise own.error("covers", f"`{claim.id}` already has {theorem.prover} evidence")
                if claim.id in table:
                    condition = self._statement(theorem.prover, table[claim.id], own)
                elif not (condition := self._formula_conditions[claim.id].get(theorem.prover, "")):
                    raise own.error("covers", f"[formulas.{theorem.prover}] has no `covered_if`")
                more = replace(theorem, claim=claim.id, condition=condition)
                self._claims[claim.id] = replace(claim, evidence=(*claim.evidence, more))

    def _evidence(
        self,
        claim_id: str,
        prover: str,
        own: Table,
        expected: Verdict,
        about: Property | None,
        *,
        explicit: bool = False,
    ) -> Evidence:
        """Evidence from its own table, with its model's and prover's for what that leaves out."""
        language = self._languages[prover]
        if explicit:
            own.allow_only(*SETTINGS, *language.own_keys, "model", "lemma", "statement", "mutant")
        settings = self._models.settings(prover, own)
        mutant = named_mutant(own, self._mutants) if "mutant" in own else None
        model = self._models.model(prover, own, mutant)
        if language.needs_statement and not (about or "statement" in own):
            raise own.error(None, f"{prover} evidence needs the `statement` that it must prove")
        if "scenario" in own and not expected.has_trace:
            raise own.error("scenario", "a proof must hold on every trace, so it has no `scenario`")
        if about and "statement" in own:
            raise own.error("statement", "the claim's `property` already gives the statement")
        by_statement = language.finds_by_statement and "statement" in own and "lemma" not in own
        return Evidence(
            claim=claim_id,
            prover=prover,
            model=model,
            lemma=claim_id.rpartition("/")[2]
            if by_statement
            else _lemma(language.lemma_pattern, own, about),
            expected=expected,
            statement=self._statement(prover, about, own)
            if about
            else own.text("statement", "") or None,
            scenario=own.words("scenario", language.scenario_pattern),
            slow=settings.slow,
            limits=settings.limits,
            depth_first=own.flag("depth_first"),
            queries=_queries(own, expected),
            seconds=settings.holder("seconds").amount("seconds"),
        )

    def _statement(self, prover: str, about: Property, user: Table) -> str:
        templates = self._provers.table(prover).table("statements")
        if about.kind not in templates:
            raise user.error(None, f"[provers.{prover}.statements] has no `{about.kind}`")
        return _filled(about, templates, about.kind, "statement")


def _queries(own: Table, expected: Verdict) -> tuple[Verdict, ...]:
    words = own.words("queries", r".*")
    if "queries" in own and expected is not Verdict.ATTACK:
        raise own.error("queries", f"every query of a `{expected}` lemma has that verdict")
    if "queries" in own and set(words) - {Verdict.PROVED} != {Verdict.ATTACK}:
        raise own.error("queries", "`queries` lists `attack` or `proved` for each, with one attack")
    return tuple(map(Verdict, words))


def _filled(about: Property, table: Table, key: str, what: str) -> str:
    try:
        return about.fill(table.text(key))
    except (KeyError, IndexError, ValueError, AttributeError, TypeError) as error:
        raise table.error(key, f"cannot fill in this {what}: {error}") from error


def _lemma(pattern: str, own: Table, about: Property | None) -> str:
    if about and "lemma" not in own:
        return about.lemma
    name = _filled(about, own, "lemma", "name") if about else own.text("lemma")
    if not re.fullmatch(pattern, name):
        raise own.error("lemma", f"`lemma` must be a lemma's name, not {name!r}")
    return name


def _later_stage(table: Table, key: str, stage: int) -> int | None:
    if key not in table:
        return None
    later = table.positive(key)
    if later < stage:
        raise table.error(key, f"`{key}` is {later}, which is before the stage itself ({stage})")
    return later


def _property(table: Table, scale: Scale, variants: set[str]) -> Property:
    table.allow_only("kind", "variant", "role", "stage", "at")
    kind = table.choice("kind", scale.kinds)
    stage = table.positive("stage")
    if ("at" in table) != isinstance(scale.kinds[kind], Upgrade):
        upgrades = " and ".join(f"`{one.name}`" for one in scale.upgrades) or "of upgrades"
        raise table.error("at", f"the kinds {upgrades}, and no others, need `at`")
    variant, role = table.choice("variant", sorted(variants)), table.choice("role", scale.roles)
    return Property(scale, kind, variant, role, stage, _later_stage(table, "at", stage))
