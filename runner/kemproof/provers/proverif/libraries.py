"""Follows a model's @library lines."""

import contextlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from kemproof.base.files import read_source, shown
from kemproof.claims.types import Model
from kemproof.provers.proverif.syntax import Annotation, SourceError, parse, scan
from kemproof.provers.text import beside


def read_model(file: Path, given: Mapping[Path, str]) -> dict[Path, str]:
    """The file and its libraries. What is wrong with them is told when the model is checked."""
    files: dict[Path, str] = {}
    pending = [*given, file]
    while pending:
        path = pending.pop()
        if path not in files and path.is_file():
            files[path] = given[path] if path in given else read_source(path)
            with contextlib.suppress(SourceError):
                notes = scan(path, files[path])[1]
                pending += [_path(note) for note in notes if note.key == "library"]
    return files


def load_order(model: Model, files: Mapping[Path, str]) -> list[Path]:
    """Each file once, after its own libraries. The entry file is the last."""
    order: list[Path] = []

    def visit(path: Path, above: tuple[Path, ...]) -> None:
        for note in parse(path, files[path]).libraries:
            library = _path(note)
            if library in (*above, path):
                raise SourceError(note.place, f"{shown(library)} would have to load before itself")
            if library not in files:
                raise SourceError(note.place, f"there is no file {shown(library)}")
            if library not in order:
                visit(library, (*above, path))
        order.append(path)

    for path in (*model.libraries, model.file):
        if path not in order:
            visit(path, ())
    return order


def _path(note: Annotation) -> Path:
    name = note.value.replace("\\", "/")
    if not name.endswith(".pvl") or PurePosixPath(name).is_absolute() or not name.isprintable():
        raise SourceError(note.place, "@library takes one relative path that ends in .pvl")
    return beside(note.place.file, name)
