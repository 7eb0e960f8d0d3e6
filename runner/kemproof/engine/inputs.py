"""Reads all files of a model, as its prover is to see them."""

from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.base.files import Place, read_source
from kemproof.claims.types import Model
from kemproof.engine.preprocessing import preprocess
from kemproof.engine.prover import Prover


@dataclass(frozen=True)
class Inputs:
    files: dict[Path, str]
    origins: tuple[Place, ...] = ()
    problem: str | None = None
    """Why the preprocessor gave no model, if so."""


def sources_of(model: Model) -> Model:
    """Models that agree in this have the same inputs."""
    beside = (*model.files, *filter(None, [model.oracle]))
    return Model(model.file, preprocess=model.preprocess, libraries=model.libraries, files=beside)


def read_inputs(prover: Prover, model: Model) -> Inputs:
    model = sources_of(model)
    given = {path: read_source(path) for path in (*model.libraries, *model.files)}
    if not model.preprocess:
        return Inputs(prover.read_inputs(model.file, given))
    try:
        output = preprocess(model.preprocess, model.file)
    except KemproofError as error:
        return Inputs({model.file: ""}, problem=str(error))
    return Inputs(prover.read_inputs(model.file, given | {model.file: output.text}), output.origins)
