"""Raw samples, and the programs that take them."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles
from typing import TypeAlias

from kemproof.base.errors import KemproofError
from kemproof.report.benchmarks.results import Spread

Rounds: TypeAlias = list[list[float | None]]
"""For each round, a number for each column."""

Samples: TypeAlias = dict[str, dict[str, Rounds]]
"""By table and row."""


def spread_of(numbers: Sequence[float]) -> Spread:
    if len(numbers) == 1:
        return Spread(numbers[0], numbers[0], numbers[0])
    low, _, high = quantiles(numbers, method="inclusive")
    return Spread(median(numbers), low, high)


def run_program(program: Path, *arguments: str) -> Samples:
    try:
        done = subprocess.run([program, *arguments], stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        raise KemproofError(f"cannot run {program}: {error.strerror}; use `make bench`") from error
    if done.returncode:
        raise KemproofError(f"{program.name} failed with status {done.returncode}")
    samples: Samples = {}
    for line in map(json.loads, done.stdout.splitlines()):
        samples.setdefault(line["table"], {})[line["row"]] = line["rounds"]
    return samples
