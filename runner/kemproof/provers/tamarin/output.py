"""Parses what Tamarin prints. Its exit status says nothing of its verdicts."""

import re
from dataclasses import dataclass, field
from typing import Any

from kemproof.base.digest import digest_of
from kemproof.claims.types import Assumption
from kemproof.claims.verdict import Verdict
from kemproof.engine.prover import OutputError
from kemproof.provers.tamarin.source import without_comments
from kemproof.provers.tamarin.wellformedness import has_warnings

_SUMMARY = re.compile(
    r"^={78}\nsummary of summaries:\n((?:(?!={78}).*\n)*)={78}\n*\Z", re.MULTILINE
)
_RESULT = re.compile(r"^  (\w+) \((all-traces|exists-trace)\): (.*) \((\d+) steps\)$", re.MULTILINE)
_VERDICTS = {
    ("all-traces", "verified"): Verdict.PROVED,
    ("all-traces", "falsified - found trace"): Verdict.ATTACK,
    ("exists-trace", "verified"): Verdict.REACHABLE,
    ("exists-trace", "falsified - no trace found"): Verdict.UNREACHABLE,
}
_LEMMA = re.compile(
    r'^lemma (\w+)\s*(?:\[([^:]*)\])?:\s*(all-traces|exists-trace)\s*"([^"]*)"', re.MULTILINE
)
_RULE = re.compile(r"^rule \(modulo \w+\) (\w+).*\n(?:[ \t].*\n)*", re.MULTILINE)
_RESTRICTION = re.compile(r'^restriction (\w+):\s*"[^"]*"', re.MULTILINE)
_SIGNATURE = re.compile(
    r"^(?:builtins|functions|equations|macros)\b.*\n(?:[ \t].*\n)*", re.MULTILINE
)
_MOST_LINES = 20
_CHATTER = re.compile(r"\[|maude tool:| checking |>>>>|-?\d+(:|$)|CallStack|  error, called at")


@dataclass(frozen=True)
class LemmaResult:
    verdict: Verdict
    words: str
    steps: int

    @classmethod
    def of(cls, traces: str, words: str, steps: str) -> "LemmaResult":
        return cls(_VERDICTS.get((traces, words), Verdict.INCONCLUSIVE), words, int(steps))


def parse_summary(stdout: str) -> dict[str, LemmaResult]:
    """The verdicts, from the summary that ends a whole run and from nowhere else."""
    return {
        name: LemmaResult.of(traces, words, steps)
        for name, traces, words, steps in _RESULT.findall(summary_of(stdout))
    }


def summary_of(stdout: str) -> str:
    """Raises OutputError unless the output is whole, with the warnings that it counts."""
    summary = _SUMMARY.search(stdout)
    if summary is None:
        raise OutputError(f"Tamarin's output is {'cut off' if stdout.strip() else 'empty'}")
    if "WARNING" in summary[1] and not has_warnings(stdout):
        raise OutputError("the theory is not well formed, and Tamarin does not say how")
    return summary[1]


def printed_lemmas(stdout: str) -> list[tuple[str, "Lemma"]]:
    """The lemmas of the theory that Tamarin printed, in order."""
    return [
        (
            name,
            Lemma(
                digest_of(traces, formula.split()),
                traces == "all-traces",
                [attribute.strip() for attribute in attributes.split(",")],
            ),
        )
        for name, attributes, traces, formula in _LEMMA.findall(without_comments(stdout))
    ]


def complaint(stderr: str) -> str:
    """Why Tamarin gave up, in its own words."""
    lines = [line for line in stderr.splitlines() if line.strip() and not _CHATTER.match(line)]
    return "\n".join(lines[-_MOST_LINES:])


@dataclass(frozen=True)
class Lemma:
    formula: str
    """A hash of the quantifier and the formula, with its predicates written out."""
    all_traces: bool
    attributes: list[str]


@dataclass(frozen=True)
class Doubts:
    """What is wrong with a theory that loads."""

    assumptions: dict[Assumption, str] = field(default_factory=dict)
    """What a claims file may accept, each with the words for it."""
    empty: dict[str, str] = field(default_factory=dict)
    """The lemmas that say nothing, and why."""

    def as_json(self) -> object:
        return [list(self.assumptions.items()), self.empty]

    @classmethod
    def from_json(cls, value: Any) -> "Doubts":
        assumptions, empty = value
        return cls({Assumption(*one): words for one, words in assumptions}, dict(empty))


@dataclass(frozen=True)
class Theory:
    """A theory as Tamarin understood it. Each part is held as a hash of its text."""

    signature: str
    rules: dict[str, str]
    restrictions: dict[str, str]
    lemmas: dict[str, Lemma]
    doubts: Doubts = field(default_factory=Doubts)

    @classmethod
    def parse(cls, stdout: str) -> "Theory":
        text = without_comments(stdout)
        lemmas = dict(printed_lemmas(stdout))
        if list(lemmas) != list(parse_summary(stdout)):
            raise OutputError("Tamarin's summary does not list the lemmas of the theory it printed")
        return cls(
            digest_of("".join(_SIGNATURE.findall(text)).split()),
            {found[1]: digest_of(found[0].split()) for found in _RULE.finditer(text)},
            {found[1]: digest_of(found[0].split()) for found in _RESTRICTION.finditer(text)},
            lemmas,
        )

    def helpers(self, name: str) -> list[str]:
        """Every lemma that Tamarin may assume, proved or not, in the proof of this one."""
        found: dict[str, None] = {}
        pending = [name]
        while pending:
            new = [helper for helper in self._assumed_by(pending.pop()) if helper not in found]
            found |= dict.fromkeys(new)
            pending += new
        return [helper for helper in found if helper != name]

    def _assumed_by(self, name: str) -> list[str]:
        own = self.lemmas[name].attributes
        earlier = list(self.lemmas)[: list(self.lemmas).index(name)]
        sources = [other for other, lemma in self.lemmas.items() if "sources" in lemma.attributes]
        reused = [
            other
            for other in earlier
            if "reuse" in self.lemmas[other].attributes
            and self.lemmas[other].all_traces
            and not {f"hide_lemma={other}", "hide_lemma=ALL"} & set(own)
        ]
        if "sources" in own:
            return [other for other in reused if other in sources]
        return sources + reused

    def departure_from(self, whole: "Theory", lemma: str) -> str | None:
        """Why a trace that this theory has for the lemma need not be one of the whole theory."""
        change = self._change_from(whole, lemma)
        return change and f"a scenario may only take traces away, and this one {change}"

    def _change_from(self, whole: "Theory", lemma: str) -> str | None:
        if self.signature != whole.signature:
            return "changes the functions, equations or macros"
        if added := self.rules.items() - whole.rules.items():
            return f"adds or changes the rule {min(added)[0]}"
        if dropped := whole.restrictions.items() - self.restrictions.items():
            return f"drops or changes the restriction {min(dropped)[0]}"
        if lemma not in whole.lemmas:
            return "adds the lemma"
        if self.lemmas[lemma].formula != whole.lemmas[lemma].formula:
            return "changes the lemma"
        return None
