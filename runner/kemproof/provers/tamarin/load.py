"""Has Tamarin load a theory with every check on, and list what it holds."""

import contextlib
from dataclasses import asdict, replace

from kemproof.claims import Limits
from kemproof.files import shown
from kemproof.provers.base import Bench, OutputError
from kemproof.provers.tamarin.command import run_tamarin
from kemproof.provers.tamarin.output import Lemma, Theory
from kemproof.provers.tamarin.source import included_files
from kemproof.snapshot import Snapshot


async def load_theory(bench: Bench, snapshot: Snapshot, limits: Limits) -> Theory:
    """Raises RunError unless Tamarin read all of the theory and found it well formed."""
    key = ("theory", snapshot.digest)
    with contextlib.suppress(TypeError, KeyError, AttributeError):
        stored = bench.cache.get(key)
        lemmas = {name: Lemma(**lemma) for name, lemma in stored["lemmas"].items()}
        return Theory(**stored | {"lemmas": lemmas})

    # At an item that it cannot parse, Tamarin silently skips the rest of an included file. So each
    # gets a formal comment at both ends, which Tamarin prints if it gets that far.
    included = sorted(included_files(snapshot.files))
    marked = {
        path: f"{_mark('start', number)} {snapshot.files[path]}\n{_mark('end', number)}\n"
        for number, path in enumerate(included)
    }
    finished = await run_tamarin(
        bench,
        replace(snapshot, files=snapshot.files | marked),
        [f"--derivcheck-timeout={limits.seconds}", "--heuristic=s"],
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
    theory = Theory.parse(finished.stdout)
    bench.cache.put(key, asdict(theory))
    return theory


def _mark(end: str, number: int) -> str:
    return f"text{{*kemproof-{end}-{number}*}}"
