"""The security table and the failure formulas as LaTeX floats, from the record."""

import re
from collections.abc import Iterator
from itertools import groupby

from kemproof.base.errors import InputError
from kemproof.claims.cells import Cell
from kemproof.claims.types import ClaimsFile, Formula
from kemproof.engine.workspace import Workspace
from kemproof.report.formula_grid import ALWAYS_BROKEN, by_property, is_broken, shorthands, wording
from kemproof.report.latex import escaped, fitted
from kemproof.report.table import (
    CELLS_RECORDED,
    FORMULAS_RECORDED,
    NO_TABLE,
    UNRECORDED,
    by_row,
    recorded_cells,
    recorded_formulas,
    tally_sentence,
)

_UNRECORDED_MARK = r"\textbf{?}"
_CONNECTIVES = {"and": "∧", "or": "\N{LOGICAL OR}"}


def latex_tables(workspace: Workspace) -> str:
    cells, formulas = recorded_cells(workspace), recorded_formulas(workspace)
    if not (cells or formulas):
        raise InputError(NO_TABLE)
    lines = [r"% Tables of kemproof. They need \usepackage{booktabs,graphicx}."]
    for file in workspace.files:
        if file.cells:
            lines += _cell_table(workspace, file, {one: cells[one] for one in file.cells})
        if own := file.failures.formulas:
            lines += _formula_table(workspace, file, {one: formulas[one] for one in own})
    return "\n".join(lines)


def _entry(words: str, provers: list[str]) -> str:
    return words if provers else f"{_UNRECORDED_MARK}~{words}"


def _row(*entries: str) -> str:
    return " & ".join(entries) + r" \\"


def _cell_table(
    workspace: Workspace, file: ClaimsFile, backers: dict[Cell, list[str]]
) -> Iterator[str]:
    stages = sorted({cell.stage for cell in backers})
    rows = [_row("variant", "role", *(f"stage {stage}" for stage in stages))]
    last = None
    for (variant, role), cells in by_row(backers).items():
        entries = {stage: _entry(escaped(str(one)), backers[one]) for stage, one in cells.items()}
        rows += [] if variant == last else [r"\midrule"]
        name = "" if variant == last else escaped(variant)
        rows.append(_row(name, escaped(role), *(entries.get(stage, "") for stage in stages)))
        last = variant
    notes = [escaped(file.cells[0].scale.legend)]
    notes += _provenance(workspace, file, list(backers.values()), CELLS_RECORDED)
    caption = f"The security of each stage of {escaped(file.protocol)}."
    return _float(f"{file.protocol}-stages", caption, 2 + len(stages), rows, notes)


def _with_connectives(formula: str) -> str:
    return escaped(re.sub(r"\b(and|or)\b", lambda word: _CONNECTIVES[word[0]], formula))


def _formula_table(
    workspace: Workspace, file: ClaimsFile, backers: dict[Formula, list[str]]
) -> Iterator[str]:
    def entry(formula: Formula) -> str:
        words = _with_connectives(wording(formula).removeprefix("unless "))
        return _entry(r"\textsc{attack}" if is_broken(formula) else words, backers[formula])

    settings = list(dict.fromkeys(formula.setting for formula in backers))
    rows = [*_setting_heads(settings), r"\midrule"]
    for name, formulas in by_property(backers).items():
        rows.append(_row(escaped(name), *(entry(formulas[setting]) for setting in settings)))
    table = file.failures
    terms = [escaped(f"{name}: {meaning}") for name, meaning in table.compromises.items()]
    notes = [
        "; ".join(map(_with_connectives, shorthands(table))),
        "; ".join(terms),
        rf"\textsc{{attack}}: {ALWAYS_BROKEN}" if any(map(is_broken, backers)) else "",
        *_provenance(workspace, file, list(backers.values()), FORMULAS_RECORDED),
    ]
    caption = (
        f"When each property of {escaped(file.protocol)} fails: it holds unless the attacker has"
        " what the formula says, and there is an attack if it does."
    )
    return _float(f"{file.protocol}-formulas", caption, 1 + len(settings), rows, notes)


def _setting_heads(settings: list[str]) -> Iterator[str]:
    """Settings whose names differ only after the last `/` share a heading."""
    heads, rules, first = [], "", 2
    for family, members in groupby(settings, lambda setting: setting.rpartition("/")[0]):
        size = len(list(members))
        heads.append(rf"\multicolumn{{{size}}}{{c}}{{{escaped(family)}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + size - 1}}}" if family else ""
        first += size
    if rules:
        yield from (_row("", *heads), rules)
    yield _row("property", *(escaped(setting.rpartition("/")[2]) for setting in settings))


def _provenance(
    workspace: Workspace, file: ClaimsFile, backers: list[list[str]], what: str
) -> list[str]:
    objections = workspace.generated(file).objections
    return [
        escaped(f"From the proof record: {tally_sentence(workspace, backers, what)}"),
        "" if all(backers) else f"{_UNRECORDED_MARK}~{UNRECORDED}",
        *(rf"\textbf{{{escaped(line)}}}" for line in objections),
    ]


def _float(
    label: str, caption: str, columns: int, rows: list[str], notes: list[str]
) -> Iterator[str]:
    yield from ("", r"\begin{table*}", r"\centering\small")
    yield from (rf"\caption{{{caption}}}", rf"\label{{tab:{label}}}", r"\smallskip")
    start = rf"\begin{{tabular}}{{@{{}}{'l' * columns}@{{}}}}"
    yield from fitted([start, r"\toprule", *rows, r"\bottomrule", r"\end{tabular}"])
    yield r"\par\smallskip\raggedright\footnotesize"
    yield from (f"{note.removesuffix('.')}." for note in notes if note)
    yield r"\end{table*}"
