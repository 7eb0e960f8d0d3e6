"""Reads [mutation]: what is claimed of each mutant that the extractor generates."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from kemproof.base.errors import InputError
from kemproof.base.files import Place
from kemproof.base.text import did_you_mean, listed
from kemproof.base.toml_reader import Table
from kemproof.claims.language import Languages
from kemproof.claims.mutant_list import ID, TOGETHER, GeneratedMutant, read_mutant_list
from kemproof.claims.types import (
    Claim,
    ClaimsFile,
    Evidence,
    Insertion,
    Lemma,
    Limits,
    Listing,
    Model,
    Mutant,
    Mutation,
)
from kemproof.claims.verdict import Verdict

_PART = r"[A-Za-z0-9][A-Za-z0-9-]*"
_SEARCH_KEYS = ("prover", "defines", "scenario", "depth_first", "timeout")


def with_mutation(section: Table, stated: ClaimsFile, languages: Languages) -> ClaimsFile:
    """The claims, with those that the section calls for."""
    return _Reader(section, stated, languages).read()


class _Reader:
    def __init__(self, section: Table, stated: ClaimsFile, languages: Languages) -> None:
        section.allow_only(
            "list", "command", "search", "broken", "proofs", "harmless", "argued", "unsettled"
        )
        if not stated.specification:
            raise section.error(None, "[mutation] needs a [specification] to come from")
        self._section = section
        self._stated = stated
        self._languages = languages
        name = section.name("list", r"[^\0]+", "a path").replace("\\", "/")
        self._list = (section.file.parent / name).resolve()
        # The list may be absent or out of date until the extraction, and gives only sentences here.
        self._known: dict[str, GeneratedMutant] = {}
        with contextlib.suppress(InputError):
            self._known = read_mutant_list(self._list)
        self._claims = dict(stated.claims)

    def read(self) -> ClaimsFile:
        section = self._section
        if not (command := section.words("command", r"[^\0]+")):
            raise section.error("command", "`command` must be a list with at least one entry")
        for name in section.table("search"):
            section.table("search").table(name).allow_only(*_SEARCH_KEYS)
        for name in _ids(section.table("broken")):
            self._add(self._attack(name, section.table("broken").table(name)))
        proofs = {name: self._proofs(name) for name in section.table("proofs")}
        listings = [
            *(one for group in section.tables("harmless") for one in self._harmless(group, proofs)),
            *(
                _listing(section.table("unsettled"), name)
                for name in _ids(section.table("unsettled"))
            ),
        ]
        by_id: dict[str, Listing] = {}
        for one in listings:
            if (first := by_id.setdefault(one.mutant, one)) is not one:
                raise InputError(f"{one.place}: `{one.mutant}` already stands at {first.place}")
        argued = section.words("argued", r"\S+")
        mutation = Mutation(section.place(), self._list, command, by_id, argued)
        return replace(self._stated, claims=self._claims, mutation=mutation)

    def _add(self, claim: Claim) -> None:
        if first := self._claims.get(claim.id):
            raise InputError(f"{claim.place}: the id `{claim.id}` is already used at {first.place}")
        self._claims[claim.id] = claim

    def _sentence(self, mutant: str) -> str:
        return self._known[mutant].sentence if mutant in self._known else f"Take `{mutant}`."

    def _attack(self, mutant: str, entry: Table) -> Claim:
        """An attack on the very lemma that is proved of the protocol."""
        entry.allow_only("claim", "search", *_SEARCH_KEYS)
        searches = self._section.table("search")
        if "search" in entry:
            entry = entry.over(searches.table(entry.choice("search", list(searches))))
        protocol, prover = self._stated.protocol, entry.choice("prover", self._languages)
        broken = f"{protocol}/{entry.text('claim')}"
        if broken not in self._stated.claims:
            ids = [one.partition("/")[2] for one in self._stated.claims]
            hint = did_you_mean(entry.text("claim"), ids, list_all=False)
            raise entry.error("claim", f"there is no claim `{broken}`; {hint}")
        claim, language = self._stated.claims[broken], self._languages[prover]
        proof = next(iter(_of_the_protocol(claim, prover)), None)
        if not proof or claim.expected is not Verdict.PROVED:
            raise entry.error("claim", f"{prover} is not claimed to prove `{broken}`")
        entry.allow_only("claim", "search", "prover", "timeout", *language.own_keys)
        variants = self._stated.variant_defines.get(prover, {})
        flags = entry.words("defines") or variants.get(claim.variant or "", ())
        claim_id = f"{protocol}/mutant/{mutant}"
        attack = replace(
            in_mutant(proof, claim_id, mutant, flags),
            expected=Verdict.ATTACK,
            scenario=entry.words("scenario", language.scenario_pattern),
            depth_first=entry.flag("depth_first"),
            limits=replace(proof.limits, seconds=entry.positive("timeout", proof.limits.seconds)),
        )
        return replace(
            claim,
            id=claim_id,
            sentence=f"{self._sentence(mutant)} Then this is false: {claim.sentence}",
            source="",
            expected=Verdict.ATTACK,
            place=entry.place(),
            evidence=(attack,),
        )

    def _proofs(self, name: str) -> tuple[str, Evidence]:
        """The words for one thing that a harmless mutant keeps, and its evidence."""
        table = self._section.table("proofs").table(name)
        table.allow_only("words", "prover", "claims", "file", "hint", "timeout")
        if not re.fullmatch(_PART, name):
            raise table.error(None, f"{name!r} goes into ids, so use letters, digits and `-`")
        prover = table.choice("prover", self._languages)
        found: dict[str, Evidence] = {}
        for glob in table.words("claims", r"\S+"):
            matching = [
                one
                for claim in self._stated.claims.values()
                if fnmatchcase(claim.id, f"{self._stated.protocol}/{glob}")
                if claim.expected in (Verdict.PROVED, Verdict.REACHABLE)
                for one in _of_the_protocol(claim, prover)
            ]
            if not matching:
                raise table.error("claims", f"`{glob}` matches no proof or run of {prover}")
            found |= {one.claim: one for one in matching}
        evidence = list(found.values())
        if {one.expected for one in evidence} not in ({Verdict.PROVED}, {Verdict.REACHABLE}):
            raise table.error("claims", "`claims` must name proofs alone, or honest runs alone")
        joint = self._joint(name, table, evidence) if evidence[1:] else evidence[0]
        seconds = table.positive("timeout", joint.limits.seconds)
        return table.text("words"), replace(joint, limits=replace(joint.limits, seconds=seconds))

    def _joint(self, name: str, table: Table, evidence: list[Evidence]) -> Evidence:
        """One lemma that states them all, at the end of a copy of the model."""
        first, language = evidence[0], self._languages[evidence[0].prover]
        if not language.end_of_model:
            raise table.error("claims", f"{language.name} takes just one claim here")
        for one in evidence:
            if not one.statement or (one.model, one.scenario) != (first.model, first.scenario):
                cause = "needs a statement, and the model and scenario of the first"
                raise table.error("claims", f"to share a lemma, `{one.claim}` {cause}")
        name = f"still_{name.replace('-', '_')}"
        statements = list(dict.fromkeys(str(one.statement) for one in evidence))
        statement, before = language.conjunction(name, statements)
        hint = table.text("hint", None if language.needs_statement else "")
        lemma = Lemma(name, statement, first.expected, (), hint, ())
        model = replace(
            first.model,
            file=table.existing_file("file") if "file" in table else first.model.file,
            insertion=Insertion(language.end_of_model, before + language.lemma_file([lemma], ())),
        )
        limits = Limits.widest(evidence)
        return replace(first, model=model, lemma=lemma.name, statement=statement, limits=limits)

    def _harmless(self, group: Table, known: dict[str, tuple[str, Evidence]]) -> Iterator[Listing]:
        group.allow_only("proofs", "together", "reasons")
        names = group.words("proofs", r"\S+")
        for name in names:
            if name not in known:
                raise group.error("proofs", f"unknown proof `{name}`; {did_you_mean(name, known)}")
        if {known[name][1].expected for name in names} != {Verdict.PROVED, Verdict.REACHABLE}:
            raise group.error("proofs", "a harmless mutant needs both a proof and an honest run")
        proofs = _on_shared_models([known[name][1] for name in names])
        reasons = group.table("reasons")
        joint = group.name("together", _PART, "made of letters, digits and `-`", "")
        mutants = _ids(reasons)
        for mutant in mutants:
            listing = _listing(reasons, mutant)
            for name, proof in zip(names, proofs, strict=True):
                shared = joint and proof.expected is Verdict.PROVED
                claim_id = f"{self._stated.protocol}/harmless/{joint if shared else mutant}/{name}"
                listing = replace(listing, proofs=(*listing.proofs, claim_id))
                if not shared:
                    sentence = f"{self._sentence(mutant)} Even so, {known[name][0]}."
                    self._add_kept(claim_id, sentence, listing.place, proof, mutant)
                elif mutant == mutants[0]:
                    sentence = f"With all of {listed(mutants)} at once, {known[name][0]}."
                    place = group.place("together")
                    self._add_kept(claim_id, sentence, place, proof, TOGETHER.join(mutants))
            yield listing

    def _add_kept(self, id: str, sentence: str, place: Place, proof: Evidence, mutant: str) -> None:
        evidence = (in_mutant(proof, id, mutant),)
        self._add(Claim(id, sentence, "", proof.expected, None, place, evidence))


def _on_shared_models(proofs: list[Evidence]) -> list[Evidence]:
    """The lemmas that one model gains go into one copy of it, which a prover then loads once."""
    added: dict[Model, Insertion] = {}
    for one in proofs:
        if own := one.model.insertion:
            plain = replace(one.model, insertion=None)
            before = added[plain].text if plain in added else ""
            added[plain] = replace(own, text=before + own.text)
    plain_models = (replace(one.model, insertion=None) for one in proofs)
    return [
        replace(one, model=replace(model, insertion=added.get(model)))
        for one, model in zip(proofs, plain_models, strict=True)
    ]


def _ids(table: Table) -> list[str]:
    for name in table:
        if not re.fullmatch(ID, name):
            raise table.error(name, f"expected a mutant's id such as `check/C6/tag`, not {name!r}")
    return list(table)


def _listing(reasons: Table, mutant: str) -> Listing:
    return Listing(mutant, reasons.place(mutant), reasons.text(mutant))


def _of_the_protocol(claim: Claim, prover: str) -> list[Evidence]:
    return [one for one in claim.evidence if one.prover == prover and not one.model.mutant]


def in_mutant(one: Evidence, claim_id: str, mutant: str, flags: tuple[str, ...] = ()) -> Evidence:
    defines = (*one.model.defines, *flags)
    model = replace(one.model, defines=defines, mutant=Mutant(mutant, (), mutant))
    return replace(one, claim=claim_id, model=model, slow=True)
