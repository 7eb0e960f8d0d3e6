"""Finds EasyCrypt, or has Docker fetch its makers' image, and says how to call either."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import ProverAbsentError
from kemproof.base.files import write_text
from kemproof.claims.types import Limits
from kemproof.engine.cache import cache_folder
from kemproof.engine.prover import Installation
from kemproof.provers.packages import Reply, complaint_of, kept, reply_of

VERSION = "r2026.06"
IMAGE = f"ghcr.io/easycrypt/ec-test-box:{VERSION}"
LIBRARY_DIGEST = "41a81697840ade4bcb3b9cafc388bae5053af8d49cba9860568828d66450e560"
"""Of that release's library. It tells the release of a build that does not know its own."""

_SOLVERS = {"Z3": "4.13", "CVC5": "1.1"}
"""The series to prefer where several versions are installed, as they are in the image."""
_MOUNT = "/proofs"
_IN_IMAGE = ("opam", "exec", "--", "easycrypt")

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

    def chosen(self, named: Sequence[str]) -> list[str]:
        """The solvers to ask for, given those that a project names.

        To EasyCrypt a bare name means the newest version. Here it means the tested one, if any.
        """
        preferred = {solver.partition("@")[0]: solver for solver in self.solvers}
        return [preferred.get(name, name) for name in named] or list(self.solvers)

    def command_line(self, words: Sequence[str], folder: Path, limits: Limits) -> list[str]:
        """Runs `easycrypt WORDS` in the folder."""
        if self.image:
            # A container outlives the client that the scheduler stops, so it has caps of its own.
            return [
                *(*self.command, "run", "--rm", "--interactive", "--network", "none"),
                *("--memory", f"{limits.memory_mib}m", "--workdir", _MOUNT),
                *("--volume", f"{folder}:{_MOUNT}:ro", self.image),
                *("timeout", "--signal", "KILL", str(limits.seconds + 1)),
                *(*_IN_IMAGE, *words),
            ]
        why3 = ["-why3", self.why3_configuration] if self.why3_configuration else []
        return [*self.command, *words, *why3]


def _absent(cause: str) -> ProverAbsentError:
    return ProverAbsentError(f"{cause}\n{_HOW_TO_INSTALL}")


def _receipt() -> Path:
    """Holds the id of the image that was fetched. Without it, Docker is never called."""
    return cache_folder() / "provers" / f"easycrypt-{VERSION}.image"


def find() -> Installation:
    try:
        return _find()
    except ProverAbsentError as error:
        raise _absent(str(error)) from error


def _find() -> Installation:
    """The program from PATH, or else the image."""
    program = shutil.which("easycrypt")
    try:
        if program is None:
            raise ProverAbsentError("easycrypt is not on PATH")
        return _program(os.path.abspath(program))
    except ProverAbsentError as error:
        if not _receipt().is_file():
            raise
        cause = str(error)
    try:
        return _container(*_fetched())
    except ProverAbsentError as error:
        raise ProverAbsentError(f"{cause}\n{error}") from error


def _fetched() -> tuple[str, str]:
    """The path of Docker, and the id of the image that it fetched and still has."""
    docker, image = shutil.which("docker"), _receipt().read_text(errors="replace").strip()
    if docker is None:
        raise ProverAbsentError(f"{IMAGE} was fetched, but docker is not on PATH")
    reply = _inspect(docker, image or IMAGE)
    if not image or reply.stdout != image:
        gone = f"{IMAGE} was fetched, but Docker does not run or no longer has it"
        raise ProverAbsentError(reply.cause(gone))
    return docker, image


def _inspect(docker: str, image: str) -> Reply:
    return reply_of([docker, "image", "inspect", "--format", "{{.Id}}", image])


def _container(docker: str, image: str) -> Installation:
    reply = reply_of([docker, "run", "--rm", "--network", "none", image, *_IN_IMAGE, "config"])
    if reply.failure:
        raise ProverAbsentError(f"{reply.no_version(IMAGE)}\n{kept(_receipt())}")
    solvers = tuple(f"{name}@{series}" for name, series in _SOLVERS.items())
    description = f"EasyCrypt {VERSION} in Docker"
    return EasyCryptInstallation(VERSION, (docker,), description, solvers=solvers, image=image)


def _program(path: str) -> Installation:
    reply = reply_of([path, "config"], folder="/")
    config = f"{reply.stdout}\n{reply.stderr}"
    found = re.search(r"^git-hash: (.+)$", config, re.MULTILINE)
    if found is None:
        raise ProverAbsentError(reply.no_version(path))
    library = re.search(r"<system>@(.+)/prelude$", config, re.MULTILINE)
    unnamed = found[1] == "n/a" and library and library_digest(Path(library[1])) == LIBRARY_DIGEST
    if found[1] != VERSION and not unnamed:
        raise ProverAbsentError(f"{path} is version {found[1]}, and only {VERSION} is supported")
    solvers = []
    for name, series in _SOLVERS.items():
        versions = re.findall(rf"\b{name}@([\d.]+)", config)
        preferred = [one for one in versions if one.startswith(f"{series}.")]
        solvers += [f"{name}@{one}" for one in (preferred or versions)[-1:]]
    if not solvers:
        raise ProverAbsentError(f"{path} knows neither Z3 nor CVC5")
    why3 = re.search(r"^why3 configuration file\n\s*(/.+)$", config, re.MULTILINE)
    description = f"EasyCrypt {VERSION} with {', '.join(solvers).replace('@', ' ')}"
    return EasyCryptInstallation(
        VERSION,
        (path,),
        description,
        solvers=tuple(solvers),
        why3_configuration=why3[1] if why3 else None,
    )


def library_digest(folder: Path) -> str:
    files = [file for file in folder.rglob("*") if file.suffix in (".ec", ".eca")]
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def install(*, registries_only: bool) -> None:
    """Has Docker fetch the image, unless it still has the one that it fetched before."""
    try:
        _find()
    except ProverAbsentError as error:
        cause = str(error)
    else:
        return
    if _has_image():
        raise _absent(cause)
    if registries_only:
        raise _absent(f"{cause}\nno package registry has it")
    docker = shutil.which("docker")
    if docker is None:
        raise _absent(f"{cause}\nthere is no docker to fetch it with")
    print(f"Installing EasyCrypt with Docker: {IMAGE}", file=sys.stderr)
    complaint = complaint_of([docker, "pull", "--platform", "linux/amd64", IMAGE], {})
    if complaint is not None:
        raise _absent(f"{cause}\nDocker could not fetch EasyCrypt: {complaint}")
    reply = _inspect(docker, IMAGE)
    if reply.failure or not reply.stdout:
        raise _absent(reply.cause(f"Docker fetched {IMAGE}, and does not give its id"))
    write_text(_receipt(), f"{reply.stdout}\n")


def _has_image() -> bool:
    try:
        return _receipt().is_file() and bool(_fetched())
    except ProverAbsentError:
        return False
