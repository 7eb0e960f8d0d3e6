"""Runs a model's preprocessor, such as m4 or cpp."""

import contextlib
import os
import re
import resource
import shlex
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.base.files import LARGEST_FILE_MIB, MIB, Place, plain_line_ends, shown

_MOST_SECONDS = 60
_MOST_ERROR_LINES = 10
_MEMORY_MIB = 4000
_LINE_MARKER = re.compile(r'#(?:line)? (\d+)(?: "(.*)"[ \d]*)?')


@dataclass(frozen=True)
class Preprocessed:
    text: str
    origins: tuple[Place, ...]
    """Where each line comes from, as far as the preprocessor says."""


def preprocess(command: tuple[str, ...], file: Path) -> Preprocessed:
    """Raises KemproofError if the command prints no whole model."""
    marks_lines = ["-s"] if Path(command[0]).name == "m4" else []
    words = [command[0], *marks_lines, *command[1:], f"./{file.name}"]
    try:
        output = _output_of(words, file.parent)
    except KemproofError as error:
        raise KemproofError(f"{shown(file)}: `{shlex.join(command)}` {error}") from error
    text = plain_line_ends(output.decode(errors="surrogateescape").replace("\ufeff", ""))
    lines, origins, place = [], [], Place(file)
    for line in text.split("\n"):
        if marker := _LINE_MARKER.fullmatch(line):
            source = os.path.normpath(file.parent / marker[2]) if marker[2] else place.file
            place = Place(Path(source), int(marker[1]))
        else:
            lines.append(line)
            origins.append(place)
            place = Place(place.file, place.line and place.line + 1)
    return Preprocessed("\n".join(lines), tuple(origins))


def _set_limits() -> None:
    for kind, mib in (
        (resource.RLIMIT_FSIZE, LARGEST_FILE_MIB),
        (resource.RLIMIT_DATA, _MEMORY_MIB),
    ):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (mib * MIB, mib * MIB))


def _output_of(command: list[str], folder: Path) -> bytes:
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                process_group=0,
                preexec_fn=_set_limits,
            )
        except OSError as error:
            raise KemproofError(f"cannot be run: {error.strerror}") from error
        try:
            status = process.wait(_MOST_SECONDS)
        except subprocess.TimeoutExpired:
            raise KemproofError(f"did not end within {_MOST_SECONDS} s") from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if stdout.seek(0, os.SEEK_END) >= LARGEST_FILE_MIB * MIB:
            raise KemproofError(f"prints more than the limit of {LARGEST_FILE_MIB} MiB")
        printed = stderr if status else stdout
        printed.seek(0)
        if status:
            lines = printed.read().decode(errors="replace").splitlines()[:_MOST_ERROR_LINES]
            raise KemproofError("\n".join([f"ended with status {status}", *lines]))
        return printed.read()
