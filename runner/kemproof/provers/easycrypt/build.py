"""Has EasyCrypt check each file of a project on its own, since it trusts what a file requires."""

import asyncio
import math
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from kemproof.base.digest import digest_of
from kemproof.base.files import Place, shown
from kemproof.claims.types import Limits
from kemproof.engine.prover import Context, OutputError, RunError
from kemproof.engine.scheduler import Finished, Job, Scheduler
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.easycrypt import bounds, keys, project, source
from kemproof.provers.easycrypt.install import EasyCryptInstallation

_SMT_SECONDS = 20
_MOST_ERROR_LINES = 25
_NO_SOLVER = rf"\1: install it, or take it out of `provers` in {project.PROJECT_FILE}"
_SETTINGS = ("XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "EC_IDIRS", "EC_RDIRS")

_CHECKS: WeakKeyDictionary[Scheduler, dict[str, asyncio.Task[float]]] = WeakKeyDictionary()
"""The checks of each run by their inputs, so that a file that models share is checked once."""


class Build:
    """A copy of the project in one folder. Raises RunError wherever EasyCrypt does not succeed."""

    def __init__(self, context: Context, snapshot: Snapshot, limits: Limits) -> None:
        self._context = context
        self._snapshot = snapshot
        self._limits = limits
        self.seconds = 0.0
        self.theories = _theories(snapshot)
        """The project's files, by the name of their theory."""
        self.folder = _folder(
            context, {one.name: snapshot.files[one] for one in self.theories.values()}
        )

    async def run(
        self,
        words: Sequence[str],
        label: str,
        priority: float,
        script: Path | None = None,
        *,
        empty: bool = False,
    ) -> Finished:
        """Runs `easycrypt WORDS` in the copy, or in an `empty` folder."""
        folder = _folder(self._context, {}) if empty else self.folder
        files, installation = self._snapshot.files, self._context.installation
        assert isinstance(installation, EasyCryptInstallation)
        options = ["-timeout", str(_SMT_SECONDS), "-max-provers", "2"]
        options += [word for name in project.namespaces(files) for word in ("-I", f"{name}:.")]
        solvers = installation.chosen(project.setting(files, "provers"))
        options += [word for solver in solvers for word in ("-p", solver)]
        command = installation.command_line([*words, *options], folder, self._limits)
        # The user's own settings could put theories in reach that nobody checks or hashes.
        hidden = {} if installation.image else dict.fromkeys(_SETTINGS, str(folder / "none"))
        job = Job(f"easycrypt {label}", command, folder, self._limits, priority, hidden, script)
        finished = await self._context.scheduler.run(job)
        if finished.stopped:
            raise RunError(finished.stopped)
        if finished.status != 0:
            output = finished.stderr or finished.stdout
            raise OutputError(self.complaint(output) or f"easycrypt failed on {label}")
        return finished

    def complaint(self, output: str) -> str:
        """EasyCrypt's errors, with the places of the user's own files."""
        lines = [
            line for line in output.splitlines() if not line.startswith(("P ", "E warning", "[W]"))
        ]
        text = "\n".join(line.removeprefix("E critical ") for line in lines).replace("\\n", "\n")
        text = re.sub(r"(?:\[error-0-0\])?(unknown prover \S+)", _NO_SOLVER, text)
        files = {file.name: file for file in self.theories.values()}

        def placed(at: re.Match[str]) -> str:
            if at[1] not in files:
                return at[0]
            file, line = files[at[1]], int(at[2])
            note = source.failure_note(self._snapshot.files[file], line)
            return "\n".join(filter(None, [note, str(Place(file, line))]))

        # A range starts where the command before it ended, so its last line says more.
        place = r"(?:\./)?(\w+\.eca?): (?:line \d+ \(\d+\) to )?line (\d+) \([\d-]+\)"
        text = re.sub(place, placed, text)
        return "\n".join([line for line in text.splitlines() if line.strip()][:_MOST_ERROR_LINES])

    def refuse_unsound_commands(self) -> None:
        refused = [
            f"{Place(file, line)}: {reason}"
            for file in self.theories.values()
            for line, reason in source.refusals(self._snapshot.files[file])
        ]
        refused += [f"{place}: {reason}" for place, reason in bounds.refusals(self._snapshot.files)]
        if refused:
            raise OutputError("\n".join(refused[:_MOST_ERROR_LINES]))

    async def check_each_file(self) -> None:
        checks = _CHECKS.setdefault(self._context.scheduler, {})
        # A file comes after those that it requires, so that the first error is the cause.
        inputs = {file: self._inputs(file) for file in self.theories.values()}
        tasks = []
        for file in sorted(inputs, key=lambda file: len(inputs[file])):
            key = digest_of(file.name, inputs[file], self._limits.seconds, self._limits.memory_mib)
            if key not in checks:
                checks[key] = asyncio.create_task(self._check(file, key))
            tasks.append(checks[key])
        for ended in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(ended, BaseException):
                raise ended
            self.seconds += ended

    def _inputs(self, file: Path) -> dict[str, str]:
        """The key of each file that the check of one reads."""
        files = self._snapshot.files
        found = [file, *(path for path in files if path.name == project.PROJECT_FILE)]
        for path in found:
            found += [one for one in project.required_by(files[path], files) if one not in found]
        return {path.name: keys.file_key(path, files[path]) for path in found}

    async def _check(self, file: Path, key: str) -> float:
        """The seconds that it took."""
        seconds = self._context.cache.get(("checked", key))
        if not isinstance(seconds, float):
            words = ["compile", "-no-eco", "-script", file.name]
            longest_first = math.log1p(len(self._snapshot.files[file]))
            with self._context.scheduler.counting_file("easycrypt"):
                seconds = (await self.run(words, file.name, longest_first)).seconds
            self._context.cache.put(("checked", key), seconds)
        return seconds


def _theories(snapshot: Snapshot) -> dict[str, Path]:
    entry = snapshot.model.file
    if entry.suffix != ".ec" or not re.fullmatch(r"[A-Za-z]\w*", entry.stem, re.ASCII):
        raise OutputError(f"{shown(entry)} is not a .ec file with the name of a theory")
    found: dict[str, Path] = {}
    for file in snapshot.files:
        if file.suffix in project.SUFFIXES:
            first = found.setdefault(project.theory_of(file), file)
            if first != file:
                raise OutputError(f"{shown(first)} and {shown(file)} are the same theory")
    return found


def _folder(context: Context, texts: dict[str, str]) -> Path:
    """A new folder with these files, which the image's own user can read too."""
    folder = Path(tempfile.mkdtemp(dir=context.scratch))
    # A project file of our own keeps EasyCrypt from looking for one further up.
    settings = {project.PROJECT_FILE: f"[general]\ntimeout = {_SMT_SECONDS}\n"}
    for name, text in (texts | settings).items():
        (folder / name).write_text(text, encoding="utf-8", errors="surrogateescape")
        (folder / name).chmod(0o644)
    folder.chmod(0o755)
    return folder
