"""Finds the files of an EasyCrypt project.

EasyCrypt sees these files and its own library alone, so a file that is missed here is an error,
never a gap.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from kemproof.base.files import read_source
from kemproof.provers.easycrypt import source
from kemproof.provers.text import beside

PROJECT_FILE = "easycrypt.project"
SUFFIXES = (".ec", ".eca")


def theory_of(file: Path) -> str:
    return file.stem[:1].upper() + file.stem[1:]


def setting(files: Mapping[Path, str], key: str) -> list[str]:
    """The values that the project file gives the key."""
    return [
        value
        for path, text in files.items()
        if path.name == PROJECT_FILE
        for value in re.findall(rf"^[ \t]*{key}[ \t]*=[ \t]*(.*\S)", text, re.MULTILINE)
    ]


def namespaces(files: Mapping[Path, str]) -> list[str]:
    """The names that `from NAME require` may use."""
    folders = [*setting(files, "idirs"), *setting(files, "rdirs")]
    return sorted({folder.partition(":")[0] for folder in folders if ":" in folder})


def required_by(text: str, files: Iterable[Path]) -> list[Path]:
    names = source.required(text)
    return [file for file in files if file.suffix in SUFFIXES and theory_of(file) in names]


def read_project(entry: Path) -> dict[Path, str]:
    """The file, the nearest project file above it, and all that it requires from the project."""
    above = [folder / PROJECT_FILE for folder in entry.parents if (folder / PROJECT_FILE).is_file()]
    files = {path: read_source(path) for path in above[:1]}
    candidates = set(entry.parent.glob("*.ec*"))
    for key, pattern in (("idirs", "*.ec*"), ("rdirs", "**/*.ec*")):
        for folder in setting(files, key):
            candidates.update(beside(above[0], folder.rpartition(":")[2]).glob(pattern))
    pending = [entry]
    while pending:
        path = pending.pop()
        if path not in files:
            files[path] = read_source(path)
            pending += required_by(files[path], sorted(candidates))
    return files
