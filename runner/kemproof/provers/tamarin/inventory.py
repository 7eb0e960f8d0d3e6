"""What a new claims file needs to know of a theory."""

import re
from collections.abc import Mapping
from pathlib import Path

from kemproof.base.files import read_source
from kemproof.base.toml_writer import Value
from kemproof.claims.types import Limits
from kemproof.engine.prover import Context, Found
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.equivalence import lemmas_to_claim
from kemproof.provers.tamarin.items import declared
from kemproof.provers.tamarin.load import load_diff_theory, load_theory, needs_diff
from kemproof.provers.tamarin.source import (
    declarations,
    included_files,
    read_theory,
    same_formula,
    without_comments,
)
from kemproof.provers.text import comment_above, is_for_m4

_IMPORT = re.compile(r"^\s*(?:from\s+([\w.]+)\s+)?import\s+\(?([\w., ]+)", re.MULTILINE)


def likely_settings(file: Path, given: Mapping[Path, str]) -> dict[str, Value | list[Path]]:
    files = read_theory(file, given)
    oracles = files.keys() - {file, *included_files(files)}
    settings: dict[str, Value | list[Path]] = {"files": _imports_of(sorted(oracles))}
    return settings | {"preprocess": ["m4"] if is_for_m4(file, files[file]) else []}


def _imports_of(oracles: list[Path]) -> list[Path]:
    """The Python modules that they load from their own folders."""
    found = [(oracle.parent, oracle) for oracle in oracles]
    for folder, path in found:
        for package, names in _IMPORT.findall(read_source(path)):
            for name in names.split(","):
                parts = [part for part in (*package.split("."), *re.findall(r"\w+", name)) if part]
                for length in range(1, len(parts) + 1):
                    module = folder.joinpath(*parts[:length])
                    options = (module.with_suffix(".py"), module / "__init__.py")
                    found += [
                        (folder, it) for it in options if it.is_file() and (folder, it) not in found
                    ]
    return sorted({path for _, path in found} - {*oracles})


async def inventory(context: Context, snapshot: Snapshot, limits: Limits) -> list[Found]:
    if await needs_diff(context, snapshot, limits):
        names = lemmas_to_claim(snapshot, await load_diff_theory(context, snapshot, limits))
    else:
        names = list((await load_theory(context, snapshot, limits)).lemmas)
    return [Found(name, _statement(snapshot, name), _comment(snapshot, name)) for name in names]


def _statement(snapshot: Snapshot, lemma: str) -> str | None:
    """None if Tamarin makes the lemma up, or if flags or sides give it several."""
    written = [one.statement for one in declarations(snapshot.files, lemma)]
    return written[0] if written and all(same_formula(one, written[0]) for one in written) else None


def _comment(snapshot: Snapshot, lemma: str) -> str:
    for item in declared(snapshot, "lemma", "diffLemma"):
        if item.name == lemma:
            text = snapshot.files[item.path]
            code = re.sub(r"\w+(?=\{\*)", lambda word: " " * len(word[0]), text)
            return comment_above(text, without_comments(code), item.offset - len(item.keyword))
    return ""
