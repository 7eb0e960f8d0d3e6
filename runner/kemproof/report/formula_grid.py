"""Failure formulas as text: a row for each property, and a column for each setting."""

from kemproof.claims import Formula, FormulaTable

MEANING = "Each property fails exactly when the attacker has what its formula says."


def shorthands(table: FormulaTable) -> list[str]:
    return [f"{name} = {meaning}" for name, meaning in table.shorthands.items()]


def formula_grid(table: FormulaTable, marks: dict[Formula, str]) -> list[str]:
    """Settings whose names differ only after the last `/` stand side by side."""
    blocks: dict[str, dict[str, dict[str, str]]] = {}
    for formula, mark in marks.items():
        family, _, column = formula.setting.rpartition("/")
        rows = blocks.setdefault(f"{formula.protocol} {family}".rstrip(), {})
        rows.setdefault(formula.name, {})[column] = f"{mark} {formula.fails}"
    first = max(len("fails with"), *(len(formula.name) for formula in marks)) + 2
    width = max(max(len(one.fails), len(one.setting.rpartition("/")[2])) for one in marks) + 4
    lines = []
    for title, rows in blocks.items():
        columns = dict.fromkeys(column for row in rows.values() for column in row)
        lines.append(title)
        for name, row in {"fails with": {one: f"  {one}" for one in columns}, **rows}.items():
            texts = "".join(f"{row.get(column, ''):{width}}" for column in columns)
            lines.append(f"  {name:{first}}{texts}".rstrip())
    return [*lines, "", MEANING, *filter(None, ["   ".join(shorthands(table))])]
