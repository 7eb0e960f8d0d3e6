"""Commands that a report tells its reader to run."""

import os
import shlex
import shutil
import sys
from pathlib import Path


def command_line(words: list[str], claims_file: Path | None) -> str:
    """A kemproof command that works in the shell that started this one."""
    program = sys.argv[0]
    if os.path.basename(program) != "kemproof":
        start = [sys.executable, "-m", "kemproof"]
    else:
        start = ["kemproof" if shutil.which("kemproof") == program else program]
    return shlex.join([*start, *words, *(["--claims", str(claims_file)] if claims_file else [])])
