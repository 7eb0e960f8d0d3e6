"""Runs Tamarin once on a copy of a theory."""

import math
import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kemproof.base.files import Place
from kemproof.claims.types import Limits, Model
from kemproof.engine.assumptions import refuse_unaccepted
from kemproof.engine.prover import Context, OutputError, RunError
from kemproof.engine.scheduler import Finished, Job, out_of_memory
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.output import complaint
from kemproof.provers.tamarin.wellformedness import warnings_in

_HEAP_EXHAUSTED = 251
# A large allocation area saves a tenth of a long run, and costs a short one time to set up.
_NURSERY_MIB_PER_SECOND = 2
_NURSERY_MIB = (64, 256)
# Nearly all that survives the allocation area stays alive, so a full collection can wait until the
# old generation has this share of the heap.
_OLD_SHARE = 4
_MOST_THREADS = 4


async def run_tamarin(
    context: Context,
    snapshot: Snapshot,
    options: Sequence[str],
    *,
    label: str,
    limits: Limits,
    seconds: float = 0.0,
    first: bool = False,
    may_warn: bool = False,
) -> Finished:
    """Returns a run that ended by itself with status 0, or raises RunError.

    The run is likely to take `seconds`, and goes `first` if other runs wait for it.
    Unless it `may_warn`, a warning that the claims file does not accept is an error.
    """
    file = snapshot.write(Path(tempfile.mkdtemp(dir=context.scratch)))
    heap = max(limits.memory_mib * 9 // 10, 8)
    least, most = _NURSERY_MIB
    nursery = min(max(least, int(seconds * _NURSERY_MIB_PER_SECOND)), most, heap // 6)
    priority = math.inf if first else seconds
    command = [
        *context.installation.command,
        # With a folder before its name, Tamarin 1.12.0 misses the theory's default oracle.
        f"./{file.name}" if file.name.startswith(("-", "+")) else file.name,
        *theory_options(snapshot.model),
        *options,
        *("+RTS", "-N1", f"-A{nursery}m", f"-O{heap // _OLD_SHARE}m", f"-M{heap}m", "-RTS"),
    ]
    # Each thread has an allocation area. With -qg only one collects, so none spins on a busy core.
    threads = min(context.scheduler.jobs, _MOST_THREADS)
    parallel = ("+RTS", f"-N{threads}", "-qg", f"-A{nursery * 1024 // threads}k", "-RTS")
    environment = context.installation.environment
    finished = await context.scheduler.run(
        Job(label, command, file.parent, limits, priority, environment, parallel=parallel)
    )
    if finished.stopped:
        raise RunError(finished.stopped)
    if finished.status == _HEAP_EXHAUSTED:
        raise RunError(out_of_memory(limits, finished.seconds))
    if finished.status != 0:
        cause = _with_places(complaint(finished.stderr), snapshot.model.file)
        raise OutputError(cause or f"Tamarin ended with status {finished.status}")
    if not may_warn:
        refuse_unaccepted(warnings_in(finished.stdout), snapshot.model)
    return finished


def _with_places(cause: str, entry: Path) -> str:
    def place(found: re.Match[str]) -> str:
        return str(Place(entry.parent / found[1], int(found[2]))) + found[3]

    return re.sub(r'"([^"\n]+)" \(line (\d+), column \d+\)(:?)', place, cause)


def theory_options(model: Model) -> list[str]:
    """Those that decide which theory Tamarin reads."""
    flags = [f"-D={flag}" for flag in model.defines]
    return flags + (["--auto-sources"] if model.auto_sources else [])


def proof_options(
    model: Model, lemmas: Sequence[str], scenario: Sequence[str] = (), stop_on_trace: str = ""
) -> list[str]:
    """The slow derivation checks are left out, as they run when the theory is loaded."""
    oracle = model.oracle and os.path.relpath(model.oracle, model.file.parent)
    search = {
        "stop-on-trace": stop_on_trace or model.stop_on_trace,
        "heuristic": model.heuristic,
        "oraclename": oracle,
    }
    return [
        "--derivcheck-timeout=0",
        *(f"--{option}={value}" for option, value in search.items() if value),
        *(f"-D={flag}" for flag in scenario),
        *(f"--prove={lemma}" for lemma in lemmas),
    ]


def label_of(lemmas: Sequence[str]) -> str:
    return lemmas[0] + (f" and {len(lemmas) - 1} more" if lemmas[1:] else "")


def order_of(depth_first: bool) -> str:
    return "SEQDFS" if depth_first else ""
