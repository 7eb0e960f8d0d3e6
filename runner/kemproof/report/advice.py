"""For a run that does not end in OK: what happened, and what to type next."""

from pathlib import Path

from kemproof.base.errors import Exit
from kemproof.base.text import count, listed, some
from kemproof.engine.results import Run
from kemproof.engine.workspace import Workspace
from kemproof.report.command_line import command_line


def only_the_record_fails(run: Run) -> bool:
    failed = run.unlisted or run.fails_for_mutants or any(result.failed for result in run.results)
    return run.status is Exit.FAILED and not failed


def to_record(run: Run, claims_file: Path | None) -> str:
    slow = ["--slow"] if any(result.evidence.slow for result in run.stale) else []
    return command_line(["prove", *slow, "--update-record"], claims_file)


def advice(workspace: Workspace, run: Run, claims_file: Path | None) -> list[str]:
    if run.status is Exit.OK:
        return []
    if run.status is Exit.INTERRUPTED:
        return ["Without --no-cache, the same command goes on from the verdicts so far."]
    if only_the_record_fails(run):
        return _on_the_record(workspace, run, claims_file)
    if run.status is Exit.FAILED:
        return _on_the_failures(run)
    if run.lacks_a_prover or (run.absent and not run.checked):
        absent = sorted(run.required & run.absent.keys() or run.absent)
        return [f"This needs {listed(absent)}. To install: {_setup(absent)}"]
    if run.results and all(result.undecided for result in run.results):
        return ["Every claim is undecided. With --slow, the provers try them all again."]
    if not run.checked:
        return ["No check was selected: choose other claims, or fewer shards."]
    return _on_the_edit(claims_file)


def _on_the_failures(run: Run) -> list[str]:
    claims = list(dict.fromkeys(one.evidence.claim for one in run.results if one.failed))
    lines = [f"Not as claimed: {some(claims)}"] if claims else []
    if lemmas := [one.lemma for one in run.unlisted]:
        lines.append(f"In no claim: {some(lemmas)}. Give each lemma a claim, or remove it.")
    return lines


def _on_the_record(workspace: Workspace, run: Run, claims_file: Path | None) -> list[str]:
    places = count(len(run.stale) + len(run.orphans), "place")
    state = "No claim failed, but" if run.checked else "No prover ran, and"
    lines = [f"{state} the proof record is out of date in {places}."]
    if any(workspace.edited(result.evidence) for result in run.stale):
        return [*lines, *_on_the_edit(claims_file)]
    if absent := sorted({one.evidence.prover for one in run.stale} & run.absent.keys()):
        lines.append(f"Recording needs {listed(absent)}. To install: {_setup(absent)}")
    lines.append(f"To keep the change, prove it and record it: {to_record(run, claims_file)}")
    if run.checked:
        lines.append("To try a change without recording it, add --what-if.")
    return lines


def _on_the_edit(claims_file: Path | None) -> list[str]:
    drop = command_line(["extract", "--overwrite"], claims_file)
    return [f"Make the edit in the specification or the claims, or drop it: {drop}"]


def _setup(provers: list[str]) -> str:
    return command_line(["setup", *(word for one in provers for word in ("--prover", one))], None)
