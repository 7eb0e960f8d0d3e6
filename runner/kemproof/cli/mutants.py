"""The command that lists the generated mutants, or looks for a claim that one breaks."""

import tempfile
from argparse import Namespace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from kemproof.base.console import say
from kemproof.base.errors import Exit, InputError
from kemproof.base.files import json_text, shown
from kemproof.claims.coverage import coverage_of
from kemproof.claims.verdict import Verdict
from kemproof.engine.mutant_trial import trial_of
from kemproof.engine.prove import Options, prove
from kemproof.engine.scheduler import usable_cores
from kemproof.engine.search import attacks_first
from kemproof.engine.selection import Selection
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.report.findings import Findings
from kemproof.report.mutants import (
    count_lines,
    fault_lines,
    mutant_lines,
    mutants_json,
    trial_lines,
)
from kemproof.report.progress import Progress


def mutants_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    if args.attack:
        workspace.generate()
    coverages = list(filter(None, map(coverage_of, workspace.files)))
    if not coverages:
        raise InputError(f"{shown(workspace.files[0].path)} has no [mutation]")
    found = {
        f"{coverage.protocol}/{one.mutant.id}": (coverage.protocol, one)
        for coverage in coverages
        for one in coverage.mutants
    }
    if args.attack:
        if args.attack not in found:
            raise InputError(
                f"there is no mutant `{args.attack}`; `kemproof mutants` shows the ids"
            )
        return _attack(workspace, args.attack, args.jobs or usable_cores())
    for glob in args.only:
        if not any(fnmatchcase(name, glob) for name in found):
            raise InputError(f"--only {glob} matches no mutant; `kemproof mutants` shows the ids")
    globs = args.only or ["*"]
    chosen = [pair for name, pair in found.items() if any(fnmatchcase(name, it) for it in globs)]
    confirms = workspace.vouches_for
    if args.json:
        say(json_text(mutants_json(chosen, confirms)).rstrip())
    else:
        lines = [line for protocol, one in chosen for line in mutant_lines(one, protocol, confirms)]
        for coverage in [] if args.only else coverages:
            lines += ["", *count_lines(coverage, confirms)]
        lines += [line for coverage in coverages for line in fault_lines(coverage, fails=True)]
        say("\n".join([*lines, *workspace.unextracted]))
    return Exit.FAILED if any(coverage.faults for coverage in coverages) else Exit.OK


def _attack(workspace: Workspace, name: str, jobs: int) -> Exit:
    """Searches as `diff --fail-fast` does. The status is 0 only if a claim breaks."""
    protocol, _, mutant = name.partition("/")
    file = next(one for one in workspace.files if one.protocol == protocol)
    with tempfile.TemporaryDirectory(prefix="kemproof-") as scratch:
        trial, changed = trial_of(workspace, file, mutant, Path(scratch))
        strategy = partial(attacks_first, changed, Findings(trial, []).text)
        options = Options(Progress, jobs=jobs, what_if=True, fail_fast=True, strategy=strategy)
        run = prove(trial, Selection(slow=True), options)
    say("\n".join(["", *trial_lines(run, mutant)]))
    if run.interrupted or not run.checked:
        return run.status
    return Exit.OK if any(one.words == Verdict.ATTACK for one in run.results) else Exit.FAILED
