"""Reading what people saved, and writing without losing what was there."""

import codecs
import json
import os
import uuid
from dataclasses import dataclass
from pathlib import Path

from kemproof.errors import InputError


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


def read_text(path: Path) -> str:
    """The file's text, with no byte-order mark and with plain line ends."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot read it: {error.strerror}") from error
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(path, data.count(b"\n", 0, error.start) + 1)
        raise InputError(f"{place}: this is not UTF-8 text; save the file as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so that an interrupted write leaves the old one."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot write it: {error.strerror}") from error


def json_text(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"
