"""Reading what people saved, and writing without losing what was there."""

import contextlib
import errno
import fcntl
import json
import os
import stat
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import InputError

MIB = 1 << 20
LARGEST_FILE_MIB = 16
"""The limit on a claims file, a record and each file of a model."""
_STANDARD_STREAMS = (1, 2)


def shown(path: Path) -> str:
    """The path as a user would type it from here."""
    absolute = Path(os.path.abspath(path))
    here = Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


@dataclass(frozen=True)
class Place:
    """A file, and a line in it if one is known."""

    file: Path
    line: int | None = None

    def __str__(self) -> str:
        return shown(self.file) if self.line is None else f"{shown(self.file)}:{self.line}"


def read_bytes(path: Path, most_mib: int = LARGEST_FILE_MIB) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_mib * MIB + 1)
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot read it: {error.strerror}") from error
    if len(data) > most_mib * MIB:
        raise InputError(f"{shown(path)}: it is larger than the limit of {most_mib} MiB")
    return data


def read_text(path: Path, most_mib: int = LARGEST_FILE_MIB) -> str:
    """The file's text, with no byte-order mark and with plain line ends."""
    data = read_bytes(path, most_mib)
    try:
        return plain_line_ends(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        place = Place(path, data.count(b"\n", 0, error.start) + 1)
        raise InputError(f"{place}: this is not UTF-8 text; save the file as UTF-8") from error


def read_source(path: Path) -> str:
    """The text with plain line ends, so that a checkout with CRLF has the same hash."""
    return plain_line_ends(read_bytes(path).decode("utf-8-sig", "surrogateescape"))


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Writes through links, pipes and devices, and keeps a file's mode."""
    try:
        if stream := standard_stream(path):
            with open(stream, "wb", closefd=False) as file:
                file.write(data)
        elif path.exists() and (not path.is_file() or path.stat().st_nlink > 1):
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot write it: {error.strerror}") from error


def standard_stream(path: Path) -> int | None:
    """The descriptor of standard output or error, if that is where the path leads."""
    for stream in _STANDARD_STREAMS:
        with contextlib.suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(stream)):
                return stream
    return None


def _replace(path: Path, data: bytes) -> None:
    """In one step, so that an interrupted write leaves the old file."""
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".kemproof-{uuid.uuid4().hex}")
    try:
        draft.touch(mode=0o600 if old else 0o666, exist_ok=False)
        draft.write_bytes(data)
        if old:
            with contextlib.suppress(PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Waits until no other kemproof is rewriting files in the folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def json_text(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"
