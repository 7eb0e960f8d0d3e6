"""Runs a package manager on behalf of an adapter, or a prover to see whether it starts."""

import errno
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import ProverAbsentError

_INSTALL_SECONDS = 1800
_START_SECONDS = 60
_MOST_LINES = 8
_MOST_COLUMNS = 300


@dataclass(frozen=True)
class Reply:
    stdout: str = ""
    stderr: str = ""
    failure: str | None = None
    """How the program ended, unless that was with status 0."""

    def cause(self, headline: str) -> str:
        """The headline, how the program ended, and the last lines of its own words."""
        lines = [line for line in f"{self.stdout}\n{self.stderr}".splitlines() if line.strip()]
        words = [f"  {line[:_MOST_COLUMNS]}" for line in lines[-_MOST_LINES:]]
        return "\n".join([f"{headline}: {self.failure}" if self.failure else headline, *words])

    def no_version(self, program: object) -> str:
        """Why a program whose version is not in this reply cannot be used."""
        what = "does not run" if self.failure else "does not give its version"
        return self.cause(f"{program} {what}")


def reply_of(
    command: Sequence[str],
    environment: Mapping[str, str] | None = None,
    *,
    folder: str | None = None,
    seconds: float = _START_SECONDS,
) -> Reply:
    """Runs the command with no input, and with these variables added to the environment."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
            check=False,
            cwd=folder,
            env={**os.environ, **(environment or {})},
        )
    except subprocess.TimeoutExpired:
        return Reply(failure=f"no answer within {seconds:g} s")
    except OSError as error:
        return Reply(failure=_refusal(command[0], error))
    return Reply(done.stdout.strip(), done.stderr.strip(), _ending(done.returncode))


def _refusal(program: str, error: OSError) -> str:
    if error.errno == errno.ENOEXEC:
        return f"{error.strerror} (it is damaged, or built for another kind of machine)"
    if error.errno == errno.ENOENT and os.path.isfile(program):
        return f"{error.strerror} (the loader or interpreter that it names is missing)"
    return error.strerror or str(error)


def _ending(status: int) -> str | None:
    if status < 0:
        return signal.strsignal(-status) or f"signal {-status}"
    return f"exit status {status}" if status else None


def complaint_of(command: Sequence[str], environment: Mapping[str, str]) -> str | None:
    """Runs a package manager, and returns its last words if it fails."""
    reply = reply_of(command, environment, seconds=_INSTALL_SECONDS)
    return reply.failure and (reply.stderr.rpartition("\n")[2] or reply.failure)


def kept(path: object) -> str:
    """What to say of a prover that was fetched whole and cannot be used."""
    return f"Fetching it again would not help, so it is kept. To fetch it anew, delete {path}"


def supported_program(
    name: str,
    fetched: Path,
    home: Path,
    versions: Sequence[str],
    option: str,
    pattern: str,
    environment: Mapping[str, str] | None = None,
) -> tuple[str, str]:
    """The path and version of a program: from PATH, or else as it was fetched into `home`.

    `option` has it print its version, which `pattern` finds. Raises ProverAbsentError.
    """
    on_path = shutil.which(name)
    paths = [*filter(None, [on_path]), *([str(fetched)] if fetched.is_file() else [])]
    causes = []
    for path in map(os.path.abspath, paths):
        reply = reply_of([path, option], environment)
        found = re.search(pattern, reply.stdout, re.MULTILINE)
        if found and found[1] in versions:
            return path, found[1]
        why = "which is not supported" if versions[1:] else f"and only {versions[0]} is supported"
        causes.append(f"{path} is version {found[1]}, {why}" if found else reply.no_version(path))
    if fetched.is_file():
        causes.append(kept(home))
    raise ProverAbsentError("\n".join(causes) or f"{name} is not on PATH")
