"""Reads [specification]."""

from kemproof.base.toml_reader import Table
from kemproof.claims.types import Specification


def read_specification(table: Table) -> Specification:
    table.allow_only("folder", "sources", "generated", "command", "needs", "ignores_rust_comments")
    lists = {key: table.words(key, r"[^\0]+") for key in ("sources", "generated", "command")}
    for key, words in lists.items():
        if not words:
            raise table.error(key, f"`{key}` must be a list with at least one entry")
    sources, generated = (_globs(table, key, lists[key]) for key in ("sources", "generated"))
    folder = table.name("folder", r"[^\0]+", "a path", ".").replace("\\", "/")
    return Specification(
        table.place(),
        (table.file.parent / folder).resolve(),
        sources,
        generated,
        lists["command"],
        table.text("needs", ""),
        table.flag("ignores_rust_comments"),
    )


def _globs(table: Table, key: str, words: tuple[str, ...]) -> tuple[str, ...]:
    globs = tuple(word.replace("\\", "/") for word in words)
    for glob in globs:
        if any(part in ("", ".") or "**" in part != "**" for part in glob.split("/")):
            raise table.error(key, f"`{glob}` must be a relative path, such as `src/**/*.rs`")
    return globs


def with_neighbours(specification: Specification) -> list[Specification]:
    """It, and those of the claims files beside it whose files the same command writes."""
    found = [specification]
    own = specification.place.file
    for path in sorted(own.parent.glob("*.toml")):
        if path.name != own.name and path.with_suffix(".extraction.json").exists():
            root = Table.read(path)
            found += [read_specification(root.table(key)) for key in root if key == "specification"]
    run = (specification.folder, specification.command)
    return [one for one in found if (one.folder, one.command) == run]
