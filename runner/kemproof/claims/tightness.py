"""Works out, from a table, the claims that show that it is tight."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from kemproof.base.text import did_you_mean
from kemproof.base.toml_reader import Table
from kemproof.claims.cells import Cell, Property
from kemproof.claims.language import Language
from kemproof.claims.mutants import read_mutant
from kemproof.claims.types import Bound, Claim, ClaimsFile, Model, Mutant
from kemproof.claims.verdict import Verdict


class Tightness:
    """The `claims` that a [tightness] section calls for, and the `bounds` of each cell."""

    def __init__(
        self,
        section: Table,
        prover: Language,
        stated: ClaimsFile,
        mutants: dict[str, Mutant],
        statement: Callable[[str, Property, Table], str],
    ) -> None:
        section.allow_only("excuses", "harmless", "search")
        self._section = section
        self._prover = prover
        self._stated = stated
        self._statement = statement
        self._proofs = {
            claim.about: (claim, one)
            for claim in reversed(stated.claims.values())
            for one in claim.evidence
            if claim.about and claim.expected is Verdict.PROVED
            if one.prover == self._prover.name and not one.model.mutant
        }
        """For each property that the prover is to prove, the first claim that says so."""
        self._table = [about for cell in stated.cells for about in cell.properties().values()]
        if not self._table or not all(about in self._proofs for about in self._table):
            raise section.error(
                None, f"[tightness] needs a [table] that {prover.name.title()} proves"
            )

        self._stronger: list[Claim] = []
        self.bounds = {cell: self._bounds(cell) for cell in stated.cells}
        attacks = list(self._with_searches([*self._stronger, *self._without_excuses()]))
        self.claims = [*_with_their_lemmas(prover, attacks), *self._harmless(mutants)]

    def _bounds(self, cell: Cell) -> list[Bound]:
        held = {about.aspect: about for about in cell.properties().values()}
        last = max(one.stage for one in self._stated.cells if one.variant == cell.variant)
        where = (cell.variant, cell.role, cell.stage)
        # "Never" is one step weaker than "at the last stage".
        never = [Property(cell.scale, one.name, *where, last + 1) for one in cell.scale.upgrades]
        level = next(iter(held.values()))
        return [self._bound(held.get(one.aspect, one), level) for one in (level, *never)]

    def _bound(self, held: Property, level: Property) -> Bound:
        findings: tuple[str, ...] = ()
        about = held.stronger()
        while about in self._proofs:
            findings += (self._proofs[about][0].id,)
            about = about.stronger()
        if about is None:
            return Bound(held.aspect, None, held.scale.why_none_is_stronger(held.kind), findings)
        claim = self._derived(
            level,
            f"tight/{about.path}",
            f"The {about.variant} {about.role}'s stage {about.stage} is not {about.name}.",
            Verdict.ATTACK,
            self._section,
        )
        statement = self._statement(self._prover.name, about, self._section)
        claim = _with(claim, lemma=about.lemma, statement=statement)
        self._stronger.append(replace(claim, about=about))
        return Bound(held.aspect, claim.id, findings=findings)

    def _without_excuses(self) -> Iterable[Claim]:
        excuses = self._section.table("excuses")
        for name in excuses:
            excuse = excuses.table(name)
            excuse.allow_only("words", "lemmas", "edits")
            _check_name(excuses, name)
            mutant, words = read_mutant(f"without-{name}", excuse), excuse.text("words")
            lemmas = [evidence.lemma for _, evidence in self._proofs.values()]
            chosen: list[str] = []
            for pattern in _patterns(excuse, "lemmas"):
                if not _matching(pattern, lemmas):
                    raise excuse.error("lemmas", f"`{pattern}` matches no lemma of a property")
                chosen += _matching(pattern, lemmas)
            for about, (claim, evidence) in reversed(self._proofs.items()):
                if evidence.lemma in chosen:
                    yield self._derived(
                        about,
                        f"excuse/{claim.id.partition('/')[2]}/{name}",
                        f"That the {about.variant} {about.role}'s stage {about.stage} is"
                        f" {about.name} is false without the excuse that {words}.",
                        Verdict.ATTACK,
                        excuse,
                        mutant,
                    )

    def _harmless(self, mutants: dict[str, Mutant]) -> Iterable[Claim]:
        harmless = self._section.table("harmless")
        for name in harmless:
            if name not in mutants:
                raise harmless.error(
                    name, f"unknown mutant `{name}`; {did_you_mean(name, mutants)}"
                )
            _check_name(harmless, name)
            for about in self._table:
                yield self._derived(
                    about,
                    f"harmless/{name}/{about.path}",
                    f"Though {harmless.text(name)}, the {about.variant} {about.role}'s stage"
                    f" {about.stage} is still {about.name}.",
                    Verdict.PROVED,
                    harmless,
                    mutants[name],
                )

    def _derived(
        self,
        about: Property,
        path: str,
        sentence: str,
        expected: Verdict,
        origin: Table,
        mutant: Mutant | None = None,
    ) -> Claim:
        """A claim in the slow tier on the lemma, model and caps of the proof of `about`."""
        claim_id = f"{self._stated.protocol}/{path}"
        proof = self._proofs[about][1]
        model = replace(proof.model, mutant=mutant)
        evidence = replace(proof, claim=claim_id, model=model, expected=expected, slow=True)
        return Claim(
            claim_id, sentence, "", expected, about.variant, origin.place(), (evidence,), about
        )

    def _with_searches(self, attacks: list[Claim]) -> Iterable[Claim]:
        """Each attack is looked for in its variant alone, and as its first [[search]] says."""
        searches: dict[str, Table] = {}
        for table in self._section.tables("search"):
            table.allow_only("claims", "scenario", "depth_first", "together")
            for pattern in _patterns(table, "claims"):
                ids = _matching(pattern, [claim.id for claim in attacks])
                searches = dict.fromkeys(ids, table) | searches
        variants = self._stated.variant_defines.get(self._prover.name, {})
        groups: dict[object, list[Claim]] = {}
        for claim in attacks:
            assert claim.about
            evidence, search = claim.evidence[0], searches.get(claim.id)
            scenario = variants.get(claim.about.variant, ())
            if search:
                scenario += search.words("scenario")
            depth_first = search is not None and search.flag("depth_first")
            row = (search, evidence.model, claim.about.variant, claim.about.role)
            group = groups.setdefault(row if search and search.flag("together") else claim.id, [])
            group.append(_with(claim, scenario=scenario, depth_first=depth_first))
        for group in groups.values():
            yield from _on_one_lemma(self._prover, group)


def _with(claim: Claim, **changes: Any) -> Claim:
    return replace(claim, evidence=(replace(claim.evidence[0], **changes),))


def _on_one_lemma(prover: Language, claims: list[Claim]) -> Iterable[Claim]:
    """A trace that breaks the disjunction of the claims' statements breaks each of them."""
    first = claims[0].evidence[0]
    lemma = f"tight_{first.lemma}" + (f"_or_{len(claims) - 1}_more" if claims[1:] else "")
    statements = [str(claim.evidence[0].statement) for claim in claims]
    either = f" {prover.notation.either} "
    statement = either.join(f"({one})" for one in statements) if claims[1:] else statements[0]
    return (_with(claim, lemma=lemma, statement=statement) for claim in claims)


def _with_their_lemmas(prover: Language, claims: list[Claim]) -> Iterable[Claim]:
    """The claims, on models that gain their lemmas."""
    lemmas: dict[Model, dict[str, str]] = {}
    for one in (claim.evidence[0] for claim in claims):
        lemmas.setdefault(one.model, {})[one.lemma] = str(one.statement)
    models = {
        model: replace(model, insertion=prover.insertion(statements))
        for model, statements in lemmas.items()
    }
    return (_with(claim, model=models[claim.evidence[0].model]) for claim in claims)


def _patterns(table: Table, key: str) -> tuple[str, ...]:
    if patterns := table.words(key, r"\S+"):
        return patterns
    raise table.error(key, f"`{key}` must list at least one pattern")


def _matching(pattern: str, names: list[str]) -> list[str]:
    return [name for name in names if fnmatchcase(name, pattern)]


def _check_name(table: Table, name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name):
        raise table.error(name, f"{name!r} goes into ids, so use letters, digits, `.`, `_` and `-`")
