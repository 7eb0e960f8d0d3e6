"""Has Coq confirm that each theorem proves the claimed statement, and rests on no assumption."""

import re

from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import OutputError, misstated
from kemproof.provers.coq.build import Build

_CLOSED = "Closed under the global context"
_MARK = "kemproof-mark"


def statement_of(evidence: Evidence) -> str:
    """An attack on a statement is a proof of its negation."""
    return (
        f"~ ({evidence.statement})"
        if evidence.expected is Verdict.ATTACK
        else f"{evidence.statement}"
    )


async def judge(build: Build, imports: tuple[str, ...], wanted: list[Evidence]) -> list[Outcome]:
    """An outcome for each piece of evidence, in order."""
    numbers = range(len(wanted))
    # The statements are read before the theorems' file is loaded, so that it cannot redefine them.
    commands = {"imports": f"Require Import {' '.join(imports or [build.module])}."}
    for n, evidence in enumerate(wanted):
        commands[f"claim{n}"] = (
            f"Definition kemproof_claim{n} : Prop := ({statement_of(evidence)})."
        )
    commands["theorems"] = f"Require {build.module}."
    for n, evidence in enumerate(wanted):
        theorem = f"@{build.full_name(evidence.lemma)}"
        commands[f"proof{n}"] = f"Definition kemproof_proof{n} : kemproof_claim{n} := {theorem}."

    # Print Assumptions walks the whole proof each time, so ask once for all theorems first.
    together = "".join(f"(conj kemproof_proof{n} " for n in numbers) + "I" + ")" * len(wanted)
    question = f"Definition kemproof_all := {together}. Print Assumptions kemproof_all."
    answers = await _ask(build, commands | {"all": question})
    if answers["all"] == _CLOSED and not any("Error" in answer for answer in answers.values()):
        return [Outcome(evidence.expected) for evidence in wanted]
    each = {f"closed{n}": f"Print Assumptions kemproof_proof{n}." for n in numbers}
    answers = await _ask(build, commands | each)
    for step in ("imports", "theorems"):
        if "Error" in answers[step]:
            raise OutputError(answers[step])
    return [_outcome(build, evidence, n, answers) for n, evidence in enumerate(wanted)]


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
    if closed != _CLOSED:
        return Outcome(Verdict.INCONCLUSIVE, f"its proof is not closed\n{closed}")
    return Outcome(evidence.expected)


async def _ask(build: Build, commands: dict[str, str]) -> dict[str, str]:
    """What coqtop says to each command. Unlike coqc, it goes on after an error."""
    script = build.folder / "kemproof-gate.txt"
    script.write_text(
        "Set Silent.\n"
        + "".join(
            f'Goal True. idtac "{_MARK} {name}". Abort.\n{command}\n'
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
