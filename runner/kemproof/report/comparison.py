"""Tables side by side: when each role may send, how secret that is, and when it gains more."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from kemproof.base.errors import InputError
from kemproof.base.text import did_you_mean, in_columns
from kemproof.claims.cells import Cell
from kemproof.claims.flights import Timing, read_flights
from kemproof.claims.scale import Upgrade
from kemproof.claims.types import ClaimsFile
from kemproof.engine.workspace import Workspace
from kemproof.report.table import UNRECORDED, by_row, recorded_cells

FORMAT_VERSION = 1
_NEVER = "never"
_LEGEND = (
    "Times are round trips from the start of an honest run. The level is that of the role's key",
    "for data, on acceptance, and the lines below it say when that key gains more.",
)


@dataclass(frozen=True)
class _Gain:
    round_trips: float
    stage: int
    """The data's stage, or if that never has the upgrade, the last one before it that does."""


@dataclass(frozen=True)
class _Side:
    """One role in one variant."""

    cell: Cell
    """That of the key which it sends data under."""
    sends: float
    gains: dict[Upgrade, _Gain | None]
    proved_by: list[str]
    """The provers that the record has for all cells of its row."""

    @property
    def level(self) -> str:
        return next(iter(self.cell.properties().values())).kind

    def lines(self) -> dict[str, str]:
        texts = {"may send at": f"{self.sends:g}", "at the level": self.level}
        for upgrade, gain in self.gains.items():
            text = f"{gain.round_trips:g}" if gain else _NEVER
            if gain and gain.stage != self.cell.stage:
                text += f", up to stage {gain.stage}"
            texts[f"{upgrade.words} at"] = text
        return texts


def _side(row: dict[int, Cell], timing: Timing, backers: dict[Cell, list[str]]) -> _Side:
    cell, gains = row[timing.data_stage], {}
    for upgrade, _ in cell.upgrades:
        earlier = (row[stage] for stage in sorted(row, reverse=True) if stage <= cell.stage)
        found = ((one.stage, dict(one.upgrades)[upgrade]) for one in earlier)
        gained = (_Gain(timing.accepts[at - 1] / 2, stage) for stage, at in found if at)
        gains[upgrade] = next(gained, None)
    provers = set.intersection(*(set(backers[one]) for one in row.values()))
    return _Side(cell, timing.sends / 2, gains, sorted(provers))


def _variants(file: ClaimsFile, backers: dict[Cell, list[str]]) -> dict[str, list[_Side]]:
    """By `PROTOCOL/VARIANT`. One whose honest run does not complete has no sides."""
    assert file.flights
    timings = read_flights(file.flights, file.cells)
    variants: dict[str, list[_Side]] = {}
    for (variant, role), row in by_row(file.cells).items():
        sides = variants.setdefault(f"{file.protocol}/{variant}", [])
        if timing := timings.get((variant, role)):
            sides.append(_side(row, timing, backers))
    return variants


def _columns(workspace: Workspace, names: Sequence[str]) -> list[dict[str, list[_Side]]]:
    """For each name, its variants. With no name, each protocol that can be compared is one."""
    backers = recorded_cells(workspace)
    known = {file.protocol: _variants(file, backers) for file in workspace.files if file.flights}
    if not known:
        raise InputError(
            "there is nothing to compare: no [table] of these claims names its `flights`"
        )
    names = names or list(known)
    known |= {name: {name: sides} for all_ in known.values() for name, sides in all_.items()}
    for name in names:
        if name not in known:
            raise InputError(f"`{name}` has no table with `flights`; {did_you_mean(name, known)}")
    return [known[name] for name in names]


def comparison_table(workspace: Workspace, names: Sequence[str]) -> list[str]:
    """The columns' first variants stand side by side, then their second, and so on."""
    rows: list[list[str]] = []
    for block in zip_longest(
        *(one.items() for one in _columns(workspace, names)), fillvalue=("", [])
    ):
        rows.append(["", "", *(f"  {name}" for name, _ in block)])
        lines: dict[tuple[str, str], list[str]] = {}
        for place, (_, sides) in enumerate(block):
            for side in sides:
                for what, text in side.lines().items():
                    texts = lines.setdefault((side.cell.role, what), [""] * len(block))
                    texts[place] = f"{'•' if side.proved_by else '?'} {text}"
        before = ""
        for (role, what), texts in lines.items():
            rows.append([role * (role != before), what, *texts])
            before = role
        rows.append([])
    return [
        *in_columns(rows),
        *_LEGEND,
        f"From the record: no prover ran.  • its cells are recorded as proved   ? {UNRECORDED}",
        *workspace.unextracted,
    ]


def comparison_json(workspace: Workspace, names: Sequence[str]) -> dict[str, object]:
    sides = [side for one in _columns(workspace, names) for both in one.values() for side in both]
    rows = [
        {
            "protocol": side.cell.protocol,
            "variant": side.cell.variant,
            "role": side.cell.role,
            "stage": side.cell.stage,
            "sends": side.sends,
            "level": side.level,
            "upgrades": {one.name: gain and vars(gain) for one, gain in side.gains.items()},
            "proved_by": side.proved_by,
        }
        for side in sides
    ]
    more = {"unextracted": workspace.unextracted} if workspace.unextracted else {}
    return {"version": FORMAT_VERSION, "source": "record", "roles": rows, **more}
