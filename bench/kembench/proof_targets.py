"""The five targets for the provers and the runner."""

import platform
import sys
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from kembench import loop
from kembench.baseline import BASELINE, Kept, Setting, against_baseline, target_for
from kembench.copies import Copy
from kembench.samples import Samples
from kemproof.base.console import say
from kemproof.base.digest import digest_of
from kemproof.base.errors import ProverAbsentError
from kemproof.base.git import git
from kemproof.provers import PROVERS
from kemproof.report.benchmarks.results import Target

_CHECKOUT = Path(__file__).resolve().parents[2]
_DEFAULT_TIER = ("tamarin", "proverif", "coq")
_COMMANDS = {
    "tamarin": "make prove-tamarin",
    "sauth": "make prove-tamarin PROTOCOL=kemtls VARIANT=sauth",
    "prove": "make prove",
}
UNMEASURED = {
    "attack": loop.FIRST_ATTACK,
    "comment": loop.COMMENT,
    **{name: target_for(command) for name, command in _COMMANDS.items()},
}


@dataclass(frozen=True)
class Choice:
    names: Collection[str]
    patches: Path | None
    mutants: int | None
    """How many to time. With None, all."""
    machine: str
    kept: Path
    """The file for the baseline's times."""


def _provers(name: str) -> str:
    """Those that the target needs, with their versions. Raises ProverAbsentError."""
    found = []
    for prover in ("tamarin",) if name in ("tamarin", "sauth") else _DEFAULT_TIER:
        try:
            found.append(PROVERS[prover].find().description)
        except ProverAbsentError:
            raise ProverAbsentError(f"{prover} is absent") from None
    return ", ".join(found)


def proof_targets(choice: Choice) -> tuple[Samples, tuple[Target, ...]]:
    samples: Samples = {}
    targets = dict(UNMEASURED)
    provers = {}
    for name in (name for name in UNMEASURED if name in choice.names):
        try:
            provers[name] = _provers(name)
        except ProverAbsentError as error:
            targets[name] = replace(targets[name], against=str(error))
    # Bad input is refused before the first of these long runs.
    changes, kept = loop.breaking_edits(choice.patches), Kept(choice.kept)
    if provers.keys() & _COMMANDS.keys():
        lacking = f"the baseline needs commit {BASELINE}; `git fetch --unshallow` gets it"
        git(_CHECKOUT, lacking, "cat-file", "-e", f"{BASELINE}^{{commit}}")
    # Two machines may have the same kind of processor.
    machine = f"{choice.machine}, {digest_of(platform.node())[:8]}"
    with ExitStack() as copies:
        needs_rust = provers.keys() - _COMMANDS.keys()
        copy = copies.enter_context(Copy.of(_CHECKOUT)) if needs_rust else None
        for name, versions in provers.items():
            say(f"measuring: {targets[name].name}", sys.stderr)
            if copy and name == "attack":
                more, targets[name] = loop.attack_times(copy, changes, choice.mutants)
            elif copy and name == "comment":
                more, targets[name] = loop.comment_times(copy)
            else:
                setting = Setting(BASELINE, _COMMANDS[name], machine, versions)
                more, targets[name] = against_baseline(_CHECKOUT, setting, kept)
            for table, rows in more.items():
                samples[table] = samples.get(table, {}) | rows
    return samples, tuple(targets.values())
