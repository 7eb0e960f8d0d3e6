"""Has Tamarin load a theory with every check on, and list what it holds."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, TypeVar

from kemproof.base.files import shown
from kemproof.claims.types import Limits
from kemproof.engine.assumptions import is_accepted, refuse_unaccepted
from kemproof.engine.prover import Context, OutputError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.command import run_tamarin
from kemproof.provers.tamarin.equivalence_output import DiffTheory, SideLemma
from kemproof.provers.tamarin.keys import theory_key
from kemproof.provers.tamarin.output import Doubts, Lemma, Theory
from kemproof.provers.tamarin.soundness import doubts_of
from kemproof.provers.tamarin.source import included_files, mentions_diff
from kemproof.provers.tamarin.wellformedness import UNCHECKED_DERIVATIONS

T = TypeVar("T", Theory, DiffTheory)

_SHARE_FOR_DERIVATIONS = 3
_LEAST_SECONDS = 20
"""The derivation checks get a third of the cap, and at least this."""


async def load_theory(
    context: Context, snapshot: Snapshot, limits: Limits, *, derivations: bool = True
) -> Theory:
    """Raises RunError unless Tamarin read all of the theory, and each warning is accepted.

    The runner has checks of its own for what Tamarin lets through. Those of `derivations`
    take most of the time, and no attack depends on them.
    """

    def restored(stored: Any) -> Theory:
        lemmas = {name: Lemma(**lemma) for name, lemma in stored["lemmas"].items()}
        return Theory(**stored | {"lemmas": lemmas})

    return await _load(context, snapshot, limits, [], Theory.parse, restored, derivations)


async def load_diff_theory(context: Context, snapshot: Snapshot, limits: Limits) -> DiffTheory:
    """The same for a theory with two sides."""

    def restored(stored: Any) -> DiffTheory:
        return DiffTheory(**stored | {"lemmas": [SideLemma(**one) for one in stored["lemmas"]]})

    return await _load(context, snapshot, limits, ["--diff"], DiffTheory.parse, restored, True)


async def _load(
    context: Context,
    snapshot: Snapshot,
    limits: Limits,
    options: list[str],
    parse: Callable[[str], T],
    restored: Callable[[Any], T],
    derivations: bool,
) -> T:
    waived = is_accepted(UNCHECKED_DERIVATIONS, snapshot.model)
    checks = derivations and not waived
    key = ("theory", options, checks, theory_key(snapshot))
    try:
        stored, stored_doubts = context.cache.get(key)
        theory, doubts = restored(stored), Doubts.from_json(stored_doubts)
    except (TypeError, KeyError, AttributeError, ValueError):
        seconds = max(limits.seconds // _SHARE_FOR_DERIVATIONS, _LEAST_SECONDS) if checks else 0
        options = [*options, f"--derivcheck-timeout={seconds}", "--heuristic=s"]
        stdout = await _read_all(context, snapshot, limits, options)
        theory, doubts = parse(stdout), doubts_of(snapshot, stdout)
        if UNCHECKED_DERIVATIONS not in doubts.assumptions:
            fields = {name: one for name, one in asdict(theory).items() if name != "doubts"}
            context.cache.put(key, [fields, doubts.as_json()])
    refuse_unaccepted(doubts.assumptions, snapshot.model)
    unchecked = {UNCHECKED_DERIVATIONS: ""} if waived else {}
    return replace(theory, doubts=replace(doubts, assumptions=doubts.assumptions | unchecked))


async def needs_diff(context: Context, snapshot: Snapshot, limits: Limits) -> bool:
    """Whether the theory, under its flags, has two sides."""
    if not mentions_diff(snapshot):
        return False
    if not any("#ifdef" in text for text in snapshot.files.values()):
        return True
    # The flags may leave them all out. Just then can Tamarin parse the theory without --diff.
    key = ("needs diff", theory_key(snapshot))
    needed = context.cache.get(key)
    if not isinstance(needed, bool):
        try:
            await _read_all(context, snapshot, limits, ["--parse-only"])
            needed = False
        except OutputError:
            needed = True
        context.cache.put(key, needed)
    return needed


async def _read_all(
    context: Context, snapshot: Snapshot, limits: Limits, options: list[str]
) -> str:
    """What Tamarin prints, if it reads every file to its end."""
    # At an item that it cannot parse, Tamarin silently skips the rest of an included file. So each
    # gets a formal comment at both ends, which Tamarin prints if it gets that far.
    included = sorted(included_files(snapshot.files))
    marked = {
        path: f"{_mark('start', number)} {snapshot.files[path]}\n{_mark('end', number)}\n"
        for number, path in enumerate(included)
    }
    finished = await run_tamarin(
        context,
        replace(snapshot, files=snapshot.files | marked),
        options,
        label=f"loading {snapshot.model.file.name}",
        limits=limits,
        first=True,
        may_warn=True,
    )
    for number, path in enumerate(included):
        starts, ends = (finished.stdout.count(_mark(end, number)) for end in ("start", "end"))
        if starts != ends:
            raise OutputError(
                f"Tamarin stopped reading part of the way through {shown(path)};"
                " look there for a syntax error"
            )
    return finished.stdout


def _mark(end: str, number: int) -> str:
    return f"text{{*kemproof-{end}-{number}*}}"
