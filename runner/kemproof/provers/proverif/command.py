"""Runs ProVerif once, on a rewritten copy of a model."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from kemproof.claims.types import Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context
from kemproof.engine.scheduler import Finished, Job
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.model import Outline
from kemproof.provers.proverif.queries import RESERVED
from kemproof.provers.proverif.rewrite import Rewritten, Task, rewrite

_EMPTY_LIBRARY = f"{RESERVED}empty.pvl"
_ERROR = re.compile(
    r'^(?:File "\./([^"\n]+)", line (\d+)[^\n]*\n)?((?:Error|Internal error)\b.*)', re.M | re.S
)
_MOST_LINES = 10
_LARGE_MODEL_CHARACTERS = 64_000
_MIB_FOR_A_LARGE_HEAP = 2000


@dataclass(frozen=True)
class Driver:
    """A model, and the means to run ProVerif on it."""

    context: Context
    snapshot: Snapshot
    outline: Outline

    def prepare(self, task: Task, folder: Path) -> tuple[list[str], Rewritten]:
        """Writes the copy into the folder, and returns the command that checks it there."""
        rewritten = rewrite(self.snapshot, self.outline, task)
        replace(self.snapshot, files=rewritten.files).write(folder)
        # With no -lib, ProVerif loads a default.pvl from its working folder or from its own.
        (folder / _EMPTY_LIBRARY).touch()
        libraries = [_EMPTY_LIBRARY, *map(self.snapshot.relative, self.outline.libraries)]
        command = [
            *self.context.installation.command,
            *("-in", "pitype"),
            *(word for library in libraries for word in ("-lib", f"./{library}")),
            f"./{self.snapshot.relative(rewritten.entry)}",
        ]
        return command, rewritten

    async def run(self, task: Task, limits: Limits, priority: float) -> Finished:
        """The run's `stopped` is set unless it ended by itself with status 0."""
        folder = Path(tempfile.mkdtemp(dir=self.context.scratch))
        command, rewritten = self.prepare(task, folder)
        first, *others = task.lemmas
        label = first.name + (f" and {len(others)} more" if others else "")
        label += f", with {' '.join(task.scenario)}" if task.scenario else ""
        job = Job(label, command, folder, limits, priority, self._environment(limits))
        finished = await self.context.scheduler.run(job)
        if finished.stopped or finished.status == 0:
            return finished
        cause = self._complaint(finished, rewritten)
        return replace(finished, stopped=Outcome(Verdict.ERROR, cause, finished.seconds))

    def _environment(self, limits: Limits) -> dict[str, str]:
        """With OCaml's defaults, a third of a large proof's time goes to collecting garbage.

        A minor heap of 256 MiB saves a large model more, and costs a small one time to set up.
        """
        large = sum(map(len, self.snapshot.files.values())) > _LARGE_MODEL_CHARACTERS
        words = "32M" if large and limits.memory_mib >= _MIB_FOR_A_LARGE_HEAP else "8M"
        return {"OCAMLRUNPARAM": f"s={words},o=200"}

    def _complaint(self, finished: Finished, rewritten: Rewritten) -> str:
        found = _ERROR.search(finished.stdout)
        if found is None:
            return f"ProVerif ended with status {finished.status}\n{finished.stderr}".strip()
        cause = "\n".join(found[3].strip().splitlines()[:_MOST_LINES])
        cause = re.sub(rf"{RESERVED}\d+_", "", cause)
        if found[1] is None:
            return cause
        return f"{rewritten.origin(self.snapshot.root / found[1], int(found[2]))}: {cause}"
