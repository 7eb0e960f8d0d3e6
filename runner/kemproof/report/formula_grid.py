"""Failure formulas as text: a row for each property, and a column for each setting."""

from collections.abc import Iterable

from kemproof.claims.types import Formula, FormulaTable

ATTACK_MARK = "!"
MEANING = "`unless F`: the property holds without F, and there is an attack with it."
ALWAYS_BROKEN = "an attack that needs no further compromise"


def is_broken(formula: Formula) -> bool:
    """Whether the property fails whatever the attacker has."""
    return formula.minimal_sets == ((),)


def wording(formula: Formula) -> str:
    if is_broken(formula):
        return "ATTACK"
    return f"unless {formula.fails}" if formula.minimal_sets else "holds"


def shorthands(table: FormulaTable) -> list[str]:
    return [f"{name} = {meaning}" for name, meaning in table.shorthands.items()]


def by_property(formulas: Iterable[Formula]) -> dict[str, dict[str, Formula]]:
    """One protocol's formulas by property, and then by setting."""
    rows: dict[str, dict[str, Formula]] = {}
    for formula in formulas:
        rows.setdefault(formula.name, {})[formula.setting] = formula
    return rows


def formula_grid(table: FormulaTable, marks: dict[Formula, str]) -> list[str]:
    """Settings whose names differ only after the last `/` stand side by side."""
    blocks: dict[str, dict[str, dict[str, str]]] = {}
    for formula, mark in marks.items():
        family, _, column = formula.setting.rpartition("/")
        rows = blocks.setdefault(f"{formula.protocol} {family}".rstrip(), {})
        rows.setdefault(formula.name, {})[column] = f"{mark} {wording(formula)}"
    first = max(len("property"), *(len(formula.name) for formula in marks)) + 2
    width = max(max(len(wording(one)), len(one.setting.rpartition("/")[2])) for one in marks) + 4
    lines = []
    for title, rows in blocks.items():
        columns = dict.fromkeys(column for row in rows.values() for column in row)
        lines.append(title)
        for name, row in {"property": {one: f"  {one}" for one in columns}, **rows}.items():
            texts = "".join(f"{row.get(column, ''):{width}}" for column in columns)
            lines.append(f"  {name:{first}}{texts}".rstrip())
    return [*lines, "", MEANING, *filter(None, ["   ".join(shorthands(table))])]
