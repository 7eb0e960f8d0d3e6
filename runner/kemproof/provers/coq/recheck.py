"""Has coqchk check each compiled file of a project, once in a run."""

import asyncio
import contextlib
import hashlib
import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import OutputError, RunError
from kemproof.engine.scheduler import Scheduler
from kemproof.provers.coq.axioms import is_named
from kemproof.provers.coq.build import Build
from kemproof.provers.coq.gate import statements_of_axioms

_AXIOMS = "Axioms"
_UNCHECKED = (
    _AXIOMS,
    "Constants/Inductives relying on type-in-type",
    "Constants/Inductives relying on unsafe (co)fixpoints",
    "Inductives whose positivity is assumed",
)
_Holes = list[tuple[str, str]]
"""Each name that is assumed, with the heading under which coqchk lists it."""

_CHECKS: WeakKeyDictionary[Scheduler, dict[str, asyncio.Task[_Holes]]] = WeakKeyDictionary()
"""By the hash of a compiled file, which holds the hashes of those that it requires."""

_UNDER_WAY: WeakKeyDictionary[Scheduler, dict[Build, asyncio.Event]] = WeakKeyDictionary()


@contextlib.contextmanager
def under_way(build: Build) -> Iterator[None]:
    """Goes around a build and its check. Builds of a part of its files wait for that check, since
    most of coqchk's time goes to loading libraries."""
    builds = _UNDER_WAY.setdefault(build.context.scheduler, {})
    builds[build] = asyncio.Event()
    try:
        yield
    finally:
        builds.pop(build).set()


async def _larger_builds(build: Build) -> None:
    own = build.snapshot.files.items()
    for other, ended in list(_UNDER_WAY.get(build.context.scheduler, {}).items()):
        if own < other.snapshot.files.items():
            await ended.wait()


async def objection(build: Build) -> Outcome | None:
    """To a hole in any file of the project, used or not, unless it is an accepted axiom."""
    set_aside = {".".join(lemma) for lemma in build.broken}
    accepted = build.snapshot.model.assumptions
    holes = [
        (heading, name)
        for heading, name in dict.fromkeys(await _holes(build))
        if name not in set_aside
        if not (heading == _AXIOMS and any(is_named(name, one.name) for one in accepted))
    ]
    if not holes:
        return None
    axioms = [name for heading, name in holes if heading == _AXIOMS]
    return Outcome(
        Verdict.ERROR,
        f"coqchk finds these assumed, not proved: {', '.join(name for _, name in holes)}",
        unaccepted=await statements_of_axioms(build, axioms) if axioms else (),
    )


async def _holes(build: Build) -> _Holes:
    await _larger_builds(build)
    checks = _CHECKS.setdefault(build.context.scheduler, {})
    hashes = {
        module: hashlib.sha256(build.copy_of(file).with_suffix(".vo").read_bytes()).hexdigest()
        for file, module in build.modules.items()
    }
    if new := [module for module, key in hashes.items() if key not in checks]:
        task = asyncio.create_task(_coqchk(build, new))
        checks |= {hashes[module]: task for module in new}
    try:
        found = {module: await checks[key] for module, key in hashes.items()}
    except RunError:
        if len(new) == len(hashes):
            raise
        # The fault may lie in a file that only another model has.
        found = dict.fromkeys(hashes, await _coqchk(build, list(hashes)))
    return [
        hole
        for module, holes in found.items()
        for hole in holes
        if hole[1].startswith(f"{module}.")
    ]


async def _coqchk(build: Build, modules: list[str]) -> _Holes:
    own = [word for name in modules for word in ("-norec", name)]
    finished = await build.run("coqchk", ["-silent", "-o", *own], build.module)
    summary = (finished.stdout + finished.stderr).partition("CONTEXT SUMMARY")[2]
    lists = dict(re.findall(r"^\* ([^:\n]+):([^*]*)", summary, re.MULTILINE))
    if not all(lists.get(heading, "").strip() for heading in _UNCHECKED):
        raise OutputError("coqchk's output is empty or cut off")
    return [(heading, name) for heading in _UNCHECKED for name in lists[heading].split()]
