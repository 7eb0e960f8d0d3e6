"""Runs Coq's programs in a copy of a project."""

import math
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kemproof.base.files import shown
from kemproof.claims.types import Limits
from kemproof.engine.prover import Context, OutputError, RunError
from kemproof.engine.scheduler import Finished, Job
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.coq import source
from kemproof.provers.coq.install import CoqInstallation

_MOST_ERROR_LINES = 25
_HEAP = "s=1M,o=200"
"""Left alone, each process maps 256 MiB for young values: a third of a short one's time."""
_NO_LIBRARY = (
    "Stdlib comes with Rocq 9 only, and may be a package of its own:"
    " libcoq-stdlib on Debian, rocq-stdlib in opam"
)


class Build:
    """Each method raises RunError if Coq does not succeed."""

    def __init__(self, context: Context, snapshot: Snapshot, limits: Limits) -> None:
        self.context = context
        self.snapshot = snapshot
        self.limits = limits
        self.folder = Path(tempfile.mkdtemp(dir=context.scratch))
        self.seconds = 0.0
        self.broken: dict[tuple[str, str], str] = {}
        """By module and name, each lemma whose proof failed and that the copy assumes, and why."""
        snapshot.write(self.folder)
        paths = source.load_paths(snapshot.files, snapshot.model.file)
        self.modules = source.modules(paths, list(snapshot.files))
        self.options = source.options(snapshot)

    @property
    def module(self) -> str:
        """The logical name of the file that holds the theorems."""
        if self.snapshot.model.file not in self.modules:
            raise OutputError(f"{shown(self.snapshot.model.file)} is not a .v file")
        return self.modules[self.snapshot.model.file]

    def copy_of(self, file: Path) -> Path:
        return self.folder / self.snapshot.relative(file)

    def full_name(self, theorem: str) -> str:
        """In the first of the theorems' files that states it."""
        files = self.snapshot.files
        for file in source.theorem_files(files, self.snapshot.model.file):
            if source.declarations(file, files[file], theorem.rpartition(".")[2]):
                return f"{self.modules[file]}.{theorem}"
        return f"{self.module}.{theorem}"

    async def run(
        self, program: str, words: Sequence[str], label: str, script: Path | None = None
    ) -> Finished:
        installation = self.context.installation
        assert isinstance(installation, CoqInstallation)
        command = [*installation.program(program), *self.options, *words]
        heap = {"OCAMLRUNPARAM": os.environ.get("OCAMLRUNPARAM", _HEAP)}
        # These jobs are short and wait for each other, so they go before long, independent ones.
        # First come those that compile, since all else waits for them.
        priority = math.inf if program == "coqc" else sys.float_info.max
        finished = await self.context.scheduler.run(
            Job(f"{program} {label}", command, self.folder, self.limits, priority, heap, script)
        )
        self.seconds += finished.seconds
        if finished.stopped:
            raise RunError(finished.stopped)
        if finished.status != 0:
            raise OutputError(self._complaint(finished) or f"{program} failed on {label}")
        return finished

    def _complaint(self, finished: Finished) -> str:
        text = re.sub(
            r'File "([^"]+)", line (\d+)',
            lambda at: f"{shown(self.snapshot.root / at[1])}:{at[2]}",
            finished.stderr or finished.stdout,
        )
        lines = [line for line in text.splitlines() if line.strip()]
        errors = [number for number, line in enumerate(lines) if line.startswith("Error")]
        start = max(errors[0] - 1, 0) if errors else 0
        hint = [_NO_LIBRARY] if re.search(r"with\s+prefix\s+Stdlib\b", text) else []
        return "\n".join(lines[start:][:_MOST_ERROR_LINES] + hint)
