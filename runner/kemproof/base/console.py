"""Standard output and error, which may be closed or full."""

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from kemproof.base.errors import Exit, InputError, KemproofError
from kemproof.base.text import plain


class ReaderGoneError(KemproofError):
    """The pipe was closed at its other end, as `head` does. There is nobody to tell."""

    status = Exit.FAILED


@dataclass
class _Console:
    deferring: bool = False
    failure: KemproofError | None = None


_console = _Console()


def say(text: str = "", file: TextIO | None = None) -> None:
    write(f"{plain(text)}\n", file)


def write(text: str, file: TextIO | None = None) -> None:
    """After a failure, all that is written to the stream is dropped."""
    stream = file or sys.stdout
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if stream is sys.stderr:
            return
        _console.failure = (
            ReaderGoneError()
            if isinstance(error, BrokenPipeError)
            else InputError(f"cannot write to standard output: {error.strerror}")
        )
        if not _console.deferring:
            raise _console.failure from error


@contextlib.contextmanager
def outlasting_its_reader() -> Iterator[None]:
    """For work that has files to write: it goes on to its end when standard output fails.

    A full output is an error after that. A closed pipe is none.
    """
    _console.deferring, _console.failure = True, None
    try:
        yield
    finally:
        _console.deferring = False
    if isinstance(_console.failure, InputError):
        raise _console.failure
