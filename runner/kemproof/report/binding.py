"""`kemproof table --binding`: the binding that each claim needs of the KEM, from the record."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kemproof.base.text import listed
from kemproof.claims import binding
from kemproof.claims.binding import Binding
from kemproof.claims.types import ClaimsFile, Evidence, Kem, Need
from kemproof.claims.verdict import Verdict
from kemproof.engine.workspace import Workspace
from kemproof.report.table import UNRECORDED, by_row

FORMAT_VERSION = 1
NO_TABLE = "These claims have no [binding]."
_WIDTH = 100
_LEGEND = (
    "none: proved for a KEM that binds nothing.   at most B: proved with B, and no attack without"
    " it is claimed.\nneeds B: proved with B, and attacked under the strongest that lack it."
)


@dataclass(frozen=True)
class Row:
    """What some claims are proved with."""

    name: str
    bound: Binding
    recorded: bool

    @property
    def words(self) -> str:
        needs = f"at most {binding.words(self.bound)}" if self.bound else "none"
        return f"{_mark(self.recorded)} {needs}"


def _mark(recorded: bool) -> str:
    return "•" if recorded else "?"


def _row(workspace: Workspace, name: str, ids: Iterable[str]) -> Row | None:
    """None if no prover that takes a binding proves them all, or if they are all attacks."""
    claims = [workspace.claims[id] for id in ids]
    proofs: list[Evidence] = []
    for claim in (one for one in claims if one.expected is Verdict.PROVED):
        found = [one for one in claim.evidence if "binding" in workspace.prover(one).own_keys]
        if not found:
            return None
        proofs += found
    bound = binding.closure(
        notion for one in proofs for notion in workspace.file(one).binding_of(one)
    )
    return Row(name, bound, all(map(workspace.vouches_for, proofs))) if proofs else None


def _groups(workspace: Workspace, file: ClaimsFile) -> dict[str, list[Row]]:
    """A row for each cell, formula and further claim. Those that go together share a heading."""
    assert file.binding
    groups = {
        f"{variant} {role}": [
            _row(workspace, f"stage {stage}", cell.properties()) for stage, cell in cells.items()
        ]
        for (variant, role), cells in by_row(file.cells).items()
    }
    for formula in file.failures.formulas:
        groups.setdefault(formula.name, []).append(_row(workspace, formula.setting, formula.claims))
    for group in file.binding.also:
        groups[group.name] = [_row(workspace, id.split("/", 2)[-1], [id]) for id in group.claims]
    kept = {name: [one for one in rows if one] for name, rows in groups.items()}
    return {name: rows for name, rows in kept.items() if rows}


def _is_recorded(workspace: Workspace, need: Need) -> bool:
    evidence = (one for id in need.claims for one in workspace.claims[id].evidence)
    return all(map(workspace.vouches_for, evidence))


def _exposed(need: Need) -> list[Kem]:
    """The KEMs that are not known to have what it needs."""
    return [kem for kem in need.kems if not any(least <= kem.has for least in need.least)]


def binding_table(workspace: Workspace) -> list[str]:
    lines = [line for file in workspace.files if file.binding for line in _lines(workspace, file)]
    if not lines:
        return [NO_TABLE]
    source = f"From the record: no prover ran.  • recorded as claimed   ? {UNRECORDED}"
    return [*lines, *_LEGEND.split("\n"), source, *workspace.unextracted]


def _lines(workspace: Workspace, file: ClaimsFile) -> Iterator[str]:
    assert file.binding
    groups = _groups(workspace, file)
    yield f"{file.protocol}: the binding that each claim needs"
    yield from _aligned({name: _summary(rows) for name, rows in groups.items()})
    if file.binding.needs:
        yield f"{file.protocol}: the binding that ends each attack"
        yield from _aligned({one.name: _need(workspace, one) for one in file.binding.needs})
    if file.binding.fixed:
        yield f"{file.protocol}: models whose KEM is fixed"
        yield from _aligned({name: binding.words(its) for name, its in file.binding.fixed.items()})
    for kem in file.binding.kems:
        lacks = f", and lacks {listed(kem.lacks)}" if kem.lacks else ""
        has = f"has {binding.words(kem.has)}" if kem.has else "is not known to bind anything"
        yield f"{kem.name} {has}{lacks}"
        yield from textwrap.wrap(kem.source, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    yield ""


def _summary(rows: list[Row]) -> str:
    alike: dict[str, list[str]] = {}
    for row in rows:
        alike.setdefault(row.words, []).append(row.name)
    if len(alike) == 1:
        return rows[0].words + (f" ({len(rows)} of {len(rows)})" if rows[1:] else "")
    return "; ".join(f"{words} for {listed(names)}" for words, names in alike.items())


def _need(workspace: Workspace, need: Need) -> str:
    least = " or ".join(map(binding.words, need.least))
    names = [kem.name for kem in _exposed(need)]
    touched = f"; could touch {listed(names)}" if names else ""
    return f"{_mark(_is_recorded(workspace, need))} needs {least}{touched}"


def _aligned(rows: dict[str, str]) -> list[str]:
    width = max(map(len, rows), default=0)
    return [f"  {name:{width}}  {text}" for name, text in rows.items()]


def binding_json(workspace: Workspace) -> dict[str, object]:
    protocols = {
        file.protocol: {
            "claims": [
                {
                    "group": group,
                    "name": row.name,
                    "proved_with": binding.named(row.bound),
                    "recorded": row.recorded,
                }
                for group, rows in _groups(workspace, file).items()
                for row in rows
            ],
            "needs": [
                {
                    "name": need.name,
                    "least": list(map(binding.named, need.least)),
                    "could_touch": [kem.name for kem in _exposed(need)],
                    "recorded": _is_recorded(workspace, need),
                }
                for need in file.binding.needs
            ],
            "fixed": {name: binding.named(its) for name, its in file.binding.fixed.items()},
            "kems": [
                {
                    "name": kem.name,
                    "has": binding.named(kem.has),
                    "lacks": kem.lacks,
                    "source": kem.source,
                }
                for kem in file.binding.kems
            ],
        }
        for file in workspace.files
        if file.binding
    }
    return {"version": FORMAT_VERSION, "source": "record", "protocols": protocols}
