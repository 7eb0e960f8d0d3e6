"""Finds Tamarin and Maude, or downloads their published archives."""

import os
import platform
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from kemproof import download
from kemproof.download import Archive
from kemproof.errors import ProverAbsentError
from kemproof.provers.base import Installation, version_output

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
  macOS             brew install tamarin-prover/tap/tamarin-prover
  by hand           put tamarin-prover 1.10.0 or 1.12.0, and maude 3.4 or 3.5.1, on PATH"""


def _absent(cause: object) -> ProverAbsentError:
    return ProverAbsentError(f"{cause}\n{_HOW_TO_INSTALL}")


def _supported(
    archive: Archive, versions: tuple[str, ...], version_of: Callable[[str], str]
) -> tuple[str, str]:
    """The path and version of the program: from PATH, or else as downloaded."""
    on_path = shutil.which(archive.program)
    paths = [os.path.abspath(on_path)] if on_path else []
    if archive.executable.is_file():
        paths.append(str(archive.executable))
    causes = []
    for path in paths:
        version = version_of(path)
        if version in versions:
            return path, version
        causes.append(
            f"{path} is version {version}, which is not supported"
            if version
            else f"{path} does not run, or does not give its version"
        )
    raise ProverAbsentError("; ".join(causes) or f"{archive.program} is not on PATH")


def _find_maude() -> tuple[str, str]:
    return _supported(MAUDE, MAUDE_VERSIONS, lambda path: version_output([path, "--version"]))


def _environment(maude: str) -> dict[str, str]:
    """Tamarin needs a UTF-8 locale, and a downloaded Maude must be told where its prelude is."""
    folder = str(Path(maude).parent)
    environment = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
    if maude == str(MAUDE.executable):
        environment |= {"MAUDE_LIB": folder, "PATH": os.pathsep.join([folder, *os.get_exec_path()])}
    return environment


def _find_tamarin(environment: dict[str, str]) -> tuple[str, str]:
    def version_of(path: str) -> str:
        output = version_output([path, "--version"], {**os.environ, **environment})
        found = re.search(r"^tamarin-prover (\d[\w.]*)", output, re.MULTILINE)
        return found[1] if found else ""

    return _supported(TAMARIN, TAMARIN_VERSIONS, version_of)


def find() -> Installation:
    try:
        if not (shutil.which(TAMARIN.program) or TAMARIN.executable.is_file()):
            raise ProverAbsentError(f"{TAMARIN.program} is not on PATH")
        maude, maude_version = _find_maude()
        environment = _environment(maude)
        tamarin, version = _find_tamarin(environment)
    except ProverAbsentError as error:
        raise _absent(error) from error
    description = f"Tamarin {version} with Maude {maude_version}"
    return Installation(version, (tamarin, f"--with-maude={maude}"), description, environment)


def install() -> None:
    """Downloads whichever of the two programs is lacking."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise _absent("the pinned archives are for Linux on x86-64")
    try:
        _download_unless_found(MAUDE, _find_maude)
        _download_unless_found(TAMARIN, lambda: _find_tamarin(_environment(_find_maude()[0])))
    except ProverAbsentError as error:
        raise _absent(error) from error


def _download_unless_found(archive: Archive, find_program: Callable[[], object]) -> None:
    try:
        find_program()
    except ProverAbsentError:
        print(f"Downloading {archive.url}", file=sys.stderr)
        download.install(archive)
