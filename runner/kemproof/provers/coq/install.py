"""Finds Coq, or installs Debian's package."""

import os
import re
import shutil
import sys
from pathlib import Path

from kemproof.errors import ProverAbsentError
from kemproof.provers.base import Installation, version_output
from kemproof.provers.packages import complaint_of

OLDEST, NEWEST = (8, 16), (8, 20)
PROGRAMS = ("coqc", "coqtop", "coqchk")

_INSTALL = ["apt-get", "install", "-y", "--no-install-recommends", "coq"]
_HOW_TO_INSTALL = f"To install Coq on Debian or Ubuntu:\n  sudo {' '.join(_INSTALL)}"


def _absent(cause: str) -> ProverAbsentError:
    return ProverAbsentError(f"{cause}\n{_HOW_TO_INSTALL}")


def find() -> Installation:
    """The installation's command is coqc, and the other programs lie beside it."""
    on_path = shutil.which("coqc")
    if on_path is None:
        raise _absent("coqc is not on PATH")
    coqc = Path(on_path).absolute()
    for program in PROGRAMS:
        if not coqc.with_name(program).is_file():
            raise _absent(f"there is no {program} beside {coqc}")
    found = re.search(r"version ((\d+)\.(\d+)\S*)", version_output([str(coqc), "--version"]))
    if found is None:
        raise _absent(f"{coqc} does not run, or does not give its version")
    if not OLDEST <= (int(found[2]), int(found[3])) <= NEWEST:
        raise _absent(f"{coqc} is version {found[1]}, and only 8.16 to 8.20 are supported")
    return Installation(found[1], (str(coqc),), f"Coq {found[1]}")


def install() -> None:
    """Runs apt-get as root, or through a sudo that asks for no password. It never prompts."""
    if shutil.which("coqc"):
        return  # an unsupported Coq is first on PATH, and would stay there
    if not shutil.which("apt-get"):
        raise _absent("coqc is not on PATH, and neither is apt-get")
    as_root = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if as_root and _apt([*as_root, "apt-get", "--version"]) is not None:
        raise _absent("coqc is not on PATH, and installing it needs root")
    print(f"Installing Coq: {' '.join([*as_root, *_INSTALL])}", file=sys.stderr)
    _apt([*as_root, "apt-get", "update"])  # one broken source need not stop the install
    if (complaint := _apt([*as_root, *_INSTALL])) is not None:
        raise _absent(f"apt-get could not install Coq: {complaint}")


def _apt(command: list[str]) -> str | None:
    return complaint_of(command, {"DEBIAN_FRONTEND": "noninteractive"})
