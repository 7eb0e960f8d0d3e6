"""The command line."""

import errno
import gc
import io
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kemproof.base.console import ReaderGoneError, say, write
from kemproof.base.errors import Exit, KemproofError
from kemproof.base.files import shown
from kemproof.cli.arguments import command_parser

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
"""Reading claims and models makes many objects, nearly all of which stay."""


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)
    try:
        try:
            args = command_parser().parse_args(argv)
        finally:
            write("")  # what argparse has left in the buffer
        return int(args.run(args))
    except ReaderGoneError as error:
        return error.status
    except KemproofError as error:
        say(f"kemproof: {error}", sys.stderr)
        return error.status
    except OSError as error:
        say(f"kemproof: {_cause(error)}", sys.stderr)
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED


def _cause(error: OSError) -> str:
    """Other writes name their own file, so one that runs out of room is of a temporary file."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return (
            f"cannot write in the temporary folder {tempfile.tempdir}: {error.strerror};"
            " make room there, or set TMPDIR"
        )
    where = f"{shown(Path(os.fsdecode(error.filename)))}: " if error.filename else ""
    return f"{where}{error.strerror or error}"
