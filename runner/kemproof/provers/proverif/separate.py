"""Gives each query of an attacked lemma a verdict of its own.

One false query is enough to refute the lemma, and would hide whatever becomes of the others.
"""

from dataclasses import dataclass, replace

from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.provers.proverif.lemma import Lemma


@dataclass(frozen=True)
class Separated:
    """Evidence for each query of one lemma."""

    whole: Evidence
    parts: dict[Evidence, Lemma]

    @classmethod
    def of(cls, evidence: Evidence, lemma: Lemma) -> "Separated | None":
        """A mutant is broken on purpose, so any one attack on it will do."""
        if evidence.expected not in (Verdict.ATTACK, Verdict.UNDECIDED) or lemma.verdicts == 1:
            return None
        if evidence.model.mutant and not evidence.queries:
            return None
        claimed = evidence.queries or (Verdict.ATTACK, *[Verdict.PROVED] * (lemma.verdicts - 1))
        if evidence.undecided:
            claimed = (Verdict.UNDECIDED,) * lemma.verdicts
        parts = {}
        for expected, query in zip(claimed, lemma.separated(), strict=True):
            scenario = evidence.scenario if expected is Verdict.ATTACK else ()
            part = replace(evidence, lemma=query.name, expected=expected, scenario=scenario)
            parts[replace(part, statement=None, queries=())] = query
        return cls(evidence, parts)

    def outcome(self, outcomes: dict[Evidence, Outcome]) -> Outcome:
        found = {part: outcomes[part] for part in self.parts}
        if self.whole.undecided:
            found = _in_like_words(found)
        dates = [one.cached_on for one in found.values()]
        return replace(
            self._main_outcome(found),
            seconds=sum(one.seconds for one in found.values()),
            cached_on=min(filter(None, dates)) if all(dates) else None,
            queries=tuple(one.verdict for one in found.values()),
        )

    def _main_outcome(self, found: dict[Evidence, Outcome]) -> Outcome:
        """The outcome of the query that says most: a new attack, or else the first surprise."""
        if self.whole.undecided:
            return min(found.values(), key=_how_little_it_says)
        wrong = [one for part, one in found.items() if one.verdict is not part.expected]
        first = min(wrong or found.values(), key=lambda one: one.verdict is not Verdict.ATTACK)
        if not wrong or first.verdict is Verdict.ERROR:
            return first
        verdict = first.verdict
        if verdict is Verdict.ATTACK:
            verdict = Verdict.OTHER_ATTACK
        elif verdict is Verdict.PROVED and any(one.verdict != verdict for one in found.values()):
            verdict = Verdict.MISSTATED
        return replace(first, verdict=verdict, detail=self._listing(found))

    def _listing(self, found: dict[Evidence, Outcome]) -> str:
        lines = []
        for number, (part, outcome) in enumerate(found.items(), 1):
            lines.append(f"query {number}: {outcome.verdict}")
            if outcome.verdict is not part.expected:
                query = self.parts[part].queries_text
                lines[-1] += f", where `{part.expected}` is claimed: {query}"
                lines += filter(None, [outcome.detail])
        claimed = ", ".join(f'"{part.expected}"' for part in found)
        origin = "" if self.whole.queries else ", which is the default"
        return "\n".join([*lines, f"the evidence has `queries = [{claimed}]`{origin}"])


def _in_like_words(found: dict[Evidence, Outcome]) -> dict[Evidence, Outcome]:
    """A lemma is `reachable` only if each of its queries is."""
    if all(one.verdict is Verdict.REACHABLE for one in found.values()):
        return found
    like = {Verdict.REACHABLE: Verdict.ATTACK, Verdict.UNREACHABLE: Verdict.PROVED}
    return {
        part: replace(one, verdict=like.get(one.verdict, one.verdict))
        for part, one in found.items()
    }


def _how_little_it_says(outcome: Outcome) -> tuple[bool, ...]:
    verdict = outcome.verdict
    return verdict is not Verdict.ERROR, verdict.decisive, verdict is not Verdict.ATTACK
