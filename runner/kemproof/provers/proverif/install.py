"""Finds ProVerif, or has Nix fetch its prebuilt package."""

import os
import re
import shutil
import sys
from pathlib import Path

from kemproof.cache import cache_folder
from kemproof.errors import ProverAbsentError
from kemproof.provers.base import Installation
from kemproof.provers.packages import complaint_of, kept, reply_of

VERSION = "2.05"
PACKAGE = "nixpkgs/nixos-25.05#proverif"

_HOW_TO_INSTALL = f"""\
To install ProVerif, of which its makers publish no Linux binary:
  with Nix   kemproof setup --prover proverif   (fetches the prebuilt package of Nixpkgs)
  by hand    put proverif {VERSION} on PATH"""


def _absent(cause: str) -> ProverAbsentError:
    return ProverAbsentError(f"{cause}\n{_HOW_TO_INSTALL}")


def _link() -> Path:
    """Nix keeps the package for as long as this link to it exists."""
    return cache_folder() / "provers" / f"proverif-{VERSION}"


def _fetched() -> Path:
    return _link() / "bin" / "proverif"


def _search() -> Installation | str:
    """The program from PATH, or else as Nix fetched it, or why neither will do."""
    on_path = shutil.which("proverif")
    paths = [os.path.abspath(on_path)] if on_path else []
    if fetched := _fetched().is_file():
        paths.append(os.path.abspath(_fetched()))
    causes = []
    for path in paths:
        reply = reply_of([path, "-help"])
        version = re.match(r"Proverif (\S+)\. ", reply.stdout)
        if version and version[1] == VERSION:
            return Installation(VERSION, (path,), f"ProVerif {VERSION}")
        causes.append(
            f"{path} is version {version[1]}, and only {VERSION} is supported"
            if version
            else reply.no_version(path)
        )
    if fetched:
        causes.append(kept(_link()))
    return "\n".join(causes) or "proverif is not on PATH"


def find() -> Installation:
    found = _search()
    if isinstance(found, str):
        raise _absent(found)
    return found


def install() -> None:
    """With no build jobs allowed, Nix fetches the package or fails. It is fetched only once."""
    cause = _search()
    if isinstance(cause, Installation):
        return
    if _fetched().is_file():
        raise _absent(cause)
    nix = shutil.which("nix")
    if nix is None:
        raise _absent(f"{cause}\nthere is no nix to fetch it with")
    print(f"Installing ProVerif with Nix: {PACKAGE}", file=sys.stderr)
    try:
        _link().parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _absent(f"cannot make {_link().parent}: {error.strerror}") from error
    command = [
        *(nix, "--extra-experimental-features", "nix-command flakes", "build", PACKAGE),
        *("--max-jobs", "0", "--builders", "", "--out-link", str(_link())),
    ]
    if (complaint := complaint_of(command, {})) is not None:
        raise _absent(f"{cause}\nNix could not fetch a prebuilt ProVerif: {complaint}")
