"""How long the provers take. Only a run in which every claim holds gives a time."""

import sys
from dataclasses import replace
from pathlib import Path

from kembench.samples import Rounds, Samples
from kemproof.base.console import say
from kemproof.base.errors import Exit, KemproofError
from kemproof.engine.prove import Options, prove
from kemproof.engine.scheduler import usable_cores
from kemproof.engine.selection import Selection
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.report.progress import Progress

_CLAIMS = Path(__file__).resolve().parents[2] / "claims"
_PROVERS = ("tamarin", "proverif", "coq", "easycrypt")
_VARIANTS = {
    "kemtls": ("sauth", "mutual", "pdk-sauth", "pdk-mutual"),
    "pq-wireguard": ("original", "repaired"),
}


def _seconds(workspace: Workspace, prover: str, variant: str) -> float | None:
    """None if the prover is absent, or has no proof for the variant."""
    ids = f"{workspace.files[0].protocol}/{variant}/*"
    selection = Selection((prover,), (ids,), variant)
    if not any(map(selection.admits, workspace.evidence)):
        return None
    options = Options(Progress, jobs=usable_cores(), use_cache=False, what_if=True)
    run = prove(workspace, selection, options)
    if run.interrupted:
        raise KeyboardInterrupt
    if run.absent:
        say(f"not timed: {ids} in {prover}, which is absent", sys.stderr)
        return None
    if run.status is not Exit.OK:
        raise KemproofError(f"{ids} fails in {prover}; `make prove-{prover}` says why")
    return run.seconds


def _with_variants(count: int) -> Workspace:
    """KEMTLS, where choosing the first variant brings in so many."""
    workspace = Workspace.open(_CLAIMS / "kemtls.toml", PROVERS)
    file, variants = workspace.files[0], _VARIANTS["kemtls"][:count]
    flags = tuple(flag for one in variants for flag in file.variant_defines["tamarin"][one])
    workspace.files[0] = replace(file, variant_defines={"tamarin": {variants[0]: flags}})
    return workspace


def proof_times() -> Samples:
    proofs: dict[str, Rounds] = {}
    for protocol, variants in _VARIANTS.items():
        workspace = Workspace.open(_CLAIMS / f"{protocol}.toml", PROVERS)
        for variant in variants:
            times = [_seconds(workspace, prover, variant) for prover in _PROVERS]
            proofs[f"{protocol} {variant}"] = [times]
    first, *later = _VARIANTS["kemtls"]
    alone = proofs[f"kemtls {first}"][0][0]
    if alone is None:
        return {"proofs": proofs}
    growth: dict[str, Rounds] = {first: [[alone]]}
    for count, variant in enumerate(later, 2):
        growth[f"and {variant}"] = [[_seconds(_with_variants(count), "tamarin", first)]]
    return {"proofs": proofs, "growth": growth}
