"""Has EasyCrypt confirm that each lemma proves the claimed statement, on allowed axioms alone."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass

from kemproof.base.files import shown
from kemproof.claims.types import Evidence, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import OutputError, misstated
from kemproof.provers.easycrypt import source
from kemproof.provers.easycrypt.build import Build
from kemproof.provers.easycrypt.project import theory_of
from kemproof.provers.text import one_line

_PROMPT = re.compile(r"^\[(\d+)\|check\]>$", re.MULTILINE)
_HEADING = re.compile(r"^=+ (\S+) =+$", re.MULTILINE)
_AXIOM = re.compile(r"axiom (?:nosmt )?(?:\[[^\]]*\] )?([\w']+) ?(\[[^\]]*\])?: (.*)\.")
_PRELUDE = "Logic"
"""A theory that is always loaded, and has axioms."""


@dataclass(frozen=True)
class Answer:
    accepted: bool
    text: str


def statement_of(evidence: Evidence) -> str:
    """An attack on a statement is a proof of its negation."""
    statement = one_line(evidence.statement or "")
    return f"! ({statement})" if evidence.expected is Verdict.ATTACK else statement


async def judge(build: Build, model: Model, wanted: list[Evidence]) -> list[Outcome]:
    """An outcome for each piece of evidence, in order."""
    theory = theory_of(model.file)
    # Requiring a file also shows that it does not end inside a proof, a section or a theory.
    # Its names stay out of reach, so that it cannot redefine what the statements say.
    commands = {
        "require": f"require {' '.join(build.theories)}",
        "axioms": "print axiom",
        "imports": f"require import {' '.join(model.imports or ['AllCore', theory])}",
    }
    for n, evidence in enumerate(wanted):
        if _is_one_formula(evidence):
            lemma, statement = f"Top.{theory}.{evidence.lemma}", statement_of(evidence)
            commands[f"lemma{n}"] = f"print lemma {lemma}"
            commands[f"read{n}"] = f"lemma kemproof_read{n} : ({statement}) \\/ true by right"
            commands[f"proof{n}"] = f"lemma kemproof_proof{n} : {statement} by exact {lemma}"
            if evidence.condition:
                condition = one_line(evidence.condition)
                commands[f"cover{n}"] = f"lemma kemproof_cover{n} : {condition} by cbv delta"
    answers = await _ask(build, commands)
    for step in ("require", "axioms", "imports"):
        if not answers[step].accepted:
            raise OutputError(build.complaint(answers[step].text))
    axioms = axioms_in(answers["axioms"].text, build.theories)
    _hold_to_allow_list(axioms, dict(model.axioms))
    return [
        Outcome(Verdict.MISSING, f"`{evidence.lemma}` is an axiom, not a lemma")
        if f"{theory}.{evidence.lemma}" in dict(axioms)
        else _outcome(evidence, n, answers)
        for n, evidence in enumerate(wanted)
    ]


async def refuse_the_librarys_names(build: Build) -> None:
    """The library would load such a file in place of its own, and its lemmas go unchecked."""
    commands = {theory: f"require {theory}" for theory in build.theories}
    for theory, answer in (await _ask(build, commands, library_only=True)).items():
        if f"cannot locate theory `{theory}'" not in answer.text:
            file = shown(build.theories[theory])
            raise OutputError(f"{file}: EasyCrypt's library has a theory {theory}; rename the file")


def _is_one_formula(evidence: Evidence) -> bool:
    texts = [f"{text} ." for text in (evidence.statement, evidence.condition) if text]
    return all(
        [one.end for one in source.sentences(text)] == [len(text)]
        and not any(source.refusals(text))
        for text in texts
    )


def _outcome(evidence: Evidence, n: int, answers: dict[str, Answer]) -> Outcome:
    if f"proof{n}" not in answers:
        return Outcome(
            Verdict.ERROR, "the claimed statement must be one formula, with no full stop"
        )
    lemma, read, proof = (answers[f"{step}{n}"] for step in ("lemma", "read", "proof"))
    said = re.search(r"^lemma [^:]*:(.*)\.", lemma.text, re.MULTILINE | re.DOTALL)
    if said is None:
        return Outcome(Verdict.MISSING, f"there is no lemma `{evidence.lemma}`")
    if not read.accepted:
        return Outcome(Verdict.ERROR, f"EasyCrypt cannot read the claimed statement\n{read.text}")
    if not proof.accepted:
        return misstated(statement_of(evidence), f"the lemma says {one_line(said[1])}")
    if evidence.condition and not answers[f"cover{n}"].accepted:
        why = f"that does not hold by computation: {answers[f'cover{n}'].text}"
        return misstated(evidence.condition, why)
    return Outcome(evidence.expected)


def axioms_in(listing: str, own: Collection[str]) -> list[tuple[str, str]]:
    """The name and statement of each axiom that `print axiom` shows within one of these theories.

    That includes what `op` declares along with an operator, and what a clone leaves unrealised.
    """
    _, *pieces = _HEADING.split(listing)
    if _PRELUDE not in pieces[::2]:
        raise OutputError("EasyCrypt's list of axioms is empty or cut off")
    found = []
    for theory, text in zip(pieces[::2], pieces[1::2], strict=True):
        if theory.removeprefix("Top.").partition(".")[0] in own:
            for entry in re.split(r"\n(?=\S)", text.strip()):
                axiom = _AXIOM.fullmatch(one_line(entry))
                if axiom is None:
                    raise OutputError(f"cannot read this axiom of {theory}: {entry}")
                statement = " ".join(filter(None, axiom.group(2, 3)))
                found.append((f"{theory.removeprefix('Top.')}.{axiom[1]}", statement))
    return found


def _hold_to_allow_list(axioms: list[tuple[str, str]], allowed: dict[str, str]) -> None:
    refused = [
        f"  \"{name}\" = '''{statement}'''"
        for name, statement in axioms
        if "".join(statement.split()) != "".join(allowed.get(name, "").split())
    ]
    if refused:
        heading = "the proofs assume these, and `axioms` in the claims file does not allow them:"
        raise OutputError("\n".join([heading, *refused]))


async def _ask(
    build: Build, commands: dict[str, str], *, library_only: bool = False
) -> dict[str, Answer]:
    """What the top level says to each command. Unlike the compiler, it goes on after an error."""
    script = build.folder / "kemproof-gate.txt"
    script.write_text("".join(f"{command} .\n" for command in commands.values()), encoding="utf-8")
    finished = await build.run(["cli", "-emacs"], "gate", math.inf, script, empty=library_only)
    build.seconds += finished.seconds
    return split_answers(finished.stdout, list(commands))


def split_answers(output: str, names: list[str]) -> dict[str, Answer]:
    """The output between the prompts. The prompt's number grows with each accepted command."""
    _, *pieces = _PROMPT.split(output)
    levels, texts = [int(level) for level in pieces[::2]], pieces[1::2]
    if len(levels) != len(names) + 1:
        raise OutputError("EasyCrypt's output is empty or cut off")
    return {
        name: Answer(
            levels[n + 1] == levels[n] + 1 and "[error-" not in texts[n],
            re.sub(r"\[error-\d+-\d+\]", "", texts[n]).strip(),
        )
        for n, name in enumerate(names)
    }
