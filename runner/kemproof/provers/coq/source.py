"""Reads a Coq project for its load paths, its dependencies, and where its theorems stand.

Coq builds from these files alone, so a dependency that is missed here is an error, never a gap.
"""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from kemproof.base.files import Place, read_source
from kemproof.engine.lemma_files import is_lemma_file
from kemproof.engine.prover import Declaration
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.text import blank

PROJECT_FILE = "_CoqProject"

_LOAD_PATH = re.compile(r'(?<!\S)(-[QR])\s+("[^"]*"|\S+)\s+("[^"]*"|\S+)')
_LEXEME = re.compile(r'\(\*|\*\)|"[^"]*"')
_REQUIRE = re.compile(r"(?:\bFrom\s+([\w'.]+)\s+)?\bRequire\s(.*?)\.(?:\s|$)", re.DOTALL)
_THEOREM = re.compile(
    r"\b(?:Theorem|Lemma|Corollary|Proposition|Fact|Remark|Example)\s+([\w']+)\s*(.*?)\.(?:\s|$)",
    re.DOTALL,
)


@dataclass(frozen=True)
class LoadPath:
    flag: str
    folder: Path
    prefix: str

    def module_of(self, file: Path) -> str:
        parts = file.relative_to(self.folder).with_suffix("").parts
        return ".".join(filter(None, [self.prefix, *parts]))


def load_paths(files: dict[Path, str], entry: Path) -> list[LoadPath]:
    """The -Q and -R options of the project file. Its other options could switch checks off."""
    found = [
        LoadPath(flag, Path(os.path.normpath(path.parent / folder.strip('"'))), prefix.strip('"'))
        for path, text in files.items()
        if path.name == PROJECT_FILE
        for flag, folder, prefix in _LOAD_PATH.findall(re.sub(r"#.*", "", text))
    ]
    if not any(entry.is_relative_to(one.folder) for one in found):
        found.append(LoadPath("-Q", entry.parent, ""))
    return found


def modules(paths: list[LoadPath], files: list[Path]) -> dict[Path, str]:
    """The logical name of each Coq file."""
    return {
        file: one.module_of(file)
        for one in paths
        for file in files
        if file.suffix == ".v" and file.is_relative_to(one.folder)
    }


def options(snapshot: Snapshot) -> list[str]:
    """The load paths that hold files of the snapshot, as Coq takes them in a copy of it."""
    paths = load_paths(snapshot.files, snapshot.model.file)
    files = modules(paths, list(snapshot.files))
    return [
        word
        for one in paths
        if any(file.is_relative_to(one.folder) for file in files)
        for word in (one.flag, os.path.relpath(one.folder, snapshot.root), one.prefix)
    ]


def required_by(text: str, names: dict[Path, str]) -> list[Path]:
    """The files that the text's Require commands may mean."""
    return [
        file
        for prefix, words in _requires(text)
        for word in words.split()
        for file, name in names.items()
        if f".{name}".endswith(f".{word}") and (not prefix or name.startswith(f"{prefix}."))
    ]


@lru_cache(maxsize=256)
def _requires(text: str) -> list[tuple[str, str]]:
    return _REQUIRE.findall(without_comments(text))


def theorem_files(files: dict[Path, str], entry: Path) -> list[Path]:
    """The entry file, and those of its own imports whose theorems follow from the claims."""
    generated = [path for path, text in files.items() if is_lemma_file(text)]
    names = modules(load_paths(files, entry), generated)
    return list(dict.fromkeys([entry, *(required_by(files[entry], names) if names else [])]))


def read_project(entry: Path) -> dict[Path, str]:
    """The file, the nearest project file above it, and all that it requires from the project."""
    above = [folder / PROJECT_FILE for folder in entry.parents if (folder / PROJECT_FILE).is_file()]
    files = {path: read_source(path) for path in above[:1]}
    paths = load_paths(files, entry)
    names = modules(paths, sorted(file for one in paths for file in one.folder.rglob("*.v")))
    pending = [entry]
    while pending:
        path = pending.pop()
        if path not in files:
            files[path] = read_source(path)
            pending += required_by(files[path], names)
    return files


@lru_cache(maxsize=256)
def without_comments(text: str) -> str:
    """The text with each comment blanked, so that all else stays on its line."""
    pieces = []
    depth = position = 0
    for found in _LEXEME.finditer(text):
        if found[0] == "(*":
            if depth == 0:
                pieces.append(text[position : found.start()])
                position = found.start()
            depth += 1
        elif found[0] == "*)" and depth:
            depth -= 1
            if depth == 0:
                pieces.append(blank(text[position : found.end()]))
                position = found.end()
    return "".join([*pieces, text[position:]])


@lru_cache(maxsize=64)
def _theorems(text: str) -> list[tuple[str, int, str]]:
    code = without_comments(text)
    return [
        (found[1], code.count("\n", 0, found.start()) + 1, " ".join(found[2].split()))
        for found in _THEOREM.finditer(code)
    ]


def declarations(file: Path, text: str, theorem: str) -> list[Declaration]:
    return [
        Declaration(Place(file, line), statement.removeprefix(": "))
        for name, line, statement in _theorems(text)
        if name == theorem
    ]
