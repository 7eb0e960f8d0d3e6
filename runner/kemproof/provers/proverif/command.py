"""Runs ProVerif once, on a rewritten copy of a model."""

import re
import tempfile
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path

from kemproof.claims.types import Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.assumptions import refuse_unaccepted
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, RunError
from kemproof.engine.scheduler import Finished, Job
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif import output
from kemproof.provers.proverif.model import Outline
from kemproof.provers.proverif.queries import RESERVED
from kemproof.provers.proverif.rewrite import Rewritten, Task, rewrite

_PREAMBLE = f"{RESERVED}preamble.pvl"
_PLAIN_SUFFIX = f".{RESERVED}.pv"
_ERROR = re.compile(
    r'^(?:File "\./([^"\n]+)", line (\d+)[^\n]*\n)?((?:Error|Internal error)\b.*)', re.M | re.S
)
_MOST_LINES = 10
_LONGEST_LABEL = 80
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
        entry = replace(self.snapshot, files=rewritten.files).write(folder)
        if self.snapshot.model.preprocess:  # ProVerif would give a .pcv file to m4 once more
            entry = entry.rename(f"{entry}{_PLAIN_SUFFIX}")
        # With no -lib, ProVerif loads a default.pvl from its working folder or from its own.
        (folder / _PREAMBLE).write_text(task.preamble)
        libraries = [_PREAMBLE, *map(self.snapshot.relative, self.outline.libraries)]
        command = [
            *self.context.installation.command,
            *("-in", "pitype"),
            *(word for library in libraries for word in ("-lib", f"./{library}")),
            f"./{entry.relative_to(folder)}",
        ]
        return command, rewritten

    async def run(self, task: Task, limits: Limits, priority: float) -> Finished:
        """The run's `stopped` is set unless it ended by itself with status 0."""
        folder = Path(tempfile.mkdtemp(dir=self.context.scratch))
        command, rewritten = self.prepare(task, folder)
        first, *others = task.lemmas
        label = textwrap.shorten(first.name, _LONGEST_LABEL, placeholder="…")
        label += f" and {len(others)} more" if others else ""
        label += f", with {' '.join(task.scenario)}" if task.scenario else ""
        job = Job(label, command, folder, limits, priority, self._environment(limits))
        finished = await self.context.scheduler.run(job)
        try:
            refuse_unaccepted(output.assumptions(finished.stdout), self.snapshot.model)
        except RunError as error:
            return replace(finished, stdout="", stopped=error.outcome)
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
        file = self.snapshot.root / found[1].removesuffix(_PLAIN_SUFFIX)
        return f"{rewritten.origin(file, int(found[2]))}: {cause}"
