"""The end of a run, for a person: what failed and where, the table, and the totals."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kemproof.base.errors import Exit
from kemproof.base.files import shown
from kemproof.base.text import count, some
from kemproof.claims.verdict import Verdict
from kemproof.engine.attacks import step_lines
from kemproof.engine.record import Entry
from kemproof.engine.results import NOT_CHECKED, Result, Run
from kemproof.engine.workspace import Workspace
from kemproof.report.advice import advice, only_the_record_fails, to_record
from kemproof.report.caveats import acceptance_lines, assuming, assumption_lines, undecided_lines
from kemproof.report.command_line import command_line
from kemproof.report.mutants import run_lines
from kemproof.report.table import run_table

_MOST_TRACES = 3


def summary(workspace: Workspace, run: Run, claims_file: Path | None) -> str:
    paragraphs = [
        run_table(workspace, run),
        *_failures(workspace, run, claims_file),
        *(
            [
                f"FAIL {one.lemma}: unlisted",
                f"  {one.place}: no claim lists this {one.prover} lemma",
            ]
            for one in run.unlisted
        ),
        *run_lines(run),
        _staleness(workspace, run, claims_file),
        restated_lines(run.restated),
        _known_bugs(workspace, run),
        list(assumption_lines(run)),
        list(undecided_lines(run)),
        *([f"{prover}: {NOT_CHECKED}: {cause}"] for prover, cause in run.absent.items()),
        edit_notice(run.edited, claims_file),
        _totals(run, advice(workspace, run, claims_file)),
    ]
    return "".join("\n" + "\n".join(lines) + "\n" for lines in paragraphs if lines).rstrip("\n")


def _failures(workspace: Workspace, run: Run, claims_file: Path | None) -> Iterator[list[str]]:
    """One paragraph for each failure. An error that many claims share is told once."""
    groups: dict[object, list[Result]] = {}
    for result in run.results:
        if result.outcome and result.failed:
            cause = result.outcome.detail, result.outcome.unaccepted and result.evidence.model.name
            shared = result.outcome.verdict is Verdict.ERROR or result.outcome.unaccepted
            groups.setdefault(cause if shared else result, []).append(result)
    traces = 0
    for first, *others in groups.values():
        traces += bool(first.outcome and first.outcome.raw_trace)
        lines = failure(workspace, first, with_trace=traces <= _MOST_TRACES)
        searchable = first.words in (Verdict.ATTACK, Verdict.TIMEOUT, Verdict.MEMORY)
        if searchable and workspace.prover(first.evidence).finds_traces:
            words = ["trace", first.evidence.claim, "--prover", first.evidence.prover]
            words += ["--variant", run.variant] if run.variant else []
            lines.append(f"  trace: {command_line(words, claims_file)}")
        if others:
            lines.append(f"  the same error fails {some([one.evidence.claim for one in others])}")
        yield [*lines, *acceptance_lines(first)]


def failure(workspace: Workspace, result: Result, *, with_trace: bool = True) -> list[str]:
    evidence = result.evidence
    mutant = f", in the mutant {evidence.model.mutant.name}" if evidence.model.mutant else ""
    lines = [
        f"FAIL {evidence.claim}: {result.words}, where `{evidence.expected}` is claimed",
        f"  {workspace.claims[evidence.claim].sentence}",
        f"  {workspace.place(evidence)}: {evidence.prover} lemma {evidence.lemma}{mutant}",
    ]
    if result.outcome and result.outcome.detail:
        lines.append(textwrap.indent(result.outcome.detail, "  "))
    if result.assumptions:
        lines.append(f"  {assuming(result.assumptions)}")
    if result.outcome and with_trace:
        lines += step_lines(workspace, evidence, result.outcome.raw_trace)
    return lines


def _staleness(workspace: Workspace, run: Run, claims_file: Path | None) -> list[str]:
    causes: dict[str, list[str]] = {}
    stale = [one for one in run.stale if not (run.edited and workspace.edited(one.evidence))]
    for result in stale:
        state = "" if result.outcome else f" (stale, {NOT_CHECKED})"
        cause = f"{result.evidence.prover}{state}: {result.stale}"
        causes.setdefault(cause, []).append(result.evidence.claim)
    for entry in run.orphans:
        causes.setdefault(f"{entry.prover}: it is recorded and not claimed", []).append(entry.claim)
    if not causes:
        return []
    lines = [
        f"{'' if run.what_if else 'FAIL: '}the proof record is stale",
        *(f"  {cause}: {some(claims)}" for cause, claims in causes.items()),
    ]
    if not only_the_record_fails(run):
        lines.append(f"  to prove and record: {to_record(run, claims_file)}")
    return lines


def edit_notice(edited: list[Path], claims_file: Path | None) -> list[str]:
    if not edited:
        return []
    return [
        "NOT THE SPECIFICATION: these generated files were edited by hand",
        *(f"  {shown(path)}" for path in edited),
        "  verdicts on their models are about the edit, and never enter the record",
        f"  to drop the edit: {command_line(['extract', '--overwrite'], claims_file)}",
    ]


def restated_lines(entries: list[Entry]) -> list[str]:
    claims = list(dict.fromkeys(entry.claim for entry in entries))
    return [f"recorded with another statement than before: {some(claims)}"] if claims else []


def _known_bugs(workspace: Workspace, run: Run) -> list[str]:
    touched = Counter(
        (run.installations[result.evidence.prover].description, bug)
        for result in run.results
        for bug in known_bugs_of(workspace, run, result)
    )
    if not touched:
        return []
    return [
        "known bugs of the provers that could touch these verdicts; `explain --full` says which:",
        *(f"  {count(n, 'verdict')} of {prover}: {bug}" for (prover, bug), n in touched.items()),
    ]


def known_bugs_of(workspace: Workspace, run: Run, result: Result) -> list[str]:
    if not (result.outcome and result.outcome.verdict.decisive):
        return []
    return workspace.known_bugs(result.evidence, run.installations[result.evidence.prover].version)


def _totals(run: Run, next_steps: list[str]) -> list[str]:
    cached = sum(bool(result.outcome and result.outcome.cached_on) for result in run.results)
    lines = []
    if run.installations:
        provers = " and ".join(one.description for one in run.installations.values())
        memory = f", at most {run.peak_memory_mib} MiB a process" if run.peak_memory_mib else ""
        lines.append(f"{provers}: {run.seconds:.1f} s{memory}")
    if cached:
        lines.append(f"{count(cached, 'verdict')} came from the cache; --no-cache proves afresh")
    if slow := sum(result.deferred for result in run.results):
        lines.append(f"the slow tier ({count(slow, 'check')}) did not run; --slow runs it")
    if skipped := sum(result.skipped for result in run.results):
        lines.append(
            f"--fail-fast stopped at the first failure, and left out {count(skipped, 'check')}"
        )
    return [*lines, *next_steps, last_line(run)]


def last_line(run: Run) -> str:
    ending = {
        Exit.OK: "OK",
        Exit.INTERRUPTED: "INTERRUPTED",
        Exit.NOT_CHECKED: "PROVER ABSENT" if run.lacks_a_prover else "NOTHING CHECKED",
    }.get(run.status, "STALE RECORD" if only_the_record_fails(run) else "FAILED")
    if run.edited:
        passes = run.status is Exit.NOT_CHECKED and not run.lacks_a_prover
        ending = "NOT THE SPECIFICATION" if passes else f"{ending}, and NOT THE SPECIFICATION"
    passed = [result for result in run.results if result.passed]
    failed = sum(result.failed for result in run.results) + len(run.unlisted)
    failed += len(run.mutant_faults) if run.fails_for_mutants else 0
    unchecked = sum(not (one.outcome or one.deferred or one.undecided) for one in run.results)
    line = f"{ending}: {len(passed)} as claimed, {failed} failed, {unchecked} {NOT_CHECKED}"
    if undecided := sum(result.undecided for result in run.results):
        line += f", {undecided} {Verdict.UNDECIDED}"
    if resting := sum(bool(result.assumptions) for result in passed):
        line += f"; {resting} under assumptions"
    return line
