"""Finds EasyCrypt, or has Docker fetch its makers' image, and says how to call either."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kemproof.cache import cache_folder
from kemproof.claims import Limits
from kemproof.errors import ProverAbsentError
from kemproof.files import write_text
from kemproof.provers.base import Installation, version_output
from kemproof.provers.packages import complaint_of

VERSION = "r2026.06"
IMAGE = f"ghcr.io/easycrypt/ec-test-box:{VERSION}"
LIBRARY_DIGEST = "41a81697840ade4bcb3b9cafc388bae5053af8d49cba9860568828d66450e560"
"""Of that release's library. It tells the release of a build that does not know its own."""

_SOLVERS = {"Z3": "4.13", "CVC5": "1.1"}
"""The series to prefer where several versions are installed, as they are in the image."""
_MOUNT = "/proofs"

_HOW_TO_INSTALL = f"""\
To install EasyCrypt, which its makers publish prebuilt only as a container image:
  with Docker   kemproof setup --prover easycrypt   (fetches {IMAGE})
  by hand       put easycrypt {VERSION} on PATH, with Z3 and CVC5, and run `easycrypt why3config`"""


@dataclass(frozen=True)
class EasyCryptInstallation(Installation):
    """Its command is easycrypt, or docker if it has an image."""

    solvers: tuple[str, ...] = ()
    why3_configuration: str | None = None
    image: str | None = None

    def command_line(self, words: Sequence[str], folder: Path, limits: Limits) -> list[str]:
        """Runs `easycrypt WORDS` in the folder."""
        if self.image:
            # A container outlives the client that the scheduler stops, so it has caps of its own.
            return [
                *(*self.command, "run", "--rm", "--interactive", "--network", "none"),
                *("--memory", f"{limits.memory_mib}m", "--workdir", _MOUNT),
                *("--volume", f"{folder}:{_MOUNT}:ro", self.image),
                *("timeout", "--signal", "KILL", str(limits.seconds + 1)),
                *("opam", "exec", "--", "easycrypt", *words),
            ]
        why3 = ["-why3", self.why3_configuration] if self.why3_configuration else []
        return [*self.command, *words, *why3]


def _absent(cause: str) -> ProverAbsentError:
    return ProverAbsentError(f"{cause}\n{_HOW_TO_INSTALL}")


def _receipt() -> Path:
    """Holds the id of the image that was fetched. Without it, Docker is never called."""
    return cache_folder() / "provers" / f"easycrypt-{VERSION}.image"


def find() -> Installation:
    """The program from PATH, or else the image."""
    program = shutil.which("easycrypt")
    try:
        if program is None:
            raise _absent("easycrypt is not on PATH")
        return _program(os.path.abspath(program))
    except ProverAbsentError:
        if not _receipt().is_file():
            raise
    docker, image = shutil.which("docker"), _receipt().read_text(errors="replace").strip()
    if docker is None or not image or _image_id(docker, image) != image:
        raise _absent(f"{IMAGE} was fetched, but Docker does not run or no longer has it")
    solvers = tuple(f"{name}@{series}" for name, series in _SOLVERS.items())
    description = f"EasyCrypt {VERSION} in Docker"
    return EasyCryptInstallation(VERSION, (docker,), description, solvers=solvers, image=image)


def _image_id(docker: str, image: str) -> str:
    return version_output([docker, "image", "inspect", "--format", "{{.Id}}", image])


def _program(path: str) -> Installation:
    config = _configuration(path)
    found = re.search(r"^git-hash: (.+)$", config, re.MULTILINE)
    if found is None:
        raise _absent(f"{path} does not run, or does not give its version")
    library = re.search(r"<system>@(.+)/prelude$", config, re.MULTILINE)
    unnamed = found[1] == "n/a" and library and library_digest(Path(library[1])) == LIBRARY_DIGEST
    if found[1] != VERSION and not unnamed:
        raise _absent(f"{path} is version {found[1]}, and only {VERSION} is supported")
    solvers = []
    for name, series in _SOLVERS.items():
        versions = re.findall(rf"\b{name}@([\d.]+)", config)
        preferred = [one for one in versions if one.startswith(f"{series}.")]
        solvers += [f"{name}@{one}" for one in (preferred or versions)[-1:]]
    if not solvers:
        raise _absent(f"{path} knows neither Z3 nor CVC5")
    why3 = re.search(r"^why3 configuration file\n\s*(/.+)$", config, re.MULTILINE)
    description = f"EasyCrypt {VERSION} with {', '.join(solvers).replace('@', ' ')}"
    return EasyCryptInstallation(
        VERSION,
        (path,),
        description,
        solvers=tuple(solvers),
        why3_configuration=why3[1] if why3 else None,
    )


def _configuration(path: str) -> str:
    try:
        return subprocess.run(
            [path, "config"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd="/",
            text=True,
            errors="replace",
            timeout=60,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def library_digest(folder: Path) -> str:
    files = [file for file in folder.rglob("*") if file.suffix in (".ec", ".eca")]
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def install(*, registries_only: bool) -> None:
    if registries_only:
        raise _absent(f"there is no easycrypt {VERSION} on PATH, and no package registry has it")
    docker = shutil.which("docker")
    if docker is None:
        raise _absent(f"there is no easycrypt {VERSION} on PATH, and no docker to fetch it with")
    print(f"Installing EasyCrypt with Docker: {IMAGE}", file=sys.stderr)
    complaint = complaint_of([docker, "pull", "--platform", "linux/amd64", IMAGE], {})
    if complaint is not None:
        raise _absent(f"Docker could not fetch EasyCrypt: {complaint}")
    write_text(_receipt(), f"{_image_id(docker, IMAGE)}\n")
