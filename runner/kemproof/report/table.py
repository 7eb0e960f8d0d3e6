"""The security table and the failure formulas, from the record or from a run."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable

from kemproof.base.text import listed
from kemproof.claims.cells import Cell
from kemproof.claims.types import ClaimsFile, Evidence, Formula
from kemproof.engine.results import NOT_CHECKED, Run
from kemproof.engine.workspace import Workspace
from kemproof.report.formula_grid import ALWAYS_BROKEN, ATTACK_MARK, formula_grid, is_broken

FORMAT_VERSION = 1
COMPUTATIONAL = (
    "a bound on the attacker's advantage, where the other provers assume perfect cryptography"
)
CELLS_RECORDED = "cells recorded as proved"
FORMULAS_RECORDED = "formulas recorded in both directions"
FORMULAS_COVERED = "formulas recorded as holding"
UNRECORDED = "stale, or not in the record"
NO_TABLE = "These claims have no table; `kemproof list` shows them."


def by_row(cells: Iterable[Cell]) -> dict[tuple[str, str], dict[int, Cell]]:
    """One protocol's cells by variant and role, and then by stage."""
    rows: dict[tuple[str, str], dict[int, Cell]] = {}
    for cell in cells:
        rows.setdefault((cell.variant, cell.role), {})[cell.stage] = cell
    return rows


def backers_of(
    claims: Iterable[str], file: ClaimsFile, holds: Callable[[Evidence], bool]
) -> list[str]:
    """The provers for which all of these claims hold."""
    backers = [{one.prover for one in file.claims[id].evidence if holds(one)} for id in claims]
    return sorted(set.intersection(*backers))


def recorded_cells(workspace: Workspace) -> dict[Cell, list[str]]:
    return {
        cell: backers_of(cell.properties(), file, workspace.vouches_for)
        for file in workspace.files
        for cell in file.cells
    }


def recorded_formulas(workspace: Workspace) -> dict[Formula, list[str]]:
    return {
        formula: backers_of(formula.claims, file, workspace.vouches_for)
        for file in workspace.files
        for formula in file.failures.formulas
    }


def covered_formulas(workspace: Workspace) -> dict[Formula, list[str]]:
    """The provers with a general theorem that covers a formula's proof. It shows no attack."""
    return {
        formula: [
            one.prover
            for id in formula.claims
            for one in file.claims[id].evidence
            if one.condition and workspace.vouches_for(one)
        ]
        for file in workspace.files
        for formula in file.failures.formulas
    }


def recorded_json(workspace: Workspace) -> dict[str, object]:
    backers = recorded_cells(workspace)
    cells = [cell.as_json() | {"proved_by": provers} for cell, provers in backers.items()]
    covered = covered_formulas(workspace)
    formulas = [
        {
            "protocol": formula.protocol,
            "setting": formula.setting,
            "property": formula.name,
            "fails": formula.fails,
            "minimal_sets": formula.minimal_sets,
            "proved_by": provers and sorted({*provers, *covered[formula]}),
        }
        for formula, provers in recorded_formulas(workspace).items()
    ]
    more: dict[str, object] = {"formulas": formulas} if formulas else {}
    if workspace.unextracted:
        more["unextracted"] = workspace.unextracted
    named = {prover for provers in (*backers.values(), *covered.values()) for prover in provers}
    if computational := sorted(
        prover for prover in named if workspace.provers[prover].computational
    ):
        more["computational"] = computational
    return {"version": FORMAT_VERSION, "source": "record", "cells": cells, **more}


def recorded_table(workspace: Workspace) -> list[str]:
    cells, formulas = recorded_cells(workspace), recorded_formulas(workspace)
    if not (cells or formulas):
        return [NO_TABLE]
    covered = covered_formulas(workspace).values()
    return [
        *_grids(
            workspace,
            {cell: "•" if provers else "?" for cell, provers in cells.items()},
            {one: _mark(one, "•") if provers else "?" for one, provers in formulas.items()},
        ),
        f"From the record: no prover ran.  • recorded as proved   ? {UNRECORDED}",
        *_attack_legend(formulas, "recorded"),
        *_tally(workspace, cells.values(), CELLS_RECORDED),
        *_tally(workspace, formulas.values(), FORMULAS_RECORDED),
        *(_tally(workspace, covered, FORMULAS_COVERED) if any(covered) else []),
        *workspace.unextracted,
    ]


