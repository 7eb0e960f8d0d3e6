"""What a survey adds to a claims file, and what a person is told of it."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from kemproof.base import toml_writer
from kemproof.base.files import shown
from kemproof.base.text import count, some
from kemproof.base.toml_writer import Value
from kemproof.claims import writer
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Found
from kemproof.engine.survey import Survey

_NO_TURN = Outcome(Verdict.TIMEOUT, "the time was up before it had a verdict")
_UNCONFIRMED = "To accept this assumption, take the `# ` from the lines below."


@dataclass
class Draft:
    protocol: str
    ids: set[str]
    """Those that are taken."""
    text: str
    """That of the claims file so far."""
    accepts: bool
    """Whether new assumptions are accepted, or only listed."""
    blocks: list[str] = field(default_factory=list)
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    unconfirmed: bool = False
    notes: list[str] = field(default_factory=list)
    needs_a_person: bool = False

    def add(self, survey: Survey, model_table: str) -> None:
        """`model_table` is empty if the claims file has it already."""
        file = shown(survey.model.file)
        if survey.problem:
            self._object(f"{file} gets no claims:", survey.problem)
        elif not (survey.lemmas or survey.claimed):
            self.notes.append(f"{file} has no lemma to claim.")
        elif survey.lemmas or survey.assumptions:
            self.blocks += [model_table] if model_table and survey.lemmas else []
            self._add_assumptions(survey)
            self._add_claims(survey)

    def _object(self, heading: str, cause: str) -> None:
        self.needs_a_person = True
        self.notes.append(f"{heading}\n{textwrap.indent(cause, '  ')}")

    def _add_assumptions(self, survey: Survey) -> None:
        lines = []
        # Claims that name no model can get an assumption only through their prover.
        model = survey.model.name if all(one.model.name for one in survey.claimed) else ""
        for one in survey.assumptions:
            block = writer.assumption(one, model, survey.prover.name)
            listed = toml_writer.comment(f"{_UNCONFIRMED}\n{block}")
            if self.accepts or listed not in self.text:
                self.blocks.append(block if self.accepts else listed)
            lines.append(f"{one.name}: {one.text}")
        what = f"{shown(survey.model.file)} rests on {count(len(lines), 'new assumption')}"
        if lines and self.accepts:
            self.notes.append("\n  ".join([f"{what}, now accepted:", *lines]))
        elif lines:
            self.unconfirmed = True
            self._object(f"{what}, and fails until each is accepted:", "\n".join(lines))

    def _add_claims(self, survey: Survey) -> None:
        outcomes = {found: outcome or _NO_TURN for found, outcome in survey.lemmas.items()}
        # What is inconclusive may be so for a helper that takes as long.
        capped = any(one.verdict.passed_a_cap for one in outcomes.values())
        failures: dict[str, list[str]] = {}
        for found, outcome in outcomes.items():
            claim_id = self._new_id(survey, found)
            self.blocks.append(self._claim(claim_id, survey, found, outcome, capped))
            if not (outcome.verdict.decisive or outcome.verdict.is_open):
                failures.setdefault(outcome.detail, []).append(claim_id)
        for cause, claims in failures.items():
            self._object(f"{some(claims)} will fail until this is mended:", cause)

    def _new_id(self, survey: Survey, found: Found) -> str:
        model = [] if survey.model.name in ("", self.protocol) else [survey.model.name]
        start = "/".join([self.protocol, *model, ""])
        taken = {one.removeprefix(start) for one in self.ids if one.startswith(start)}
        claim_id = start + writer.new_name(found.label or found.lemma, taken)
        self.ids.add(claim_id)
        return claim_id

    def _claim(
        self, claim_id: str, survey: Survey, found: Found, outcome: Outcome, capped: bool
    ) -> str:
        verdict = outcome.verdict
        expected = verdict if verdict.decisive else Verdict.UNDECIDED
        slow = verdict.is_open and capped
        evidence: dict[str, Value] = {
            "model": survey.model.name,
            "lemma": "" if found.label else found.lemma,
            "statement": toml_writer.folded(found.statement or ""),
            "queries": list(outcome.queries) if expected is Verdict.ATTACK else [],
            "tier": "slow" if slow else "",
            "seconds": 0 if verdict.passed_a_cap else max(round(outcome.seconds, 1), 0.1),
        }
        self.verdicts[verdict if verdict.decisive or not verdict.is_open else expected] += 1
        subject = f"`{found.lemma}`" if found.label else f"The lemma `{found.lemma}`"
        block = writer.claim(
            claim_id,
            writer.sentence(subject, found.comment, expected),
            expected,
            survey.prover.name,
            {key: value for key, value in evidence.items() if value},
        )
        why = f"{verdict}: {outcome.detail}".partition("\n")[0]
        return block if verdict.decisive else f"{toml_writer.comment(why)}\n{block}"

    def tally(self) -> Iterator[str]:
        return (f"{self.verdicts[one]} {one}" for one in Verdict if self.verdicts[one])
