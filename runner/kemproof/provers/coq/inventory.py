"""Has Coq state each theorem of a file, in words that it reads back as the same."""

from kemproof.claims.types import Limits
from kemproof.engine.prover import Context, Found, OutputError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.coq import source
from kemproof.provers.coq.build import Build
from kemproof.provers.coq.compilation import Compilation
from kemproof.provers.coq.gate import (
    ask,
    claims_and_proofs,
    closing,
    opening,
    refuse_what_does_not_load,
)
from kemproof.provers.text import comment_above, one_line

_PRINTING = ("Unset Printing All", "Set Printing Implicit", "Set Printing All")
"""From the easiest to read to the most explicit."""


async def inventory(context: Context, snapshot: Snapshot, limits: Limits) -> list[Found]:
    build = Build(context, snapshot, limits)
    theorems = list(dict.fromkeys(await Compilation(build, use_cache=False).run()))
    if build.broken:
        raise OutputError("\n".join(build.broken.values()))
    statements: dict[str, str] = {}
    for printing in _PRINTING:
        if left := [name for name in theorems if name not in statements]:
            printed = await _printed(build, left, printing)
            theorems = [name for name in theorems if name in statements or name in printed]
            statements |= await _read_back(build, printed) | (
                printed if printing == _PRINTING[-1] else {}
            )
    return [Found(name, statements[name], _comment(snapshot, name)) for name in theorems]


async def _printed(build: Build, theorems: list[str], printing: str) -> dict[str, str]:
    """Of those that exist outside their file."""
    questions = {
        f"type{n}": f"Goal True. let t := type of (@{build.full_name(name)}) in idtac t. Abort."
        for n, name in enumerate(theorems)
    }
    answers = await ask(
        build, opening(build) | closing(build) | {"flags": f"{printing}."} | questions
    )
    refuse_what_does_not_load(answers)
    printed = {name: _unbracketed(one_line(answers[f"type{n}"])) for n, name in enumerate(theorems)}
    return {name: text for name, text in printed.items() if "was not found" not in text}


def _unbracketed(term: str) -> str:
    """Ltac puts brackets round all that it prints but a name."""
    return term[1:-1] if term.startswith("(") and term.endswith(")") else term


async def _read_back(build: Build, statements: dict[str, str]) -> dict[str, str]:
    """Those that are the type of their theorem."""
    answers = await ask(build, claims_and_proofs(build, list(statements.items())))
    return {
        name: statement
        for n, (name, statement) in enumerate(statements.items())
        if "Error" not in answers[f"proof{n}"]
    }


def _comment(snapshot: Snapshot, theorem: str) -> str:
    file = snapshot.model.file
    text = snapshot.files[file]
    for one in source.declarations(file, text, theorem.rpartition(".")[2]):
        start = len("\n".join(text.split("\n")[: (one.place.line or 1) - 1])) + 1
        return comment_above(text, source.without_comments(text), start)
    return ""
