"""Finds Tamarin and Maude, or downloads their published archives."""

import os
import platform
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from kemproof.base.errors import ProverAbsentError
from kemproof.engine.prover import Installation
from kemproof.provers import download
from kemproof.provers.download import Archive
from kemproof.provers.packages import supported_program

TAMARIN = Archive(
    "https://github.com/tamarin-prover/tamarin-prover/releases/download/1.12.0/"
    "tamarin-prover-1.12.0-linux64-ubuntu.tar.gz",
    "201be06f469e47cff554df6ca93db8366fc2c69d70c61fcbd1370a1074b469c6",
    "tamarin-prover",
)
MAUDE = Archive(
    "https://github.com/maude-lang/Maude/releases/download/Maude3.5.1/Maude-3.5.1-linux-x86_64.zip",
    "72ed1ca87e3b3d0dfc6ee1436baf154bf04c45ff97d521bec040c5e8dfc8f92c",
    "maude",
)
TAMARIN_VERSIONS = ("1.10.0", "1.12.0")
MAUDE_VERSIONS = ("2.7.1", "3.0", "3.1", "3.2.1", "3.2.2", "3.3", "3.3.1", "3.4", "3.5", "3.5.1")

_HOW_TO_INSTALL = """\
To install Tamarin and Maude:
  Linux on x86-64   kemproof setup --prover tamarin   (downloads the pinned archives)
  macOS             brew trust tamarin-prover/tap
                    brew install tamarin-prover/tap/tamarin-prover
  by hand           put tamarin-prover 1.10.0 or 1.12.0, and maude 3.4 or 3.5.1, on PATH"""


def _absent(cause: object) -> ProverAbsentError:
    return ProverAbsentError(f"{cause}\n{_HOW_TO_INSTALL}")


def _supported(
    archive: Archive, versions: tuple[str, ...], pattern: str, environment: Mapping[str, str]
) -> tuple[str, str]:
    name, fetched = archive.program, archive.executable
    return supported_program(
        name, fetched, fetched.parent, versions, "--version", pattern, environment
    )


def _find_maude() -> tuple[str, str]:
    return _supported(MAUDE, MAUDE_VERSIONS, r"\A(\d\S*)\Z", {})


def _environment(maude: str) -> dict[str, str]:
    """Tamarin needs a UTF-8 locale, and a downloaded Maude must be told where its prelude is."""
    folder = str(Path(maude).parent)
    environment = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
    if maude == str(MAUDE.executable):
        environment |= {"MAUDE_LIB": folder, "PATH": os.pathsep.join([folder, *os.get_exec_path()])}
    return environment


def _find_tamarin(environment: dict[str, str]) -> tuple[str, str]:
    return _supported(TAMARIN, TAMARIN_VERSIONS, r"^tamarin-prover (\d[\w.]*)", environment)


def _find() -> Installation:
    if not (
        shutil.which(TAMARIN.program) or TAMARIN.executable.is_file() or MAUDE.executable.is_file()
    ):
        raise ProverAbsentError(f"{TAMARIN.program} is not on PATH")
    maude, maude_version = _find_maude()
    environment = _environment(maude)
    tamarin, version = _find_tamarin(environment)
    description = f"Tamarin {version} with Maude {maude_version}"
    return Installation(version, (tamarin, f"--with-maude={maude}"), description, environment)


def find() -> Installation:
    try:
        return _find()
    except ProverAbsentError as error:
        raise _absent(error) from error


def install() -> None:
    """Downloads whichever of the two programs is lacking, unless it was downloaded before."""
    try:
        maude, _ = _found_or_downloaded(MAUDE, _find_maude)
        _found_or_downloaded(TAMARIN, lambda: _find_tamarin(_environment(maude)))
    except ProverAbsentError as error:
        raise _absent(error) from error


def _found_or_downloaded(
    archive: Archive, find_program: Callable[[], tuple[str, str]]
) -> tuple[str, str]:
    try:
        return find_program()
    except ProverAbsentError as error:
        if archive.executable.is_file():
            raise
        cause = str(error)
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise ProverAbsentError(f"{cause}\nthe pinned archives are for Linux on x86-64")
    print(f"Downloading {archive.url}", file=sys.stderr)
    try:
        download.install(archive)
    except ProverAbsentError as error:
        raise ProverAbsentError(f"{cause}\n{error}") from error
    return find_program()
