"""Has Coq confirm that each theorem proves the claimed statement, on accepted axioms alone."""

import re

from kemproof.claims.types import Assumption, Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import OutputError, misstated
from kemproof.provers.coq.axioms import CLOSED, accepted_as, axioms_in, is_named
from kemproof.provers.coq.build import Build

_MARK = "kemproof-mark"
_SETTINGS = "Set Silent. Set Printing Width 1000000. Set Printing Depth 1000000."


def statement_of(evidence: Evidence) -> str:
    """An attack on a statement is a proof of its negation."""
    return f"~ ({evidence.statement})" if evidence.expected.refutes else f"{evidence.statement}"


def opening(build: Build) -> dict[str, str]:
    """The command after which statements are read."""
    return {
        "imports": f"Require Import {' '.join(build.snapshot.model.imports or [build.module])}."
    }


def closing(build: Build) -> dict[str, str]:
    """The command after which the theorems can be used."""
    return {"theorems": f"Require {build.module}."}


def claims_and_proofs(build: Build, stated: list[tuple[str, str]]) -> dict[str, str]:
    """For each theorem and statement, the commands `claimN` and `proofN`.

    The statements are read before the theorems' file is loaded, so that it cannot redefine them.
    """
    claims, proofs = {}, {}
    for n, (theorem, statement) in enumerate(stated):
        claim, name = f"kemproof_claim{n}", build.full_name(theorem)
        claims[f"claim{n}"] = f"Definition {claim} : Type := ({statement})."
        proofs[f"proof{n}"] = f"Definition kemproof_proof{n} : {claim} := @{name}."
    return opening(build) | claims | closing(build) | proofs


async def judge(
    build: Build, wanted: list[Evidence], theorems: list[str]
) -> tuple[list[Outcome], list[str]]:
    """An outcome for each piece of evidence, in order, and those of the theorems that exist outside
    their file. One in a functor does not."""
    numbers = range(len(wanted))
    commands = claims_and_proofs(build, [(one.lemma, statement_of(one)) for one in wanted])
    others = {
        f"other{n}": f"Definition kemproof_other{n} := @{build.full_name(name)}."
        for n, name in enumerate(theorems)
    }

    # Print Assumptions walks the whole proof each time, so ask once for all theorems first.
    together = "".join(f"let _ := kemproof_proof{n} in " for n in numbers)
    question = f"Definition kemproof_all := {together} I. Print Assumptions kemproof_all."
    answers = await ask(build, commands | {"all": question} | others)
    usable = [one for n, one in enumerate(theorems) if "was not found" not in answers[f"other{n}"]]
    if answers["all"] == CLOSED and not any("Error" in answers[name] for name in commands):
        return [Outcome(evidence.shown_by_a_theorem, assumptions=()) for evidence in wanted], usable
    each = {f"closed{n}": f"Print Assumptions kemproof_proof{n}." for n in numbers}
    answers = await ask(build, commands | each)
    refuse_what_does_not_load(answers)
    return [_outcome(build, evidence, n, answers) for n, evidence in enumerate(wanted)], usable


def refuse_what_does_not_load(answers: dict[str, str]) -> None:
    for step in ("imports", "theorems"):
        if "Error" in answers[step]:
            raise OutputError(answers[step])


def _outcome(build: Build, evidence: Evidence, n: int, answers: dict[str, str]) -> Outcome:
    claim, proof, closed = (answers[f"{step}{n}"] for step in ("claim", "proof", "closed"))
    if "Error" in claim:
        return Outcome(Verdict.ERROR, f"Coq cannot read the claimed statement\n{claim}")
    if "was not found" in proof:
        return Outcome(Verdict.MISSING, f"there is no theorem `{evidence.lemma}`")
    if "Error" in proof:
        said = re.search(r'has type\s+"(.*?)"\s+while', proof, re.DOTALL)
        theorem = f"the theorem says {' '.join(said[1].split())}" if said else proof
        return misstated(statement_of(evidence), theorem)
    assumed = re.findall(r"(?m)^(?:\S+\.)?([\w']+)\s+:", closed)
    if reasons := [why for (_, lemma), why in build.broken.items() if lemma in assumed]:
        return Outcome(Verdict.ERROR, "\n".join(reasons))
    axioms = axioms_in(closed)
    if axioms is None or any(one.text == "False" for one in axioms):
        return Outcome(Verdict.INCONCLUSIVE, f"its proof is not closed\n{closed}")
    if any(is_named(build.full_name(evidence.lemma), one.name) for one in axioms):
        return Outcome(Verdict.INCONCLUSIVE, f"`{evidence.lemma}` is admitted, and not proved")
    used = {one: accepted_as(one, evidence.model) for one in axioms}
    if new := tuple(one for one, accepted in used.items() if not accepted):
        return Outcome(Verdict.INCONCLUSIVE, f"its proof is not closed\n{closed}", unaccepted=new)
    return Outcome(
        evidence.shown_by_a_theorem, assumptions=tuple(sorted(filter(None, used.values())))
    )


async def statements_of_axioms(build: Build, names: list[str]) -> tuple[Assumption, ...]:
    """Those among these full names that are axioms, as `Print Assumptions` words them."""
    questions = {f"axiom{n}": f"Print Assumptions {name}." for n, name in enumerate(names)}
    answers = await ask(build, opening(build) | closing(build) | questions)
    return tuple(
        one
        for n, name in enumerate(names)
        for one in axioms_in(answers[f"axiom{n}"]) or []
        if is_named(name, one.name)
    )


async def ask(build: Build, commands: dict[str, str]) -> dict[str, str]:
    """What coqtop says to each command. Unlike coqc, it goes on after an error."""
    script = build.folder / "kemproof-gate.txt"
    script.write_text(
        "".join(
            f'{_SETTINGS}\nGoal True. idtac "{_MARK} {name}". Abort.\n{command}\n'
            for name, command in (commands | {"end": ""}).items()
        ),
        encoding="utf-8",
    )
    finished = await build.run("coqtop", ["-q", "-quiet"], "statements and assumptions", script)
    return split_answers(finished.stdout, list(commands))


def split_answers(output: str, names: list[str]) -> dict[str, str]:
    """The output between the marks, without coqtop's prompts and its echo of a faulty command."""
    output = re.sub(r"(?:Coq|Rocq|Unnamed_thm) < ", "", output)
    _, *pieces = re.split(rf"^{_MARK} (\w+)$", output, flags=re.MULTILINE)
    if pieces[::2] != [*names, "end"]:
        raise OutputError("coqtop's output is empty or cut off")
    return {
        name: re.sub(r"(?m)^(Toplevel input|> ).*\n", "", text).strip()
        for name, text in zip(names, pieces[1::2], strict=False)
    }
