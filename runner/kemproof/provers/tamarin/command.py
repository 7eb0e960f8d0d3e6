"""Runs Tamarin once on a copy of a theory."""

import math
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kemproof.base.files import shown
from kemproof.claims.types import Limits
from kemproof.engine.prover import Context, OutputError, RunError
from kemproof.engine.scheduler import Finished, Job, out_of_memory
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.output import complaint

_HEAP_EXHAUSTED = 251
# A large allocation area saves a tenth of a long run, and costs a short one time to set up.
_NURSERY_MIB_PER_SECOND = 2
_NURSERY_MIB = (64, 256)
# Nearly all that survives the allocation area stays alive, so a full collection can wait until the
# old generation has this share of the heap.
_OLD_SHARE = 4


async def run_tamarin(
    context: Context,
    snapshot: Snapshot,
    options: Sequence[str],
    *,
    label: str,
    limits: Limits,
    seconds: float = 0.0,
    first: bool = False,
) -> Finished:
    """Returns a run that ended by itself with status 0, or raises RunError.

    The run is likely to take `seconds`, and goes `first` if other runs wait for it.
    """
    file = snapshot.write(Path(tempfile.mkdtemp(dir=context.scratch)))
    heap = max(limits.memory_mib * 9 // 10, 8)
    least, most = _NURSERY_MIB
    nursery = min(max(least, int(seconds * _NURSERY_MIB_PER_SECOND)), most, heap // 6)
    priority = math.inf if first else seconds
    command = [
        *context.installation.command,
        f"./{file.name}",
        *(f"-D={flag}" for flag in snapshot.model.defines),
        *options,
        *("+RTS", "-N1", f"-A{nursery}m", f"-O{heap // _OLD_SHARE}m", f"-M{heap}m", "-RTS"),
    ]
    finished = await context.scheduler.run(
        Job(label, command, file.parent, limits, priority, context.installation.environment)
    )
    if finished.stopped:
        raise RunError(finished.stopped)
    if finished.status == _HEAP_EXHAUSTED:
        raise RunError(out_of_memory(limits, finished.seconds))
    if finished.status != 0:
        folder = snapshot.model.file.parent
        cause = complaint(finished.stdout, finished.stderr)
        cause = re.sub(r'"\./([^"]+)"', lambda path: shown(folder / path[1]), cause)
        raise OutputError(cause or f"Tamarin ended with status {finished.status}")
    return finished


def proof_options(lemmas: Sequence[str], scenario: Sequence[str], depth_first: bool) -> list[str]:
    """The slow derivation checks are left out, as they ran when the theory was loaded."""
    return [
        "--derivcheck-timeout=0",
        "--quit-on-warning",
        *(["--stop-on-trace=SEQDFS"] if depth_first else []),
        *(f"-D={flag}" for flag in scenario),
        *(f"--prove={lemma}" for lemma in lemmas),
    ]
