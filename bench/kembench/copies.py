"""Copies of a checkout, and commands that are timed in them with an empty cache."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kembench.edits import Edit
from kemproof.base.errors import InputError, KemproofError
from kemproof.base.files import shown
from kemproof.base.git import git
from kemproof.engine.cache import cache_folder
from kemproof.engine.revision import export

# Under make or a git hook, a command would inherit their options and their repository.
_INHERITED = ("GIT_", "MAKE", "ARGS", "PROTOCOL", "VARIANT", "CARGO_TARGET_DIR")
_LINES_SHOWN = 15


@dataclass(frozen=True)
class Timed:
    command: str
    status: int
    seconds: float
    lines: list[tuple[float, str]]
    """Each line of output, with the second at which it came."""
    cached: bool
    """Whether it put anything into the cache, as each prover run does."""

    @property
    def complaint(self) -> str:
        last = [line for _, line in self.lines[-_LINES_SHOWN:]]
        return "\n".join([f"`{self.command}` ended with status {self.status}", *last])


@dataclass(frozen=True)
class Copy:
    """A repository of its own, whose one commit is what was copied."""

    folder: Path

    @classmethod
    @contextlib.contextmanager
    def of(cls, checkout: Path, revision: str | None = None) -> Iterator["Copy"]:
        """With no revision, the files as they now are, less those that git ignores."""
        with tempfile.TemporaryDirectory(prefix="kembench-") as scratch:
            copy = cls(Path(scratch).resolve() / "checkout")
            copy.folder.mkdir()
            if revision:
                export(checkout, revision, copy.folder)
            else:
                listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
                names = git(checkout, f"{shown(checkout)} is not a git checkout", *listing)
                for name in filter(lambda name: (checkout / name).is_file(), names.split("\0")):
                    (copy.folder / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(checkout / name, copy.folder / name)
            copy.git("init", "--quiet")
            copy.git("add", "--all")
            author = ("-c", "user.name=bench", "-c", "user.email=bench@example.org")
            copy.git(*author, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "-m", "Copy")
            yield copy

    def git(self, *words: str) -> None:
        self.must("git", *words)

    def restore(self) -> None:
        self.git("restore", ".")
        self.git("clean", "--quiet", "-d", "--force")

    def edit(self, edit: Edit) -> None:
        text = (self.folder / edit.file).read_text(encoding="utf-8")
        if text.count(edit.old) != 1:
            raise InputError(f"{edit.file} must hold `{edit.old}` exactly once, to be edited")
        (self.folder / edit.file).write_text(text.replace(edit.old, edit.new), encoding="utf-8")

    def prepend(self, name: str, line: str) -> None:
        path = self.folder / name
        path.write_bytes(line.encode() + path.read_bytes())

    def must(self, *command: str) -> Timed:
        timed = self.run(command)
        if timed.status:
            raise KemproofError(timed.complaint)
        return timed

    def run(self, command: Sequence[str], cap: float = threading.TIMEOUT_MAX) -> Timed:
        """At the cap it is told to end."""
        with tempfile.TemporaryDirectory(dir=self.folder.parent) as scratch:
            cache = Path(scratch) / "cache"
            cache.mkdir()
            (cache / "provers").symlink_to(cache_folder() / "provers")
            own = {name: it for name, it in os.environ.items() if not name.startswith(_INHERITED)}
            own |= {"KEMPROOF_CACHE": str(cache), "TMPDIR": scratch}
            status, lines, seconds = _watch(command, self.folder, own, cap)
            cached = any(path.name != "provers" for path in cache.iterdir())
            return Timed(shlex.join(command), status, seconds, lines, cached)


def _watch(
    command: Sequence[str], folder: Path, environment: dict[str, str], cap: float
) -> tuple[int, list[tuple[float, str]], float]:
    started = time.monotonic()
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            process_group=0,
        )
    except OSError as error:
        raise KemproofError(f"cannot run {command[0]}: {error.strerror}") from error

    def interrupt() -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)

    timer = threading.Timer(cap, interrupt)
    timer.start()
    with process:
        try:
            lines = [(time.monotonic() - started, line.rstrip()) for line in process.stdout or ()]
            return process.wait(), lines, time.monotonic() - started
        finally:
            timer.cancel()
            if process.poll() is None:
                interrupt()
