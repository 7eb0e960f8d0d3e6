"""What is claimed of each generated mutant, and whether anything is."""

from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatchcase

from kemproof.base.files import shown
from kemproof.claims.mutant_list import TOGETHER, GeneratedMutant, read_mutant_list
from kemproof.claims.types import Claim, ClaimsFile, Evidence, Mutation
from kemproof.claims.verdict import Verdict


class Fate(StrEnum):
    BROKEN = "broken"
    HARMLESS = "harmless"
    ARGUED = "argued"
    """Harmless by the extractor's argument alone."""
    UNSETTLED = "unsettled"
    UNEXAMINED = "unexamined"


@dataclass(frozen=True)
class Examined:
    mutant: GeneratedMutant
    fate: Fate
    reason: str = ""
    breaks: tuple[str, ...] = ()
    """The claims of the protocol that are false of the mutant."""
    evidence: tuple[Evidence, ...] = ()
    """All that the provers are asked of it."""


@dataclass(frozen=True)
class Coverage:
    protocol: str
    mutants: tuple[Examined, ...]
    faults: tuple[str, ...]
    """Each way in which the claims and the list of mutants do not fit, and what to do."""

    def having(self, *fates: Fate) -> list[Examined]:
        return [one for one in self.mutants if one.fate in fates]


def coverage_of(claims: ClaimsFile) -> Coverage | None:
    """By the list as it now is, which an extraction may have changed since the claims were read."""
    if not (mutation := claims.mutation):
        return None
    generated = read_mutant_list(mutation.list)
    named: dict[str, list[Evidence]] = {}
    for evidence in claims.evidence:
        if evidence.model.mutant and evidence.model.mutant.generated:
            for name in evidence.model.mutant.generated.split(TOGETHER):
                named.setdefault(name, []).append(evidence)
    proved = _ProvedClaims(claims)
    mutants = tuple(
        _examined(one, mutation, named.get(one.id, []), proved) for one in generated.values()
    )
    places = {name: claims.claims[found[0].claim].place for name, found in named.items()}
    places |= {name: listing.place for name, listing in mutation.listed.items()}
    faults = [
        f"{place}: `{name}` is no longer generated; remove this, or name another of"
        " `kemproof mutants`"
        for name, place in places.items()
        if name not in generated
    ]
    for one in mutants:
        name = one.mutant.id
        if one.breaks and name in mutation.listed:
            faults.append(f"{places[name]}: `{name}` breaks {one.breaks[0]}; remove this line")
        if one.fate is Fate.UNEXAMINED:
            faults.append(
                f"nothing is claimed of `{name}`: {one.mutant.sentence} In"
                f" {shown(mutation.place.file)}, name the claim that it breaks under"
                " [mutation.broken], or give its reason under [[mutation.harmless]]. To look for"
                f" that claim: kemproof mutants --attack {claims.protocol}/{name}"
            )
    return Coverage(claims.protocol, mutants, tuple(faults))


class _ProvedClaims:
    """Finds the claim whose lemma, property or statement an attack on a mutant refutes."""

    def __init__(self, claims: ClaimsFile) -> None:
        self._claims = claims.claims
        self._by_key: dict[object, Claim] = {}
        for one in reversed(claims.evidence):
            if one.expected is Verdict.PROVED and not one.model.mutant:
                self._by_key |= dict.fromkeys(self._keys(one), claims.claims[one.claim])

    def _keys(self, one: Evidence) -> list[object]:
        about = self._claims[one.claim].about
        stated = one.statement and (one.prover, one.model.imports, one.statement)
        return [(one.prover, one.model.file, one.lemma), *filter(None, [about, stated])]

    def refuted_by(self, one: Evidence) -> list[str]:
        # Further edits make another mutant of it.
        if one.expected is not Verdict.ATTACK or (one.model.mutant and one.model.mutant.edits):
            return []
        return [self._by_key[key].id for key in self._keys(one) if key in self._by_key][:1]


def _examined(
    mutant: GeneratedMutant, mutation: Mutation, evidence: list[Evidence], proved: _ProvedClaims
) -> Examined:
    if breaks := tuple(dict.fromkeys(id for one in evidence for id in proved.refuted_by(one))):
        return Examined(mutant, Fate.BROKEN, "", breaks, tuple(evidence))
    if listing := mutation.listed.get(mutant.id):
        fate = Fate.HARMLESS if listing.proofs else Fate.UNSETTLED
        return Examined(mutant, fate, listing.reason, (), tuple(evidence))
    if mutant.argument and any(fnmatchcase(mutant.id, glob) for glob in mutation.argued):
        return Examined(mutant, Fate.ARGUED, mutant.argument, (), tuple(evidence))
    return Examined(mutant, Fate.UNEXAMINED, "", (), tuple(evidence))
