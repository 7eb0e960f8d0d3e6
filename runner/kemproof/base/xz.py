"""Files that are compressed with xz."""

from pathlib import Path
from types import ModuleType

from kemproof.base.errors import InputError
from kemproof.base.files import MIB, read_bytes, shown, write_bytes


def _lzma(path: Path) -> ModuleType:
    """Imported late, so that a Python that was built without it can still prove."""
    try:
        import lzma
    except ImportError as error:
        raise InputError(f"{shown(path)}: this needs a Python with its `lzma` module") from error
    return lzma


def read_xz(path: Path, most_mib: int) -> bytes:
    lzma, limit = _lzma(path), most_mib * MIB
    unpacker = lzma.LZMADecompressor(memlimit=limit)
    try:
        data: bytes = unpacker.decompress(read_bytes(path, most_mib), limit + 1)
    except lzma.LZMAError as error:
        raise InputError(f"{shown(path)}: cannot unpack it: {error}") from error
    if len(data) > limit:
        raise InputError(f"{shown(path)}: it unpacks past the limit of {most_mib} MiB")
    if not unpacker.eof:
        raise InputError(f"{shown(path)}: it is cut off")
    return data


def write_xz(path: Path, data: bytes, preset: int = 6) -> None:
    write_bytes(path, _lzma(path).compress(data, preset=preset))
