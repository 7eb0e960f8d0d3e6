"""Finds ProVerif, or has Nix fetch its prebuilt package."""

import shutil
import sys
from pathlib import Path

from kemproof.base.errors import ProverAbsentError
from kemproof.engine.cache import cache_folder
from kemproof.engine.prover import Installation
from kemproof.provers.packages import complaint_of, supported_program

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


def _find() -> Installation:
    pattern = r"\AProverif (\S+)\. "
    path, _ = supported_program("proverif", _fetched(), _link(), [VERSION], "-help", pattern)
    return Installation(VERSION, (path,), f"ProVerif {VERSION}")


def find() -> Installation:
    try:
        return _find()
    except ProverAbsentError as error:
        raise _absent(str(error)) from error


def install() -> None:
    """With no build jobs allowed, Nix fetches the package or fails. It is fetched only once."""
    try:
        _find()
        return
    except ProverAbsentError as error:
        cause = str(error)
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
