"""Which models `kemproof init` looks at, and what the claims file is to say of each."""

import os
import shlex
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.files import read_source, shown
from kemproof.base.text import listed
from kemproof.base.toml_reader import Table
from kemproof.base.toml_writer import Value
from kemproof.claims import writer
from kemproof.claims.models import Models
from kemproof.claims.types import Evidence, Limits, Model
from kemproof.engine.prover import Prover
from kemproof.provers import PROVERS

_OPTIONS = {
    "defines": "--define",
    "preprocess": "--preprocess",
    "libraries": "--library",
    "files": "--file",
    "auto_sources": "--auto-sources",
    "heuristic": "--heuristic",
    "oracle": "--oraclename",
    "stop_on_trace": "--stop-on-trace",
}
_MARGIN = 4
"""How much longer than the cap of `init` a later run may take."""


@dataclass(frozen=True)
class Chosen:
    prover: Prover
    model: Model
    claimed: list[Evidence]
    table: str = ""
    """Its table under [models], unless the claims file has that."""


def choose(args: Namespace, text: str, evidence: list[Evidence]) -> list[Chosen]:
    """`text` is the claims file so far, and `evidence` what it claims."""
    evidence = [one for one in evidence if not one.model.mutant]
    files = {_existing(path): None for path in args.models}
    provers = {file: _prover_of(file, args.prover, evidence) for file in files}
    provers = provers or {one.model.file: PROVERS[one.prover] for one in evidence}
    given = _given(args)
    for key in given:
        if not any(key in prover.own_keys for prover in provers.values()):
            raise InputError(f"{_OPTIONS[key]} applies to none of these models")
    chosen: list[Chosen] = []
    for file, prover in provers.items():
        own = {key: value for key, value in given.items() if key in prover.own_keys}
        claimed = [one for one in evidence if (one.prover, one.model.file) == (prover.name, file)]
        tables = "\n".join([text, *(one.table for one in chosen)])
        chosen += _models_of(args, tables, prover, file, own, claimed)
    return chosen


def _models_of(
    args: Namespace,
    text: str,
    prover: Prover,
    file: Path,
    given: dict[str, Value | list[Path] | Path],
    claimed: list[Evidence],
) -> Iterator[Chosen]:
    """With no option, a file stands for the models that it already has."""
    models = Models(Table.parse(args.output, text), PROVERS)
    named = [models.named(name) for name, its in models.provers.items() if its == prover.name]
    known = [model for model in named if model.file == file]
    if known and not given:
        yield from (Chosen(prover, model, claimed) for model in known)
        return
    name = writer.new_name(file.name.partition(".")[0], models.provers)
    table = writer.model(name, _settings(args, prover, file, given))
    new = Models(Table.parse(args.output, f"{text}\n{table}"), PROVERS).named(name)
    same = next((one for one in known if _bare(one) == _bare(new)), None)
    if given:
        claimed = [one for one in claimed if _bare(one.model) == _bare(new)]
    yield Chosen(prover, same, claimed) if same else Chosen(prover, new, claimed, table)


def _bare(model: Model) -> Model:
    return replace(model, assumptions=())


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"there is no file {shown(path)}")
    return path.resolve()


def _prover_of(file: Path, named: str | None, evidence: list[Evidence]) -> Prover:
    names = [
        *filter(None, [named]),
        *(one.prover for one in evidence if one.model.file == file),
        *(name for name, one in PROVERS.items() if set(one.suffixes) & set(file.suffixes)),
    ]
    if not names:
        suffixes = listed([suffix for one in PROVERS.values() for suffix in one.suffixes])
        raise InputError(f"{shown(file)} has none of {suffixes} in its name, so add --prover")
    return PROVERS[names[0]]


def _given(args: Namespace) -> dict[str, Value | list[Path] | Path]:
    """By their keys in a claims file."""
    libraries = (one if one.suffix == ".pvl" else Path(f"{one}.pvl") for one in args.libraries)
    try:
        preprocess = shlex.split(args.preprocess)
    except ValueError as error:
        raise InputError(f"--preprocess cannot be split into words: {error}") from error
    given = {key: getattr(args, key) for key in _OPTIONS} | {
        "preprocess": preprocess,
        "libraries": list(map(_existing, libraries)),
        "files": list(map(_existing, args.files)),
        "oracle": args.oracle and _existing(args.oracle),
    }
    return {key: value for key, value in given.items() if value}


def _settings(
    args: Namespace, prover: Prover, file: Path, given: dict[str, Value | list[Path] | Path]
) -> dict[str, Value]:
    def written(value: Value | list[Path] | Path) -> Value:
        if isinstance(value, Path):
            return os.path.relpath(value, args.output.parent.resolve())
        return [str(written(one)) for one in value] if isinstance(value, list) else value

    oracles = [_existing(args.oracle)] if "oracle" in given else []
    likely = prover.likely_settings(file, {path: read_source(path) for path in oracles})
    settings = {"prover": prover.name, "file": file, **likely, **given}
    if isinstance(imports := likely.get("files"), list) and "files" in given:
        settings["files"] = sorted({*imports, *map(_existing, args.files)})
    if args.timeout and args.timeout * _MARGIN > Limits.seconds:
        settings["timeout"] = args.timeout * _MARGIN
    settings["memory"] = args.memory
    return {key: written(value) for key, value in settings.items() if value}
