"""Takes verdicts into the record: those of this run, or those that shards have handed over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.files import json_text, locked, shown
from kemproof.base.json_reader import JsonValue
from kemproof.claims.types import ClaimsFile
from kemproof.claims.verdict import Verdict
from kemproof.engine.cache import today
from kemproof.engine.record import FORMAT_VERSION as RECORD_FORMAT
from kemproof.engine.record import Entry, Record
from kemproof.engine.results import Run
from kemproof.engine.trace_record import LARGEST_TRACES_MIB, TraceRecord
from kemproof.engine.workspace import Workspace

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Recordable:
    entry: Entry
    attack: str = ""
    """The prover's own text of it."""
    proof: str = ""
    """The way to that attack, or to a run."""


def recordable(workspace: Workspace, run: Run) -> list[Recordable]:
    """The verdicts that provers gave, expected or not, on models that nobody has edited."""
    # A model with a lemma that nobody listed has not passed, and no record may say that it has.
    if run.unlisted:
        return []
    return [
        Recordable(
            Entry(
                evidence.claim,
                evidence.prover,
                outcome.verdict,
                run.installations[evidence.prover].version,
                outcome.cached_on or today(),
                round(outcome.seconds, 1),
                workspace.inputs(evidence),
                workspace.full_statement(evidence).digest,
                outcome.queries,
                None if outcome.assumptions == evidence.model.assumptions else outcome.assumptions,
            ),
            outcome.raw_trace if outcome.verdict is Verdict.ATTACK else "",
            outcome.proof,
        )
        for evidence, outcome in ((result.evidence, result.outcome) for result in run.results)
        if outcome and outcome.verdict.decisive and not workspace.edited(evidence)
    ]


def update_records(workspace: Workspace, verdicts: list[Recordable]) -> list[Entry]:
    """Other entries stay as they are, but for keys of format 1, which become today's.

    Returns the entries whose statement has changed.
    """
    restated = []
    for file in workspace.files:
        own = [one for one in verdicts if one.entry.claim in file.claims]
        if own or workspace.records[file.protocol].version < RECORD_FORMAT:
            restated += _update(workspace, file, own)
    return restated


def _update(workspace: Workspace, file: ClaimsFile, verdicts: list[Recordable]) -> list[Entry]:
    restated = []
    # Another run may have written both files since this one read them.
    with locked(file.path.resolve().parent):
        record = Record.of(file)
        traces = TraceRecord.beside(record)
        for evidence in file.evidence:
            record.rekey(evidence, workspace.current_key)
            traces.rekey(evidence, workspace.current_key)
        for one in verdicts:
            old = record.entries.get((one.entry.claim, one.entry.prover))
            if old and old.statement_hash not in ("", one.entry.statement_hash):
                restated.append(one.entry)
            record.put(one.entry)
            traces.put(one.entry, one.attack, one.proof)
        for orphan in record.orphans(file):
            record.drop(orphan.claim, orphan.prover)
        record.save()
        traces.save(record)
    workspace.records[file.protocol] = record
    return restated


def verdicts_json(workspace: Workspace, run: Run) -> str:
    rows = [
        one.entry.as_row() | {"attack": one.attack, "proof": one.proof}
        for one in recordable(workspace, run)
    ]
    return json_text({"version": FORMAT_VERSION, "verdicts": rows})


def read_verdicts(workspace: Workspace, paths: Iterable[Path]) -> list[Recordable]:
    """Raises InputError unless each is about the claims and models as they stand here."""
    evidence = {(one.claim, one.prover): one for one in workspace.evidence}
    found: dict[tuple[str, str], tuple[Recordable, Path]] = {}
    for path in paths:
        root = JsonValue.read(path, FORMAT_VERSION, LARGEST_TRACES_MIB)
        for row in root.field("verdicts").items():
            entry = Entry.read(row)
            key, what = (entry.claim, entry.prover), f"{entry.prover}'s verdict on `{entry.claim}`"
            if key not in evidence:
                raise InputError(f"{shown(path)}: {what} belongs to no claim here")
            entry = replace(entry, inputs=workspace.current_key(evidence[key], entry.inputs))
            if entry.inputs != workspace.inputs(evidence[key]) or workspace.edited(evidence[key]):
                raise InputError(f"{shown(path)}: {what} is for other inputs than those here")
            proof = row.field("proof").text() if "proof" in row.entries() else ""
            one = Recordable(entry, row.field("attack").text(), proof)
            first, origin = found.setdefault(key, (one, path))
            if first.entry.verdict is not entry.verdict:
                raise InputError(f"{shown(origin)} and {shown(path)} differ in {what}")
    return [one for one, _ in found.values()]
