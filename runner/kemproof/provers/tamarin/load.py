"""Has Tamarin load a theory with every check on, and list what it holds."""

import contextlib
from dataclasses import asdict, replace

from kemproof.base.files import shown
from kemproof.claims.types import Limits
from kemproof.engine.prover import Context, OutputError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.command import run_tamarin
from kemproof.provers.tamarin.equivalence_output import DiffTheory, SideLemma
from kemproof.provers.tamarin.keys import theory_key
from kemproof.provers.tamarin.output import Lemma, Theory
from kemproof.provers.tamarin.soundness import refuse_unsound
from kemproof.provers.tamarin.source import included_files, mentions_diff


async def load_theory(
    context: Context, snapshot: Snapshot, limits: Limits, *, derivations: bool = True
) -> Theory:
    """Raises RunError unless Tamarin read all of the theory and found it well formed.

    The runner has checks of its own for what Tamarin lets through. Those of `derivations`
    take most of the time, and no attack depends on them.
    """
    key = ("checked theory" if derivations else "read theory", theory_key(snapshot))
    with contextlib.suppress(TypeError, KeyError, AttributeError):
        stored = context.cache.get(key)
        lemmas = {name: Lemma(**lemma) for name, lemma in stored["lemmas"].items()}
        return Theory(**stored | {"lemmas": lemmas})

    checks = _checks(limits if derivations else replace(limits, seconds=0))
    stdout = await _read_all(context, snapshot, limits, checks)
    theory = Theory.parse(stdout)
    refuse_unsound(snapshot, stdout)
    context.cache.put(key, asdict(theory))
    return theory


async def load_diff_theory(context: Context, snapshot: Snapshot, limits: Limits) -> DiffTheory:
    """The same for a theory with two sides."""
    key = ("checked diff theory", theory_key(snapshot))
    with contextlib.suppress(TypeError, KeyError):
        stored = context.cache.get(key)
        return DiffTheory([SideLemma(**one) for one in stored["lemmas"]], stored["equivalences"])

    stdout = await _read_all(context, snapshot, limits, ["--diff", *_checks(limits)])
    theory = DiffTheory.parse(stdout)
    refuse_unsound(snapshot, stdout)
    context.cache.put(key, asdict(theory))
    return theory


async def needs_diff(context: Context, snapshot: Snapshot, limits: Limits) -> bool:
    """Whether the theory, under its flags, has a `diffLemma` or a `diff` term."""
    if not mentions_diff(snapshot.files):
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


def _checks(limits: Limits) -> list[str]:
    return [f"--derivcheck-timeout={limits.seconds}", "--heuristic=s"]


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
