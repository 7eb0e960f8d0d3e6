"""Runs git."""

import os
import subprocess
from pathlib import Path

from kemproof.base.errors import InputError


def git(folder: Path, failure: str, *words: str, index: Path | None = None) -> str:
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(
            ["git", *words], cwd=folder, env=environment, capture_output=True, check=False
        )
    except OSError as error:
        raise InputError(f"this needs git, which cannot be run: {error.strerror}") from error
    if done.returncode:
        raise InputError(f"{failure}\n{os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")
