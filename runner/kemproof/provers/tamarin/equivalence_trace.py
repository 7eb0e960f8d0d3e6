"""Lists how Tamarin came to a trace in a theory with two sides, for which it writes no graph."""

import re
import shlex
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.base.files import write_text
from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.prover import Context, RunError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.command import theory_options
from kemproof.provers.tamarin.equivalence import NO_SCENARIO, outcome_of, run_diff
from kemproof.provers.tamarin.equivalence_output import SIDES
from kemproof.provers.tamarin.load import load_diff_theory

_LONGEST_GOAL = 100
_CHOICE = re.compile(r"solve\( (.*?)\s*\)(?:\s*\))?\s+case (\S+)", re.DOTALL)
_POSITION = re.compile(r"\s*(?:▶\S+|@) #\S+$")
_UNMATCHED = re.compile(r"case Rule_(\w+)\s+backward-search\s+case (LHS|RHS)")


async def find_diff_trace(
    context: Context, snapshot: Snapshot, evidence: Evidence, folder: Path
) -> str:
    if evidence.scenario:
        raise KemproofError(NO_SCENARIO)
    await load_diff_theory(context, snapshot, evidence.limits)
    flags = theory_options(snapshot.model)
    tamarin, *maude = context.installation.command
    copy = snapshot.write(folder / "model")
    browse = shlex.join([tamarin, "interactive", str(copy), "--diff", *maude, *flags])
    try:
        finished = await run_diff(context, snapshot, [evidence.lemma], evidence.limits)
        verdict = outcome_of(finished.stdout, evidence.lemma).verdict
    except RunError as error:
        raise KemproofError(f"{error}\nTo search by hand: {browse}") from error
    if verdict not in (Verdict.ATTACK, Verdict.REACHABLE):
        raise KemproofError(f"there is no trace: the verdict on `{evidence.lemma}` is `{verdict}`")
    saved = folder / "proof.spthy"
    write_text(saved, finished.stdout)
    return "\n".join(
        [
            *_account(finished.stdout, evidence.lemma),
            f"All of Tamarin's output:    {shlex.quote(str(saved))}",
            f"To explore it in a browser: {browse}",
        ]
    )


def _account(stdout: str, lemma: str) -> list[str]:
    """Of a proof that ends in a trace, Tamarin prints only the branch that leads there."""
    proofs = re.finditer(
        rf"^(?:diffLemma|lemma) {re.escape(lemma)}\b(.*?)\n\n", stdout, re.MULTILINE | re.DOTALL
    )
    proof = next((one[1] for one in proofs if re.search(r"\b(ATTACK|SOLVED) //", one[1])), "")
    if unmatched := _UNMATCHED.search(proof):
        rule, side = unmatched.groups()
        opening = f"On the {SIDES[side]}, {_deed(rule)}. The other side cannot match that step."
    else:
        side = re.match(r"\s*\[[^:]*\b(left|right)\b", proof)
        opening = f"Tamarin found a trace for {lemma}{f' on the {side[1]}' if side else ''}."
    choices = [f"{_goal(goal)}  from {case}" for goal, case in _CHOICE.findall(proof)]
    return [
        opening,
        *(["What it takes, in the order of Tamarin's backward search:"] if choices else []),
        *(f"{number:4}. {choice}" for number, choice in enumerate(choices, 1)),
    ]


def _deed(rule: str) -> str:
    if rule == "Equality":
        return "the attacker finds two messages equal"
    if destructor := re.fullmatch(r"Destrd_(?:\d+_)*(\w+)", rule):
        return f"the attacker applies `{destructor[1]}` with success"
    return f"the rule `{rule}` fires"


def _goal(text: str) -> str:
    goal = _POSITION.sub("", " ".join(text.split()))
    return goal if len(goal) <= _LONGEST_GOAL else f"{goal[:_LONGEST_GOAL]}…"
