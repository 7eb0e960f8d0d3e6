"""Fetches a published archive, checks its hash, and unpacks it."""

import hashlib
import http.client
import queue
import shutil
import tarfile
import tempfile
import threading
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from kemproof.base.errors import ProverAbsentError
from kemproof.engine.cache import cache_folder

CONNECT_SECONDS = 8.0


@dataclass(frozen=True)
class Archive:
    """A pinned .tar.gz or .zip with one program and the files that lie beside it."""

    url: str
    sha256: str
    program: str

    @property
    def executable(self) -> Path:
        """Where the program is, once installed."""
        return cache_folder() / "provers" / f"{self.program}-{self.sha256[:12]}" / self.program


def install(archive: Archive) -> None:
    """Installs the archive whole, or raises ProverAbsentError and leaves nothing behind."""
    target = archive.executable.parent
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            download, unpacked = Path(scratch, "archive"), Path(scratch, "unpacked")
            _fetch(archive, download)
            unpacked.mkdir()
            for name, content in _members(download):
                with (unpacked / PurePosixPath(name).name).open("wb") as file:
                    shutil.copyfileobj(content, file)
            if not (unpacked / archive.program).is_file():
                raise ProverAbsentError(f"{archive.url} holds no program `{archive.program}`")
            (unpacked / archive.program).chmod(0o755)
            if not archive.executable.is_file():
                shutil.rmtree(target, ignore_errors=True)  # what is left of an earlier copy
                unpacked.rename(target)
    except (OSError, http.client.HTTPException, tarfile.TarError, zipfile.BadZipFile) as error:
        cause = error.reason if type(error) is urllib.error.URLError else error
        raise ProverAbsentError(f"cannot download {archive.url}: {cause}") from error


def _connect(url: str) -> http.client.HTTPResponse:
    """Opens the URL in a thread, since a socket's timeout does not cover the name look-up."""
    answers: queue.Queue[http.client.HTTPResponse | Exception] = queue.Queue()

    def attempt() -> None:
        try:
            answers.put(urllib.request.urlopen(url, timeout=4 * CONNECT_SECONDS))
        except (OSError, http.client.HTTPException) as error:
            answers.put(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        answer = answers.get(timeout=CONNECT_SECONDS)
    except queue.Empty:
        raise TimeoutError(f"no answer within {CONNECT_SECONDS:g} s") from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _fetch(archive: Archive, path: Path) -> None:
    with _connect(archive.url) as response, path.open("w+b") as file:
        promised = response.length
        shutil.copyfileobj(response, file)
        if promised is not None and file.tell() < promised:
            raise ProverAbsentError(
                f"the download of {archive.url} was cut off at {file.tell()} of {promised} bytes"
            )
        file.seek(0)
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found != archive.sha256:
        raise ProverAbsentError(
            f"{archive.url} has the wrong hash: sha256 is {found}, and {archive.sha256} is pinned"
        )


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The regular files of the archive. The caller uses only the last part of each name."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield info.filename, zipped.open(info)
        return
    with tarfile.open(path) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, content
