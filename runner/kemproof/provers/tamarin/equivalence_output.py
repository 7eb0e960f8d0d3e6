"""Parses what Tamarin prints for a theory with two sides, which it reads with `--diff`."""

import re
from dataclasses import dataclass, field

from kemproof.engine.prover import OutputError
from kemproof.provers.tamarin.output import Doubts, LemmaResult, printed_lemmas, summary_of

DEFAULT_EQUIVALENCE = "Observational_equivalence"
"""The diffLemma that Tamarin adds to every such theory."""
SIDES = {"LHS": "left", "RHS": "right"}

_SIDE_RESULT = re.compile(
    r"^  (LHS|RHS) : +(\w+) \((all-traces|exists-trace)\): (.*) \((\d+) steps\)$", re.MULTILINE
)
_DIFF_RESULT = re.compile(r"^  DiffLemma: +(\w+) : (.*) \((\d+) steps\)$", re.MULTILINE)


@dataclass(frozen=True)
class DiffResult:
    name: str
    side: str | None
    """`left` or `right`, or None for an equivalence."""
    result: LemmaResult


def parse_diff_summary(stdout: str) -> list[DiffResult]:
    """The verdicts on the lemmas of each side, in order, and then on the equivalences."""
    summary = summary_of(stdout)
    of_sides = [
        DiffResult(name, SIDES[side], LemmaResult.of(traces, words, steps))
        for side, name, traces, words, steps in _SIDE_RESULT.findall(summary)
    ]
    return of_sides + [
        DiffResult(name, None, LemmaResult.of("all-traces", words, steps))
        for name, words, steps in _DIFF_RESULT.findall(summary)
    ]


@dataclass(frozen=True)
class SideLemma:
    """An ordinary lemma, on one side. With neither `left` nor `right` it stands on each."""

    name: str
    side: str
    formula: str
    attributes: list[str]


@dataclass(frozen=True)
class DiffTheory:
    lemmas: list[SideLemma]
    equivalences: list[str]
    doubts: Doubts = field(default_factory=Doubts)

    @classmethod
    def parse(cls, stdout: str) -> "DiffTheory":
        results, printed = parse_diff_summary(stdout), printed_lemmas(stdout)
        listed = [(one.name, one.side) for one in results if one.side]
        equivalences = [one.name for one in results if not one.side]
        if not equivalences or [name for name, _ in listed] != [name for name, _ in printed]:
            raise OutputError("Tamarin's summary does not list the lemmas of the theory it printed")
        lemmas = [
            SideLemma(name, side, lemma.formula, lemma.attributes)
            for (name, side), (_, lemma) in zip(listed, printed, strict=True)
        ]
        if both := {lemma.name for lemma in lemmas} & set(equivalences):
            raise OutputError(f"`{min(both)}` names both a lemma and a diffLemma")
        theory = cls(lemmas, equivalences)
        theory._refuse_one_sided_sources()
        return theory

    def _refuse_one_sided_sources(self) -> None:
        stated = {(lemma.side, lemma.formula) for lemma in self._with("sources")}
        for lemma in self._with("sources"):
            if any((side, lemma.formula) not in stated for side in SIDES.values()):
                raise OutputError(
                    f"Tamarin assumes the [sources] lemma `{lemma.name}` on both sides, and would"
                    f" prove it only on the {lemma.side}; state it for both"
                )

    def _with(self, attribute: str) -> list[SideLemma]:
        return [lemma for lemma in self.lemmas if attribute in lemma.attributes]

    @property
    def names(self) -> list[str]:
        return [*dict.fromkeys(lemma.name for lemma in self.lemmas), *self.equivalences]

    def helpers(self, name: str) -> list[str]:
        """Every lemma that Tamarin may assume, proved or not, in the proof of this one."""
        found = [name]
        for needed in found:
            found += dict.fromkeys(
                lemma.name for lemma in self._assumed_by(needed) if lemma.name not in found
            )
        return found[1:]

    def _assumed_by(self, name: str) -> list[SideLemma]:
        """With --diff, Tamarin ignores `hide_lemma`, and `diff_reuse` counts wherever it stands."""
        if name in self.equivalences:
            return self._with("sources") + self._with("diff_reuse")
        assumed = []
        for position, own in enumerate(self.lemmas):
            if own.name == name:
                earlier = [one for one in self.lemmas[:position] if one.side == own.side]
                reused = [one for one in earlier if "reuse" in one.attributes]
                if "sources" in own.attributes:
                    assumed += [one for one in reused if "sources" in one.attributes]
                else:
                    assumed += self._with("sources") + reused
        return assumed
