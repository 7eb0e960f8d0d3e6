"""When each role of an honest run accepts each stage, and may send data."""

from dataclasses import dataclass
from pathlib import Path

from kemproof.base.json_reader import JsonValue
from kemproof.claims.cells import Cell

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Timing:
    """Of one role in one variant. Times count the flights that have arrived since the start."""

    accepts: tuple[float, ...]
    """For each stage, from the first."""
    data_stage: int
    """The stage whose key it sends data under."""
    sends: float


def read_flights(path: Path, cells: tuple[Cell, ...]) -> dict[tuple[str, str], Timing]:
    """By variant and role. Raises InputError unless each of its runs fits a row of the table."""
    timings = {}
    for run in JsonValue.read(path, FORMAT_VERSION).field("runs").items():
        fields = run.fields("variant", "role", "accepts", "data_stage", "sends", required=5)
        row = (fields["variant"].text(), fields["role"].text())
        own = [cell for cell in cells if (cell.variant, cell.role) == row]
        if not own:
            raise run.error(f"the table has no row for the {' '.join(row)}")
        accepts = tuple(one.amount() for one in fields["accepts"].items())
        last = max(
            stage or 0 for cell in own for stage in (cell.stage, *dict(cell.upgrades).values())
        )
        if len(accepts) < last:
            raise fields["accepts"].error(f"expected a time for each stage up to {last}")
        data_stage = fields["data_stage"].amount()
        if data_stage not in [cell.stage for cell in own]:
            raise fields["data_stage"].error("the table has no cell for this stage")
        timings[row] = Timing(accepts, int(data_stage), fields["sends"].amount())
    return timings
