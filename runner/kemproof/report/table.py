"""The security table, from the record or from a run."""

from collections.abc import Callable, Iterable
from dataclasses import asdict

from kemproof.cells import Cell
from kemproof.claims import ClaimsFile, Evidence
from kemproof.results import NOT_CHECKED, Run
from kemproof.workspace import Workspace

FORMAT_VERSION = 1
NOTATION = (
    "wfs1→fs@6: wfs1 on acceptance, fs once stage 6 accepts.  a6: authenticated at 6.  a-: never."
)


def _backers(cell: Cell, file: ClaimsFile, holds: Callable[[Evidence], bool]) -> list[str]:
    """The provers for which every property of the cell holds."""
    backers = [
        {one.prover for one in file.claims[claim].evidence if holds(one)}
        for claim in cell.properties()
    ]
    return sorted(set.intersection(*backers))


def _recorded_backers(workspace: Workspace) -> dict[Cell, list[str]]:
    return {
        cell: _backers(cell, file, lambda one: workspace.objection(one) is None)
        for file in workspace.files
        for cell in file.cells
    }


def recorded_json(workspace: Workspace) -> dict[str, object]:
    cells = [
        asdict(cell) | {"proved_by": provers}
        for cell, provers in _recorded_backers(workspace).items()
    ]
    return {"version": FORMAT_VERSION, "source": "record", "cells": cells}


def recorded_table(workspace: Workspace) -> list[str]:
    backers = _recorded_backers(workspace)
    if not backers:
        return ["These claims have no table; `kemproof list` shows them."]
    return [
        *_grid({cell: "•" if provers else "?" for cell, provers in backers.items()}),
        "From the record: no prover ran.  • recorded as proved   ? stale, or not in the record",
        *_tally(backers.values(), "recorded as proved"),
    ]


def run_table(workspace: Workspace, run: Run) -> list[str]:
    """The rows that the run touched."""
    results = {(one.evidence.claim, one.evidence.prover): one for one in run.results}
    selected = {claim for claim, _ in results}
    passed = {key for key, result in results.items() if result.passed}
    failed = {claim for (claim, _), result in results.items() if result.failed}
    marks, backers = {}, []
    for file in workspace.files:
        rows = {
            (cell.variant, cell.role) for cell in file.cells if selected & set(cell.properties())
        }
        for cell in file.cells:
            if (cell.variant, cell.role) in rows:
                provers = _backers(cell, file, lambda one: (one.claim, one.prover) in passed)
                broken = failed & set(cell.properties())
                marks[cell] = "✗" if broken else "✓" if provers else "·"
                backers.append([] if broken else provers)
    if not marks:
        return []
    alone = f", with {run.variant} alone" if run.variant else ""
    return [
        *_grid(marks),
        f"✓ proved{alone}   ✗ failed   · {NOT_CHECKED}",
        *_tally(backers, "proved"),
    ]


def _tally(backers: Iterable[list[str]], verb: str) -> list[str]:
    cells = list(backers)
    provers = sorted({prover for cell in cells for prover in cell})
    return [
        f"{sum(prover in cell for cell in cells)} of {len(cells)} cells {verb} by {prover}"
        for prover in provers
    ] or [f"0 of {len(cells)} cells {verb}"]


def _grid(marks: dict[Cell, str]) -> list[str]:
    rows: dict[tuple[str, str], dict[str, dict[int, str]]] = {}
    for cell, mark in marks.items():
        roles = rows.setdefault((cell.protocol, cell.variant), {})
        roles.setdefault(cell.role, {})[cell.stage] = f"{mark} {cell}"
    width = max(len(str(cell)) for cell in marks) + 4
    lines = []
    for (protocol, variant), roles in rows.items():
        stages = sorted({stage for cells in roles.values() for stage in cells})
        lines.append(f"{protocol} {variant}")
        for name, cells in {"stage": {n: f"  {n}" for n in stages}, **roles}.items():
            texts = "".join(f"{cells.get(stage, ''):{width}}" for stage in stages)
            lines.append(f"  {name:8}{texts}".rstrip())
    return [*lines, "", NOTATION]
