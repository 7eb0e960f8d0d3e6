"""What each command does."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, redirect_stdout
from functools import partial
from pathlib import Path

from kemproof import __version__
from kemproof.base.console import outlasting_its_reader, say
from kemproof.base.errors import Exit, InputError, KemproofError, ProverAbsentError
from kemproof.base.files import json_text, shown, standard_stream
from kemproof.base.text import count
from kemproof.claims.coverage import coverage_of
from kemproof.cli import outputs
from kemproof.cli.github import tell_github, without_workflow_commands
from kemproof.cli.outputs import Output, refuse_to_overwrite
from kemproof.cli.setup import set_up
from kemproof.engine.attacks import chart_of, step_lines
from kemproof.engine.cache import Cache, cache_folder
from kemproof.engine.changes import changes
from kemproof.engine.difference import differences_of
from kemproof.engine.prove import Options, prove, run_interruptibly
from kemproof.engine.prover import Context
from kemproof.engine.recording import read_verdicts, update_records, verdicts_json
from kemproof.engine.results import Run
from kemproof.engine.revision import claims_at
from kemproof.engine.scheduler import Scheduler, usable_cores
from kemproof.engine.search import attacks_first
from kemproof.engine.selection import Selection
from kemproof.engine.status import status_of
from kemproof.engine.workspace import BUNDLED, Workspace
from kemproof.provers import PROVERS
from kemproof.report.benchmarks.results import load_results
from kemproof.report.binding import binding_json, binding_table
from kemproof.report.bound import bounds
from kemproof.report.brief import brief
from kemproof.report.changes import changes_text, difference_lines
from kemproof.report.command_line import command_line
from kemproof.report.comparison import comparison_json, comparison_table
from kemproof.report.explain import explanation
from kemproof.report.findings import Findings, headings
from kemproof.report.latex_table import latex_tables
from kemproof.report.machine import run_json, run_junit
from kemproof.report.mutants import fault_lines
from kemproof.report.page import report_page
from kemproof.report.page_evidence import gather
from kemproof.report.progress import Progress
from kemproof.report.summary import edit_notice, restated_lines, summary
from kemproof.report.svg import standalone_svg
from kemproof.report.table import recorded_json, recorded_table
from kemproof.report.tikz import tikz_picture
from kemproof.traces.terms import TraceError

_STDOUT = 1


def _refuse_the_installed_record(workspace: Workspace) -> None:
    if workspace.files[0].path.is_relative_to(BUNDLED):
        raise InputError("the installed record is read-only; update the record in a checkout")


def prove_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    if (args.update_record or args.verdicts) and args.variant:
        raise InputError("the record holds all variants together; drop --variant to update it")
    if args.update_record:
        _refuse_the_installed_record(workspace)
    workspace.generate()
    renderers: list[tuple[Path | None, outputs.Kind, Callable[[Workspace, Run], str]]] = [
        (args.json, outputs.JSON_REPORT, run_json),
        (args.junit, outputs.JUNIT_REPORT, run_junit),
        (args.verdicts, outputs.VERDICTS, verdicts_json),
    ]
    reports = [(Output(path, kind), render) for path, kind, render in renderers if path]
    refuse_to_overwrite([output for output, _ in reports], workspace.own_files())
    selection = Selection(tuple(args.prover), tuple(args.only), args.variant, args.shard, args.slow)
    options = Options(
        Progress,
        jobs=args.jobs or usable_cores(),
        use_cache=not args.no_cache,
        require_all=args.require_all,
        update_record=args.update_record,
        what_if=args.what_if or bool(args.verdicts),
        set_up=partial(set_up, policy=args.install),
        fail_fast=args.fail_fast,
    )
    with ExitStack() as console:
        if reports or args.update_record:
            console.enter_context(outlasting_its_reader())
        if any(standard_stream(output.path) == _STDOUT for output, _ in reports):
            console.enter_context(redirect_stdout(sys.stderr))
        with without_workflow_commands() if args.github else nullcontext():
            run = prove(workspace, selection, options)
            say(summary(workspace, run, args.claims))
        # One report that cannot be written does not cost the others.
        with ExitStack() as writes:
            for output, render in reports:
                writes.callback(output.write, render(workspace, run))
            if args.github:
                tell_github(workspace, run)
    return run.status


def record_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    _refuse_the_installed_record(workspace)
    workspace.generate()
    workspace.print_mutants(workspace.evidence)
    verdicts = read_verdicts(workspace, args.files)
    if not verdicts:
        say("NOTHING RECORDED: these files hold no verdict")
        return Exit.NOT_CHECKED
    for line in restated_lines(update_records(workspace, verdicts)):
        say(line)
    say(f"took {count(len(verdicts), 'verdict')} into the record; no prover ran")
    return _state_of_the_records(workspace)


def extract_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    if not any(file.specification or file.lemma_files for file in workspace.files):
        path = shown(workspace.files[0].path)
        raise InputError(f"{path} has no [specification] to extract from, and no [[lemmas]]")
    workspace.generate(always=True, overwrite=args.overwrite)
    if args.mutants:
        workspace.print_mutants(workspace.evidence)
        of_mutants = (one for one in workspace.evidence if one.model.mutant)
        if problems := dict.fromkeys(
            filter(None, (workspace.snapshot(it).problem for it in of_mutants))
        ):
            raise KemproofError("\n".join(problems))
    return Exit.OK


def diff_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    workspace.generate()
    selection = Selection(tuple(args.prover), tuple(args.only), slow=args.slow)
    with tempfile.TemporaryDirectory(prefix="kemproof-") as scratch:
        earlier = claims_at(args.revision, workspace, Path(scratch).resolve())
        changed = differences_of(earlier, workspace)
        for line in difference_lines(changed, args.revision):
            say(line)
        findings = Findings(workspace, earlier)
        options = Options(
            Progress,
            jobs=args.jobs or usable_cores(),
            use_cache=not args.no_cache,
            require_all=args.require_all,
            what_if=True,
            fail_fast=args.fail_fast,
            trust_record=not (args.recheck or args.no_cache),
            strategy=partial(attacks_first, changed, findings.text),
        )
        run = prove(workspace, selection, options)
        found = changes(earlier, workspace, run, selection)
    say(changes_text(found, run, args.revision, args.claims, findings.charts))
    fails = any(change.kind.fails for change in found)
    return Exit.FAILED if fails and not run.interrupted else run.status


def table_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    if args.latex and (args.binding or args.compare is not None):
        view = "--binding" if args.binding else "--compare"
        raise InputError(f"{view} has no --latex; it prints text, or with --json JSON")
    if args.compare is not None and args.json:
        say(json_text(comparison_json(workspace, args.compare)).rstrip())
    elif args.compare is not None:
        say("\n".join(comparison_table(workspace, args.compare)))
    elif args.json:
        say(json_text((binding_json if args.binding else recorded_json)(workspace)).rstrip())
    elif args.binding:
        say("\n".join(binding_table(workspace)))
    else:
        say(latex_tables(workspace) if args.latex else "\n".join(recorded_table(workspace)))
    return Exit.OK


def list_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    chosen = Selection(only=tuple(args.only)).matching(workspace)
    if args.provers:
        say("\n".join(dict.fromkeys(one.prover for one in chosen)))
        return Exit.OK
    for claim_id in dict.fromkeys(one.claim for one in chosen):
        claim = workspace.claims[claim_id]
        say(f"{claim.id} (expected: {claim.expected})\n    {claim.sentence}")
    return Exit.OK


def explain_command(args: Namespace) -> Exit:
    """The id of a cell, or any other start of ids, stands for all the claims under it."""
    workspace = Workspace.open(args.claims, PROVERS)
    under = [one for one in workspace.claims.values() if f"{one.id}/".startswith(f"{args.id}/")]
    claims = under or [workspace.claim(args.id)]
    edited = {path for claim in claims for one in claim.evidence for path in workspace.edited(one)}
    if edited:
        say("\n".join([*edit_notice(sorted(edited), args.claims), ""]))
    if args.set:
        say(bounds(workspace, claims, dict(args.set)))
    elif args.full:
        say(explanation(workspace, claims, args.claims))
    else:
        say(brief(workspace, args.id, claims, args.claims))
    return Exit.OK


def report_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    output = Output(args.output, outputs.PAGE)
    refuse_to_overwrite([output], [*workspace.own_files(), *filter(None, [args.bench])])
    speed = load_results(args.bench) if args.bench else None
    workspace.read_names()
    gathered = gather(workspace, usable_cores())
    output.write(report_page(workspace, gathered, speed))
    statuses = gathered.statuses
    failing = sum(any(one.fails for one in known) for known in statuses.values())
    unknown = sum(not one.current for known in statuses.values() for one in known)
    for line in workspace.unextracted:
        say(line, sys.stderr)
    say(
        f"wrote {shown(args.output)}: {count(len(statuses), 'claim')}, {failing} failing;"
        f" {count(unknown, 'check')} stale or not made. No prover ran.",
        sys.stderr,
    )
    return Exit.OK


def chart_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    claim = workspace.claim(args.id)
    tikz = args.output.suffix.lower() in (".tex", ".tikz")
    output = Output(args.output, outputs.TIKZ_CHART if tikz else outputs.CHART)
    refuse_to_overwrite([output], workspace.own_files())
    chosen = [one for one in claim.evidence if args.prover in (None, one.prover)]
    if not chosen:
        raise InputError(f"`{claim.id}` has no evidence from {args.prover}")
    traced = [known for one in chosen if (known := status_of(workspace, one)).raw_trace]
    if not traced:
        again = command_line(["prove", "--what-if", "--only", claim.id], args.claims)
        raise KemproofError(
            f"neither the record nor the cache has a trace of `{claim.id}` for the model as it"
            f" now is\nTo look for one: {again}"
        )
    known = traced[0]
    try:
        chart = chart_of(workspace, known.evidence, known.raw_trace)
    except TraceError as error:
        raise KemproofError(f"the trace of `{claim.id}` cannot be drawn: {error}") from error
    title, caption = headings(claim, known)
    output.write(
        tikz_picture(chart, title, caption, title if known.edited else "")
        if tikz
        else standalone_svg(chart, title, caption)
    )
    say(f"wrote {shown(args.output)}, {known.provenance}", sys.stderr)
    return Exit.OK


def trace_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    claim = workspace.claim(args.id)
    with_evidence = {one.prover for one in claim.evidence if PROVERS[one.prover].finds_traces}
    tracers = [args.prover] if args.prover else [name for name in PROVERS if name in with_evidence]
    if not tracers:
        raise InputError(f"`{claim.id}` has no evidence from a prover that finds traces")
    workspace.generate()
    workspace.read_names()
    evidence = Selection((tracers[0],), (claim.id,), args.variant).matching(workspace)[0]
    workspace.print_mutants([evidence])
    workspace.refuse_endless([evidence])
    snapshot = workspace.snapshot(evidence)
    if snapshot.problem:
        raise KemproofError(snapshot.problem)
    prover = PROVERS[evidence.prover]
    installation = prover.find()
    folder = Path(tempfile.mkdtemp(prefix="kemproof-trace-"))
    say(
        "\n".join(
            [claim.id, f"  {claim.sentence}", *edit_notice(workspace.edited(evidence), args.claims)]
        )
    )
    with tempfile.TemporaryDirectory(prefix="kemproof-") as scratch:
        cache = Cache(prover.name, installation.description, enabled=False)
        context = Context(
            installation,
            Scheduler(1),
            cache,
            Path(scratch),
            workspace.estimate,
            lambda *_: None,
            partial(step_lines, workspace),
        )
        say(run_interruptibly(prover.trace(context, snapshot, evidence, folder)))
    return Exit.OK


def doctor_command(args: Namespace) -> Exit:
    workspace = Workspace.open(args.claims, PROVERS)
    say(f"kemproof {__version__}, {count(usable_cores(), 'core')}, cache in {cache_folder()}")
    for name, prover in PROVERS.items():
        try:
            installation = prover.find()
            say(f"{name}: {installation.description}, at {installation.command[0]}")
        except ProverAbsentError as error:
            say(f"{name}: absent: {error}")
    workspace.refuse_endless(workspace.evidence)
    return _state_of_the_records(workspace)


def _state_of_the_records(workspace: Workspace) -> Exit:
    status = Exit.OK
    for line in workspace.unextracted:
        say(line)
        status = Exit.FAILED
    for file in workspace.files:
        record = workspace.records[file.protocol]
        stale = sum(not (one.undecided or workspace.vouches_for(one)) for one in file.evidence)
        stale += len(record.orphans(file))
        state = f"is stale in {count(stale, 'place')}" if stale else "matches the models"
        state = f"the record {state}" if record.exists else "there is no record"
        undecided = len({one.claim for one in file.evidence if one.undecided})
        claims = count(len(file.claims), "claim") + (
            f", {undecided} undecided" if undecided else ""
        )
        say(f"{shown(file.path)}: {claims}; {state}")
        faults = fault_lines(coverage, fails=True) if (coverage := coverage_of(file)) else []
        for line in faults:
            say(line)
        if faults or (stale and record.exists):
            status = Exit.FAILED
    return status
