"""The file that `make bench` writes. docs/reference/benchmarks.md describes it."""

from dataclasses import asdict, dataclass
from pathlib import Path

from kemproof.base.files import json_text
from kemproof.base.json_reader import JsonValue

FORMAT_VERSION = 1
KINDS = ("ours", "peer", "published")


@dataclass(frozen=True)
class Spread:
    """The median of the samples, and their lower and upper quartile."""

    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Column:
    name: str
    unit: str
    more_is_better: bool = False


@dataclass(frozen=True)
class Row:
    name: str
    kind: str
    cells: tuple[Spread | None, ...]


@dataclass(frozen=True)
class Table:
    id: str
    title: str
    note: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]

    def to_best_peer(self, row: Row, column: int) -> float | None:
        """How many times the best peer's figure one of ours is."""
        peers = [one.cells[column] for one in self.rows if one.kind == "peer"]
        medians = [cell.median for cell in peers if cell and cell.median]
        cell = row.cells[column]
        if row.kind != "ours" or not cell or not medians:
            return None
        return cell.median / (max if self.columns[column].more_is_better else min)(medians)


@dataclass(frozen=True)
class Target:
    name: str
    at_most: float
    ratio: Spread | None
    """None if this run did not measure it."""
    against: str
    unit: str = ""
    """If it has one, `ratio` is no ratio but the figure itself."""
    fault: str = ""
    """Why it is missed whatever the figure."""

    @property
    def met(self) -> bool:
        return self.ratio is not None and self.ratio.median <= self.at_most and not self.fault

    @property
    def measured(self) -> str:
        return f"{spread_text(self.ratio)} {self.unit}".strip() if self.ratio else ""

    @property
    def limit(self) -> str:
        return f"{figure(self.at_most)} {self.unit}".strip()

    @property
    def remark(self) -> str:
        words = "; ".join(filter(None, [self.against, self.fault]))
        return f" ({words})" if words else ""

    @property
    def outcome(self) -> str:
        return "met" if self.met else "missed" if self.ratio else "not measured"


@dataclass(frozen=True)
class Results:
    date: str
    machine: str
    quick: bool
    tables: tuple[Table, ...]
    targets: tuple[Target, ...]

    @property
    def tally(self) -> str:
        return f"{sum(one.met for one in self.targets)} of {len(self.targets)} targets met"

    def as_json(self) -> str:
        targets = [asdict(one) | {"met": one.met} for one in self.targets]
        return json_text({"version": FORMAT_VERSION, **asdict(self), "targets": targets})


def figure(number: float) -> str:
    """Three digits, and all that come before the point."""
    return f"{number:.0f}" if number >= 99.95 or number == round(number) else f"{number:#.3g}"


def spread_text(spread: Spread) -> str:
    half = (spread.high - spread.low) / 2
    share = f" ±{100 * half / spread.median:.0f}%" if half and spread.median else ""
    return figure(spread.median) + share


def load_results(path: Path) -> Results:
    """Raises InputError, with the place, for anything that is not as documented."""
    root = JsonValue.read(path, FORMAT_VERSION)
    return Results(
        root.field("date").text(),
        root.field("machine").text(),
        root.field("quick").flag(),
        tuple(map(_table, root.field("tables").items())),
        tuple(map(_target, root.field("targets").items())),
    )


def _spread(value: JsonValue) -> Spread | None:
    if value.value is None:
        return None
    return Spread(*(value.field(name).amount() for name in ("median", "low", "high")))


def _table(value: JsonValue) -> Table:
    columns = tuple(
        Column(
            one.field("name").text(), one.field("unit").text(), one.field("more_is_better").flag()
        )
        for one in value.field("columns").items()
    )
    rows = []
    for one in value.field("rows").items():
        cells = tuple(map(_spread, one.field("cells").items()))
        if len(cells) != len(columns):
            raise one.error(f"it has {len(cells)} cells for {len(columns)} columns")
        if (kind := one.field("kind").text()) not in KINDS:
            raise one.field("kind").error(f"expected one of {', '.join(KINDS)}")
        rows.append(Row(one.field("name").text(), kind, cells))
    words = [value.field(name).text() for name in ("id", "title", "note")]
    return Table(words[0], words[1], words[2], columns, tuple(rows))


def _target(value: JsonValue) -> Target:
    return Target(
        value.field("name").text(),
        value.field("at_most").amount(),
        _spread(value.field("ratio")),
        value.field("against").text(),
        *(
            value.field(name).text() if name in value.entries() else ""
            for name in ("unit", "fault")
        ),
    )