def run_table(workspace: Workspace, run: Run) -> list[str]:
    """The rows that the run touched."""
    results = {(one.evidence.claim, one.evidence.prover): one for one in run.results}
    selected = {claim for claim, _ in results}
    passed = {key for key, result in results.items() if result.passed}
    failed = {claim for (claim, _), result in results.items() if result.failed}

    def outcome(claims: Collection[str], file: ClaimsFile) -> tuple[str, list[str]]:
        if failed.intersection(claims):
            return "✗", []
        provers = backers_of(claims, file, lambda one: (one.claim, one.prover) in passed)
        return "✓" if provers else "·", provers

    cells, formulas = {}, {}
    for file in workspace.files:
        rows = {
            (cell.variant, cell.role) for cell in file.cells if selected & set(cell.properties())
        }
        for cell in file.cells:
            if (cell.variant, cell.role) in rows:
                cells[cell] = outcome(cell.properties(), file)
        for formula in file.failures.formulas:
            if selected.intersection(formula.claims):
                formulas[formula] = outcome(formula.claims, file)
    if not (cells or formulas):
        return []
    alone = f", with {run.variant} alone" if run.variant else ""
    alone += ", but not of the specification" if run.edited else ""
    return [
        *_grids(
            workspace,
            {cell: mark for cell, (mark, _) in cells.items()},
            {
                one: _mark(one, mark) if provers else mark
                for one, (mark, provers) in formulas.items()
            },
        ),
        f"✓ proved{alone}   ✗ failed   · {NOT_CHECKED}",
        *_attack_legend(formulas, "found"),
        *_tally(workspace, [provers for _, provers in cells.values()], "cells proved"),
        *_tally(
            workspace,
            [provers for _, provers in formulas.values()],
            "formulas shown in both directions",
        ),
    ]


def _mark(formula: Formula, proved: str) -> str:
    """For a formula that stands as claimed."""
    return ATTACK_MARK if is_broken(formula) else proved


def _attack_legend(formulas: Iterable[Formula], how: str) -> list[str]:
    broken = any(map(is_broken, formulas))
    return [f"{ATTACK_MARK} {ALWAYS_BROKEN}, {how} as claimed"] if broken else []


def _tally(workspace: Workspace, backers: Collection[list[str]], what: str) -> list[str]:
    if not backers:
        return []
    return [
        f"{number} of {len(backers)} {what} by {label}"
        for label, number in _backed(workspace, backers).items()
    ] or [f"0 of {len(backers)} {what}"]


def tally_sentence(workspace: Workspace, backers: Collection[list[str]], what: str) -> str:
    """The tally, with the provers that back as many together."""
    labels: dict[int, list[str]] = {}
    for label, number in _backed(workspace, backers).items():
        labels.setdefault(number, []).append(label)
    most, *fewer = sorted(labels, reverse=True) or [0]
    first = f"{most} of {len(backers)} {what}" + (f" by {listed(labels[most])}" if most else "")
    return "; ".join([first, *(f"{number} by {listed(labels[number])}" for number in fewer)])


def _backed(workspace: Workspace, backers: Collection[list[str]]) -> dict[str, int]:
    numbers = Counter(prover for one in backers for prover in one)
    return {workspace.provers[prover].label: numbers[prover] for prover in sorted(numbers)}


def _grids(workspace: Workspace, cells: dict[Cell, str], formulas: dict[Formula, str]) -> list[str]:
    lines = _grid(cells) if cells else []
    for file in workspace.files:
        if marks := {one: formulas[one] for one in file.failures.formulas if one in formulas}:
            lines += [*([""] if lines else []), *formula_grid(file.failures, marks)]
    return lines


def _grid(marks: dict[Cell, str]) -> list[str]:
    rows: dict[tuple[str, str], dict[str, dict[int, str]]] = {}
    for cell, mark in marks.items():
        roles = rows.setdefault((cell.protocol, cell.variant), {})
        roles.setdefault(cell.role, {})[cell.stage] = f"{mark} {cell}"
    first = max(len("stage"), *(len(cell.role) for cell in marks)) + 2
    width = max(len(str(cell)) for cell in marks) + 4
    lines = []
    for (protocol, variant), roles in rows.items():
        stages = sorted({stage for cells in roles.values() for stage in cells})
        lines.append(f"{protocol} {variant}")
        for name, cells in {"stage": {n: f"  {n}" for n in stages}, **roles}.items():
            texts = "".join(f"{cells.get(stage, ''):{width}}" for stage in stages)
            lines.append(f"  {name:{first}}{texts}".rstrip())
    return [*lines, "", *filter(None, dict.fromkeys(cell.scale.legend for cell in marks))]
