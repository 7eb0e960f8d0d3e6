"""How long `kemproof diff` takes to answer an edit."""

import json
import math
import random
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kembench.copies import Copy
from kembench.edits import BREAKING, COMMENTS, Edit
from kembench.samples import Rounds, Samples, spread_of
from kemproof.base.console import say
from kemproof.base.errors import InputError
from kemproof.base.files import shown
from kemproof.base.text import count, some
from kemproof.claims.verdict import Verdict
from kemproof.report.benchmarks.results import Target, figure

FIRST_ATTACK = Target("from a breaking edit to its first attack", 60, None, "", "s")
COMMENT = Target("after an edit to a comment, with no prover run", 15, None, "", "s")

KEMPROOF = (sys.executable, "kemproof")
DIFF = (*KEMPROOF, "diff")
_EXTRACTOR = ("cargo", "run", "--locked", "--quiet", "--package", "kemtls-symbolic", "--")
_CAP_SECONDS = 120
_SHARE_OF_MUTANTS = 0.9
_SEED = 1
_FAILURE = re.compile(r"  \w+: ([\w-]+), where `(\w+)` is claimed")

Times = dict[str, float | None]
"""None where there was no attack before the cap."""
Change = Callable[[Copy], object]


def first_attack(copy: Copy, change: Change, diff: Sequence[str] = DIFF) -> float | None:
    """The seconds until it is told. A trace that is gone counts too, and an error does not."""
    change(copy)
    timed = copy.run([*diff, "--fail-fast"], _CAP_SECONDS)
    for seconds, line in timed.lines:
        if failure := _FAILURE.fullmatch(line):
            verdict, claimed = map(Verdict, failure.groups())
            gone = claimed.has_trace and (verdict.decisive or verdict is Verdict.INCONCLUSIVE)
            if verdict.is_attack or gone:
                return seconds
    say(f"no attack: {timed.complaint}", sys.stderr)
    return None


def attack_target(edits: Times, mutants: Times, population: int) -> Target:
    """The slowest edit, or the time within which 9 in 10 of the mutants fall, if that is more."""
    slowest = max(seconds or math.inf for seconds in edits.values())
    ranked = sorted(seconds or math.inf for seconds in mutants.values())
    most = ranked[math.ceil(_SHARE_OF_MUTANTS * len(ranked)) - 1]
    sample = "all" if len(mutants) == population else f"a seeded sample of {len(mutants)} of the"
    against = (
        f"each of {count(len(edits), 'edit')}: {_words(slowest)};"
        f" 9 in 10 of {sample} {population} mutants that break a claim: {_words(most)}"
    )
    worst = max(slowest, most)
    fault = "" if math.isfinite(worst) else "no attack was found"
    ratio = spread_of([min(worst, _CAP_SECONDS)])
    return replace(FIRST_ATTACK, ratio=ratio, against=against, fault=fault)


def _words(seconds: float) -> str:
    return f"{figure(seconds)} s" if math.isfinite(seconds) else f"none in {_CAP_SECONDS} s"


def breaking_edits(patches: Path | None) -> dict[str, Change]:
    """Our own, and each patch in the folder."""
    changes: dict[str, Change] = {name: partial(_edit, edits) for name, edits in BREAKING.items()}
    found = sorted(patches.resolve().glob("*.patch")) if patches else []
    if patches and not found:
        raise InputError(f"{shown(patches)} holds no file that ends in .patch")
    return changes | {path.name: partial(_apply, path) for path in found}


def _edit(edits: list[Edit], copy: Copy) -> None:
    for edit in edits:
        copy.edit(edit)


def _apply(patch: Path, copy: Copy) -> None:
    copy.git("apply", "-C0", str(patch))


def breaking_mutants(copy: Copy) -> list[str]:
    listing = copy.must(*KEMPROOF, "mutants", "--json")
    mutants = json.loads("\n".join(line for _, line in listing.lines))["mutants"]
    return [one["id"] for one in mutants if one["breaks"]]


def sample_of(mutants: list[str], size: int | None) -> list[str]:
    return random.Random(_SEED).sample(mutants, min(size or len(mutants), len(mutants)))


def _rebuilt(copy: Copy) -> Copy:
    """Undoes the last edit, in the extractor's program too."""
    copy.restore()
    copy.must(*_EXTRACTOR, "--check")
    return copy


def time_edits(copy: Copy, changes: dict[str, Change]) -> Times:
    return {
        name: _told(name, first_attack(_rebuilt(copy), change)) for name, change in changes.items()
    }


def time_mutants(copy: Copy, mutants: list[str]) -> Times:
    """A mutant has no Rust of its own, so its time is that of its extraction and of `diff`."""
    _rebuilt(copy)
    times: Times = {}
    for mutant in mutants:
        copy.restore()
        extraction = copy.must(*_EXTRACTOR, "--mutant", mutant).seconds
        seconds = first_attack(copy, lambda _: None)
        times[mutant] = _told(mutant, seconds and extraction + seconds)
    return times


def _told(name: str, seconds: float | None) -> float | None:
    say(f"  {name}: {_words(seconds or math.inf)}", sys.stderr)
    return seconds


def attack_times(
    copy: Copy, changes: dict[str, Change], size: int | None
) -> tuple[Samples, Target]:
    population = breaking_mutants(copy)
    edits, mutants = time_edits(copy, changes), time_mutants(copy, sample_of(population, size))
    rows = {name: [[seconds]] for name, seconds in (edits | dict(sorted(mutants.items()))).items()}
    return {"first-attack": rows}, attack_target(edits, mutants, len(population))


def after_comment(
    copy: Copy, file: str, line: str, diff: Sequence[str] = DIFF
) -> tuple[float, bool]:
    """The seconds, and whether it passed with no prover: it says so, and left the cache empty."""
    copy.prepend(file, line)
    timed = copy.run(diff, _CAP_SECONDS)
    says_so = any(line.startswith("NO PROVER RAN") for _, line in timed.lines[-1:])
    if not (quiet := timed.status == 0 and says_so and not timed.cached):
        say(timed.complaint, sys.stderr)
    return timed.seconds, quiet


def comment_target(results: dict[str, tuple[float, bool]]) -> Target:
    slowest = max(results, key=lambda name: results[name][0])
    loud = [name for name, (_, quiet) in results.items() if not quiet]
    return replace(
        COMMENT,
        ratio=spread_of([results[slowest][0]]),
        against=f"the slowest of {len(results)}, {slowest}",
        fault=f"a prover ran, or diff failed, for a comment {some(loud)}" if loud else "",
    )


def comment_times(copy: Copy) -> tuple[Samples, Target]:
    results = {name: after_comment(_rebuilt(copy), *edit) for name, edit in COMMENTS.items()}
    rows: dict[str, Rounds] = {name: [[seconds]] for name, (seconds, _) in results.items()}
    return {"comment": rows}, comment_target(results)
