"""Compiles the files of a Coq project, each once in a run, and takes what it may from the cache.

Nothing ties a compiled file to its source. So those that give the statements their meaning, and
those that list the theorems, are always compiled here. The cache can then supply only proofs, and
the gate checks those wherever they come from.
"""

import asyncio
import hashlib
import re
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from weakref import WeakKeyDictionary

from kemproof.base.digest import digest_of
from kemproof.base.files import shown
from kemproof.engine.prover import OutputError
from kemproof.engine.scheduler import Scheduler
from kemproof.provers.coq import source
from kemproof.provers.coq.broken import broken_proof, in_plain_words
from kemproof.provers.coq.build import Build

_MOST_BROKEN = 12
_READS_OTHER_SOURCES = re.compile(r"\bLoad(?:Path)?\b")


@dataclass
class _Compiled:
    library: bytes = b""
    index: str = ""
    """Its .glob file."""
    broken: dict[tuple[str, str], str] = field(default_factory=dict)
    error: OutputError | None = None


_COMPILED: WeakKeyDictionary[Scheduler, dict[object, asyncio.Task[_Compiled]]] = WeakKeyDictionary()
"""What each run has compiled or is compiling, for all of its models."""


class Compilation:
    def __init__(self, build: Build, *, use_cache: bool) -> None:
        self._build = build
        self._files, self._modules = build.snapshot.files, build.modules
        self._cache = build.context.cache.files
        self._needs = {
            file: sorted(set(source.required_by(self._files[file], self._modules)) - {file})
            for file in self._modules
        }
        self._theorem_files = source.theorem_files(self._files, build.snapshot.model.file)
        self._from_source = {*self._theorem_files, *self._read_by_statements()}
        self._use_cache = use_cache
        self._hashes: dict[Path, str] = {}
        self._indexes: dict[Path, str] = {}
        self.used_the_cache = False

    def _read_by_statements(self) -> list[Path]:
        model = self._build.snapshot.model
        imports = f"Require {' '.join(model.imports)}."
        found = source.required_by(imports, self._modules) if model.imports else [model.file]
        for file in found:
            found += [one for one in self._needs.get(file, []) if one not in found]
        return found

    async def run(self) -> list[str]:
        """Provides each file once those that it requires are ready. Returns the theorems' names."""
        tasks: dict[Path, asyncio.Task[None]] = {}

        async def provide(file: Path) -> None:
            with self._build.context.scheduler.counting_file("coq"):
                for needed in self._needs[file]:
                    await tasks[needed]
                await self._provide(file)

        try:
            for file in TopologicalSorter(self._needs).static_order():
                tasks[file] = asyncio.create_task(provide(file))
        except CycleError as error:
            cycle = " and ".join(map(shown, error.args[1][1:]))
            raise OutputError(f"these files require each other: {cycle}") from error
        for ended in await asyncio.gather(*tasks.values(), return_exceptions=True):
            if isinstance(ended, OutputError) and self._build.broken:
                raise OutputError("\n".join(self._build.broken.values())) from ended
            if ended is not None:
                raise ended
        return self._theorems()

    def _key(self, file: Path) -> str:
        """Coq takes a file only with the very libraries that it was compiled with."""
        text, snapshot = self._files[file], self._build.snapshot
        libraries = {self._modules[one]: self._hashes[one] for one in self._needs[file]}
        others = _READS_OTHER_SOURCES.search(source.without_comments(text)) and snapshot.digest
        return digest_of(snapshot.relative(file), text, self._build.options, libraries, others)

    async def _provide(self, file: Path) -> None:
        key, build = self._key(file), self._build
        cache = None if file in self._from_source else self._cache
        shared = _COMPILED.setdefault(build.context.scheduler, {})
        job = (file, key, build.limits)
        if cache and self._use_cache and job not in shared and (library := cache.get(key)):
            compiled, self.used_the_cache = _Compiled(library), True
        else:
            if first := job not in shared:
                shared[job] = asyncio.create_task(self._compile_what_holds(file))
            compiled = await shared[job]
            build.broken |= compiled.broken
            if compiled.error:
                raise compiled.error
            if cache and first and not compiled.broken:
                cache.put(key, compiled.library)
        build.copy_of(file).with_suffix(".vo").write_bytes(compiled.library)
        self._hashes[file] = hashlib.sha256(compiled.library).hexdigest()
        self._indexes[file] = compiled.index

    async def _compile_what_holds(self, file: Path) -> _Compiled:
        """A broken lemma is assumed, so that the gate refuses just the theorems that rest on it."""
        build, text, compiled = self._build, self._files[file], _Compiled()
        name, copy = build.snapshot.relative(file), build.copy_of(file)
        while True:
            try:
                await build.run("coqc", ["-q", f"./{name}"], name)
                break
            except OutputError as error:
                broken = broken_proof(text, str(error))
                if not broken or len(build.broken | compiled.broken) >= _MOST_BROKEN:
                    compiled.error = OutputError(in_plain_words(str(error)))
                    return compiled
            compiled.broken[self._modules[file], broken.lemma] = broken.explanation
            text = broken.without_proof
            copy.write_text(text, encoding="utf-8", errors="surrogateescape")
        try:
            compiled.library = copy.with_suffix(".vo").read_bytes()
            compiled.index = copy.with_suffix(".glob").read_text(errors="replace")
        except OSError:
            compiled.error = OutputError(f"coqc did not compile {self._modules[file]}")
        return compiled

    def _theorems(self) -> list[str]:
        index = "".join(self._indexes.get(file, "") for file in self._theorem_files)
        found = re.findall(r"^(?:prf|thm) \S+ (\S+) (\S+)$", index, re.MULTILINE)
        return [name if inside == "<>" else f"{inside}.{name}" for inside, name in found]
