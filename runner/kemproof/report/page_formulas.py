"""Failure formulas on the report's page."""

from collections.abc import Callable, Iterator

from kemproof.base.text import count
from kemproof.claims.types import Claim, ClaimsFile, Formula
from kemproof.engine.status import Status
from kemproof.report.formula_grid import ALWAYS_BROKEN, MEANING, is_broken, shorthands, wording
from kemproof.report.markup import Content, Html, tag
from kemproof.report.page_claims import badge, fold, state_of

Statuses = dict[str, list[Status]]


def _by_property(file: ClaimsFile) -> dict[str, list[Formula]]:
    rows: dict[str, list[Formula]] = {}
    for formula in file.failures.formulas:
        rows.setdefault(formula.name, []).append(formula)
    return rows


def _of(formulas: list[Formula], statuses: Statuses) -> list[Status]:
    return [one for formula in formulas for claim in formula.claims for one in statuses[claim]]


def _tile(formula: Formula, statuses: Statuses) -> Html:
    own = _of([formula], statuses)
    badges = []
    for prover in dict.fromkeys(one.evidence.prover for one in own):
        known = [one for one in own if one.evidence.prover == prover]
        badges.append(badge(known, f"{prover}: {state_of(known)[1]}"))
    kind = state_of(own)[0]
    as_claimed = "a.cell.attack" if is_broken(formula) else "a.cell"
    return tag(
        as_claimed if kind == "good" else f"a.cell.{kind}",
        tag("span.dim", formula.setting),
        tag("b", wording(formula)),
        badges,
        tag("u", count(len(formula.minimal_sets), "attack")) if formula.minimal_sets else None,
        href=f"#formula:{formula.id}",
    )


def formula_tables(file: ClaimsFile, statuses: Statuses) -> Iterator[Content]:
    table = file.failures
    if not table.formulas:
        return
    yield tag("h3", file.protocol)
    yield tag(
        "p.dim",
        MEANING.replace("`", ""),
        f" ATTACK: {ALWAYS_BROKEN}. Each leads to its proof, and an attack for each minimal set.",
    )
    terms = [f"{name}: {meaning}" for name, meaning in table.compromises.items()]
    yield tag("ul", (tag("li", line) for line in [*terms, *shorthands(table)]))
    for name, formulas in _by_property(file).items():
        yield tag("p.role", tag("b", name), f": {table.properties[name]}")
        yield tag("div.formula", (_tile(formula, statuses) for formula in formulas))


def formula_folds(
    file: ClaimsFile, statuses: Statuses, view: Callable[[Claim], Html]
) -> Iterator[Content]:
    for name, formulas in _by_property(file).items():
        folds = [
            fold(
                [badge(_of([formula], statuses)), f" {formula.setting}: {wording(formula)}"],
                [view(file.claims[claim]) for claim in formula.claims],
                id=f"formula:{formula.id}",
            )
            for formula in formulas
        ]
        title = tag("b", f"{file.protocol} {name}")
        yield fold([badge(_of(formulas, statuses)), " ", title], folds)
