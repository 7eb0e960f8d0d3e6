"""Finds Coq or Rocq, as it is called from version 9 on, or installs Debian's package."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import ProverAbsentError
from kemproof.engine.prover import Installation
from kemproof.provers.packages import complaint_of, reply_of

_SUBCOMMANDS = {"coqc": "compile", "coqtop": "repl", "coqchk": "check"}
"""Coq's programs, and what `rocq` calls each."""
_LAUNCHERS = ("coqc", "rocq")

_INSTALL = ["apt-get", "install", "-y", "--no-install-recommends", "coq", "libcoq-stdlib"]
_HOW_TO_INSTALL = f"""\
To install Coq 8.16 to 8.20, or Rocq 9:
  macOS              brew install rocq
  Debian or Ubuntu   sudo {" ".join(_INSTALL)}"""


@dataclass(frozen=True)
class CoqInstallation(Installation):
    """Its command is rocq, or else coqc with the other programs beside it."""

    def program(self, name: str) -> list[str]:
        """The words that start coqc, coqtop or coqchk."""
        launcher = Path(self.command[0])
        if launcher.name == "rocq":
            return [str(launcher), _SUBCOMMANDS[name]]
        return [str(launcher.with_name(name))]


def _absent(cause: str) -> ProverAbsentError:
    return ProverAbsentError(f"{cause}\n{_HOW_TO_INSTALL}")


def _on_path() -> list[Path]:
    return [Path(found).absolute() for found in map(shutil.which, _LAUNCHERS) if found]


def find() -> Installation:
    """The first of coqc and rocq that is on PATH and will do."""
    causes = []
    for launcher in _on_path():
        try:
            return _installation(launcher)
        except ProverAbsentError as error:
            causes.append(str(error))
    raise _absent("\n".join(causes) or "coqc is not on PATH, and neither is rocq")


def _installation(launcher: Path) -> Installation:
    reply = reply_of([str(launcher), "--version"])
    found = re.search(r"(?:Coq|Rocq)\b.*, version ((\d+)\.(\d+)\S*)", reply.stdout)
    if found is None:
        raise ProverAbsentError(reply.no_version(launcher))
    version, major, minor = found[1], int(found[2]), int(found[3])
    if not (8, 16) <= (major, minor) <= (8, 20) and major != 9:
        raise ProverAbsentError(
            f"{launcher} is version {version}, and only 8.16 to 8.20 and 9 are supported"
        )
    if launcher.name == "coqc":
        for program in _SUBCOMMANDS:
            if not launcher.with_name(program).is_file():
                raise ProverAbsentError(f"there is no {program} beside {launcher}")
    name = "Rocq" if major == 9 else "Coq"
    return CoqInstallation(version, (str(launcher),), f"{name} {version}")


def install() -> None:
    """Runs apt-get as root, or through a sudo that asks for no password. It never prompts."""
    if _on_path():
        return  # one that is unsupported or cannot start would stay so; `find` says why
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
