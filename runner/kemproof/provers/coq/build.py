"""Compiles a copy of a Coq project from nothing, and has coqchk check the result."""

import asyncio
import math
import re
import tempfile
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from kemproof.base.files import shown
from kemproof.claims.types import Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, OutputError, RunError
from kemproof.engine.scheduler import Finished, Job
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.coq import source
from kemproof.provers.coq.broken import broken_proof, in_plain_words
from kemproof.provers.coq.install import CoqInstallation

_MOST_ERROR_LINES = 25
_MOST_BROKEN = 12
_NO_LIBRARY = (
    "Stdlib comes with Rocq 9 only, and may be a package of its own:"
    " libcoq-stdlib on Debian, rocq-stdlib in opam"
)
_UNCHECKED = (
    "Axioms",
    "Constants/Inductives relying on type-in-type",
    "Constants/Inductives relying on unsafe (co)fixpoints",
    "Inductives whose positivity is assumed",
)


class Build:
    """Each method raises RunError if Coq does not succeed."""

    def __init__(self, context: Context, snapshot: Snapshot, limits: Limits) -> None:
        self._context = context
        self._snapshot = snapshot
        self._limits = limits
        self.folder = Path(tempfile.mkdtemp(dir=context.scratch))
        self.seconds = 0.0
        self.broken: dict[tuple[str, str], str] = {}
        """By module and name, each lemma whose proof failed and that the copy assumes, and why."""
        snapshot.write(self.folder)
        paths = source.load_paths(snapshot.files, snapshot.model.file)
        self._modules = source.modules(paths, list(snapshot.files))
        self._options = source.options(snapshot)

    @property
    def module(self) -> str:
        """The logical name of the file that holds the theorems."""
        if self._snapshot.model.file not in self._modules:
            raise OutputError(f"{shown(self._snapshot.model.file)} is not a .v file")
        return self._modules[self._snapshot.model.file]

    def full_name(self, theorem: str) -> str:
        """In the first of the theorems' files that states it."""
        files = self._snapshot.files
        for file in source.theorem_files(files, self._snapshot.model.file):
            if source.declarations(file, files[file], theorem.rpartition(".")[2]):
                return f"{self._modules[file]}.{theorem}"
        return f"{self.module}.{theorem}"

    async def run(
        self, program: str, words: Sequence[str], label: str, script: Path | None = None
    ) -> Finished:
        installation = self._context.installation
        assert isinstance(installation, CoqInstallation)
        command = [*installation.program(program), *self._options, *words]
        # These jobs are short and wait for each other, so they go before long, independent ones.
        finished = await self._context.scheduler.run(
            Job(f"{program} {label}", command, self.folder, self._limits, math.inf, script=script)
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
            lambda at: f"{shown(self._snapshot.root / at[1])}:{at[2]}",
            finished.stderr or finished.stdout,
        )
        lines = [line for line in text.splitlines() if line.strip()]
        errors = [number for number, line in enumerate(lines) if line.startswith("Error")]
        start = max(errors[0] - 1, 0) if errors else 0
        hint = [_NO_LIBRARY] if re.search(r"with\s+prefix\s+Stdlib\b", text) else []
        return "\n".join(lines[start:][:_MOST_ERROR_LINES] + hint)

    async def compile(self) -> list[str]:
        """Compiles each file once those that it requires are ready. Returns the theorems' names."""
        needs = {
            file: set(source.required_by(self._snapshot.files[file], self._modules)) - {file}
            for file in self._modules
        }
        tasks: dict[Path, asyncio.Task[None]] = {}

        async def compile_file(file: Path) -> None:
            with self._context.scheduler.counting_file("coq"):
                for needed in needs[file]:
                    await tasks[needed]
                await self._compile_what_holds(file)

        try:
            for file in TopologicalSorter(needs).static_order():
                tasks[file] = asyncio.create_task(compile_file(file))
        except CycleError as error:
            cycle = " and ".join(map(shown, error.args[1][1:]))
            raise OutputError(f"these files require each other: {cycle}") from error
        for ended in await asyncio.gather(*tasks.values(), return_exceptions=True):
            if isinstance(ended, OutputError) and self.broken:
                raise OutputError("\n".join(self.broken.values())) from ended
            if ended is not None:
                raise ended
        return self._theorems()

    async def _compile_what_holds(self, file: Path) -> None:
        """A broken lemma is assumed, so that the gate refuses just the theorems that rest on it."""
        name, text = self._snapshot.relative(file), self._snapshot.files[file]
        while True:
            try:
                await self.run("coqc", ["-q", f"./{name}"], name)
                return
            except OutputError as error:
                broken = broken_proof(text, str(error))
                if not broken or len(self.broken) >= _MOST_BROKEN:
                    raise OutputError(in_plain_words(str(error))) from error
            self.broken[self._modules[file], broken.lemma] = broken.explanation
            text = broken.without_proof
            (self.folder / name).write_text(text, encoding="utf-8")

    def _theorems(self) -> list[str]:
        files = source.theorem_files(self._snapshot.files, self._snapshot.model.file)
        copies = [self.folder / self._snapshot.relative(file) for file in files]
        try:
            index = "".join(one.with_suffix(".glob").read_text(errors="replace") for one in copies)
        except OSError as error:
            raise OutputError(f"coqc did not compile {self.module}") from error
        found = re.findall(r"^(?:prf|thm) \S+ (\S+) (\S+)$", index, re.MULTILINE)
        return [name if inside == "<>" else f"{inside}.{name}" for inside, name in found]

    async def recheck(self) -> Outcome | None:
        """Has coqchk check each compiled file of the project. Objects to a hole in any of them."""
        own = [word for name in self._modules.values() for word in ("-norec", name)]
        finished = await self.run("coqchk", ["-silent", "-o", *own], self.module)
        summary = (finished.stdout + finished.stderr).partition("CONTEXT SUMMARY")[2]
        lists = dict(re.findall(r"^\* ([^:\n]+):([^*]*)", summary, re.MULTILINE))
        if not all(lists.get(heading, "").strip() for heading in _UNCHECKED):
            raise OutputError("coqchk's output is empty or cut off")
        prefixes = tuple(f"{name}." for name in self._modules.values())
        set_aside = {".".join(lemma) for lemma in self.broken}
        holes = [
            name
            for heading in _UNCHECKED
            for name in lists[heading].split()
            if name.startswith(prefixes) and name not in set_aside
        ]
        if not holes:
            return None
        return Outcome(Verdict.ERROR, f"coqchk finds these assumed, not proved: {', '.join(holes)}")
