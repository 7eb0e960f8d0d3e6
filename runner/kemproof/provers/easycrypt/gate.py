"""Has EasyCrypt confirm that each lemma proves the claimed statement, on allowed axioms alone."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass

from kemproof.base.files import shown
from kemproof.claims.types import Assumption, Evidence, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.assumptions import refuse_unaccepted, resting_on
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import OutputError, misstated
from kemproof.engine.snapshot import Snapshot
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
    return f"! ({statement})" if evidence.expected.refutes else statement


def _opening(build: Build, model: Model) -> dict[str, str]:
    """Requiring a file also shows that it does not end inside a proof, a section or a theory.

    Its names stay out of reach, so that it cannot redefine what the statements say.
    """
    imports = model.imports or ["AllCore", theory_of(model.file)]
    return {
        "require": f"require {' '.join(build.theories)}",
        "axioms": "print axiom",
        "imports": f"require import {' '.join(imports)}",
    }


def _hold_to_the_claims(build: Build, model: Model, answers: dict[str, Answer]) -> list[Assumption]:
    """The project's axioms. Raises RunError unless it loads, and each of them is accepted."""
    for step in ("require", "axioms", "imports"):
        if not answers[step].accepted:
            raise OutputError(build.complaint(answers[step].text))
    axioms = axioms_in(answers["axioms"].text, build.theories)
    refuse_unaccepted({one: f"the proofs assume `{one.name}`" for one in axioms}, model)
    return axioms


async def statements(build: Build, model: Model, lemmas: list[str]) -> dict[str, str]:
    """As EasyCrypt prints them, with what their sections declare."""
    theory = theory_of(model.file)
    questions = {f"lemma{n}": f"print lemma Top.{theory}.{one}" for n, one in enumerate(lemmas)}
    answers = await _ask(build, _opening(build, model) | questions)
    _hold_to_the_claims(build, model, answers)
    printed = {one: _printed(answers[f"lemma{n}"]) for n, one in enumerate(lemmas)}
    return {lemma: statement for lemma, statement in printed.items() if statement}


def _printed(answer: Answer) -> str | None:
    said = re.search(r"^lemma [^:]*:(.*)\.", answer.text, re.MULTILINE | re.DOTALL)
    return said and one_line(said[1])


async def judge(build: Build, model: Model, wanted: list[Evidence]) -> list[Outcome]:
    """An outcome for each piece of evidence, in order."""
    theory = theory_of(model.file)
    commands = _opening(build, model)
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
    axioms = _hold_to_the_claims(build, model, answers)
    return [
        Outcome(Verdict.MISSING, f"`{evidence.lemma}` is an axiom, not a lemma")
        if f"{theory}.{evidence.lemma}" in dict(axioms)
        else resting_on(axioms, evidence, _outcome(evidence, n, answers))
        for n, evidence in enumerate(wanted)
    ]


async def refuse_the_librarys_names(build: Build, snapshot: Snapshot) -> None:
    """The library would load such a file in place of its own, and its lemmas go unchecked.

    That is harmless for a name that no loaded theory of the library requires.
    """
    commands = {theory: f"require {theory}" for theory in build.theories}
    answers = await _ask(build, commands, library_only=True)
    taken = [one for one in commands if f"cannot locate theory `{one}'" not in answers[one].text]
    if taken and theory_of(snapshot.model.file) not in taken:
        named = [
            word
            for file in build.theories.values()
            for word in source.required(snapshot.files[file])
        ]
        loaded = sorted({*named, *snapshot.model.imports, "AllCore"} - build.theories.keys())
        commands = {f"load {one}": f"require {one}" for one in loaded if one[0].isupper()}
        commands |= {one: f"print theory Top.{one}" for one in taken}
        answers = await _ask(build, commands, library_only=True)
        taken = [one for one in taken if not answers[one].text.startswith("no such object")]
    for theory in taken:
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
    said = _printed(lemma)
    if said is None:
        return Outcome(Verdict.MISSING, f"there is no lemma `{evidence.lemma}`")
    # EasyCrypt cannot read all that it prints.
    as_printed = not read.accepted and said.split() == statement_of(evidence).split()
    if not (read.accepted or as_printed):
        return Outcome(Verdict.ERROR, f"EasyCrypt cannot read the claimed statement\n{read.text}")
    if not (proof.accepted or as_printed):
        return misstated(statement_of(evidence), f"the lemma says {said}")
    if evidence.condition and not answers[f"cover{n}"].accepted:
        why = f"that does not hold by computation: {answers[f'cover{n}'].text}"
        return misstated(evidence.condition, why)
    return Outcome(evidence.shown_by_a_theorem)


def axioms_in(listing: str, own: Collection[str]) -> list[Assumption]:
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
                found.append(Assumption(f"{theory.removeprefix('Top.')}.{axiom[1]}", statement))
    return found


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
