"""Runs a package manager on behalf of an adapter."""

import os
import subprocess
from collections.abc import Mapping, Sequence

_SECONDS = 1800


def complaint_of(command: Sequence[str], environment: Mapping[str, str]) -> str | None:
    """Runs the command with no input, and returns its last words if it fails."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS,
            check=False,
            env={**os.environ, **environment},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return None if done.returncode == 0 else done.stderr.strip().rpartition("\n")[2]
