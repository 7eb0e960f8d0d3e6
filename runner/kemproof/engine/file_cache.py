"""Files that a prover has compiled here. Those used longest ago make room for new ones."""

import contextlib
import gzip
import os
import zlib
from pathlib import Path

from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError
from kemproof.base.files import MIB, read_bytes, write_bytes

LARGEST_MIB = 512
"""For all files of one prover together."""


class FileCache:
    """An entry that is damaged, or that lies under another's name, is only a miss."""

    def __init__(self, folder: Path, scope: str) -> None:
        self._folder = folder
        self._scope = scope

    def _file(self, key: str) -> Path:
        return self._folder / f"{digest_of(self._scope, key)}.gz"

    def get(self, key: str) -> bytes | None:
        file = self._file(key)
        try:
            name, _, data = gzip.decompress(read_bytes(file, LARGEST_MIB)).partition(b"\n")
        except (InputError, OSError, EOFError, zlib.error):
            return None
        with contextlib.suppress(OSError):
            os.utime(file)
        return data if name == file.name.encode() else None

    def put(self, key: str, data: bytes) -> None:
        file = self._file(key)
        with contextlib.suppress(InputError, OSError):
            write_bytes(file, gzip.compress(b"\n".join([file.name.encode(), data]), 1, mtime=0))
            self._make_room()

    def _make_room(self) -> None:
        entries = [(path.stat(), path) for path in self._folder.glob("*.gz")]
        room = LARGEST_MIB * MIB
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            room -= status.st_size
            if room < 0:
                path.unlink(missing_ok=True)
