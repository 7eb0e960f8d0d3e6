"""The command line."""

import argparse
import platform
import re
import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from kembench.instructions import ABSENT, count_instructions
from kembench.proof_targets import UNMEASURED, Choice, proof_targets
from kembench.proofs import proof_times
from kembench.samples import Samples, run_program
from kembench.tables import tables_of
from kembench.targets import targets_of
from kembench.text import lines_of
from kemproof.base.console import say
from kemproof.base.errors import Exit, KemproofError
from kemproof.base.files import shown, write_text
from kemproof.base.text import count
from kemproof.engine.scheduler import usable_cores
from kemproof.report.benchmarks.plot import standalone_plot
from kemproof.report.benchmarks.results import Results

_PARTS = (
    "cpu",
    "instructions",
    "possession",
    "memory",
    "paper",
    "ring-lwe",
    "bcns15",
    "network",
    "loopback",
    "proofs",
)
_VARIANTS = "variants"
"""Beside the targets of the proofs: the tables of each variant's time."""
_MUTANTS = 30
# Rounds and the milliseconds of one sample: in full, and with `--quick`.
_TIMED = {
    "cpu": ((101, 10), (21, 3)),
    "possession": ((21, 0), (1, 0)),
    "paper": ((41, 10), (11, 3)),
    "ring-lwe": ((101, 10), (21, 3)),
    "bcns15": ((7, 500), (1, 200)),
    "network": ((5, 0), (1, 0)),
    "loopback": ((7, 500), (1, 200)),
}
_COUNTED_RUNS = (50, 3)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench", description="Times our code and its peers.")
    add = parser.add_argument
    add("--programs", type=Path, required=True, metavar="DIR", help="where Cargo built them")
    add("--output", type=Path, required=True, metavar="DIR", help="for the JSON and the plots")
    add("--quick", action="store_true", help="fewer rounds, and no proofs unless they are named")
    add("--part", action="append", choices=_PARTS, help="this part only; may be repeated")
    names = (*UNMEASURED, _VARIANTS)
    add(
        "--target", action="append", choices=names, help="of the proofs, this only; may be repeated"
    )
    add("--patches", type=Path, metavar="DIR", help="time the breaking edits in DIR/*.patch too")
    add("--mutants", type=_sample_size, default=_MUTANTS, metavar="N", help="how many, or `all`")
    add(
        "--rlwekex",
        action="append",
        type=_file,
        default=[],
        metavar="LIBRARY",
        help="the ring-LWE authors' code, as a shared library; may be repeated",
    )
    return parser.parse_args()


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text!r} is not a file")
    return Path(text)


def _sample_size(text: str) -> int | None:
    if not re.fullmatch(r"all|[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"expected `all` or a number from 1 up, not {text!r}")
    return None if text == "all" else int(text)


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.+)", info.read_text() if info.exists() else "")
    return f"{found[1] if found else platform.machine()} with {count(usable_cores(), 'core')}"


def _measure(
    parts: Sequence[str], programs: Path, libraries: Sequence[Path], *, quick: bool
) -> Samples:
    samples: Samples = {}
    if timed := {part: plans[quick] for part, plans in _TIMED.items() if part in parts}:
        rounds, lengths = (",".join(map(str, one)) for one in zip(*timed.values(), strict=True))
        options = (f"--rounds={rounds}", f"--milliseconds={lengths}")
        named = (f"--rlwekex={path}" for path in libraries)
        samples |= run_program(programs / "timings", *timed, *options, *named)
    if "memory" in parts:
        say("measuring: memory", sys.stderr)
        samples |= run_program(programs / "memory")
    if "instructions" in parts:
        counts = count_instructions(programs / "timings", _COUNTED_RUNS[quick])
        if counts is None:
            say(ABSENT)
        samples |= counts or {}
    return samples


def main() -> int:
    """A missed target is a result, and no failure."""
    args = _arguments()
    parts = args.part or (["proofs"] if args.target else _PARTS[:-1] if args.quick else _PARTS)
    names = args.target or ((*UNMEASURED, _VARIANTS) if "proofs" in parts else ())
    try:
        samples = _measure(parts, args.programs, args.rlwekex, quick=args.quick)
        if _VARIANTS in names:
            say("measuring: each variant's proofs", sys.stderr)
            samples |= proof_times()
        kept = args.output / "baseline.json"
        more, targets = proof_targets(Choice(names, args.patches, args.mutants, _machine(), kept))
        tables, targets = tables_of(samples | more), targets_of(samples) + targets
        today = date.today().isoformat()
        results = Results(today, _machine(), args.quick, tables, targets)
        write_text(args.output / "bench.json", results.as_json())
        for table in results.tables:
            write_text(args.output / f"{table.id}.svg", standalone_plot(table))
    except KemproofError as error:
        say(f"make bench: {error}", sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    say(f"wrote bench.json and the plots to {shown(args.output)}", sys.stderr)
    say("\n".join(lines_of(results)))
    return Exit.OK


if __name__ == "__main__":
    sys.exit(main())
