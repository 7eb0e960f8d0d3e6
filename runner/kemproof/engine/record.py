"""The proof record: a lock file of verdicts, beside each claims file."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.files import write_text
from kemproof.base.json_reader import FormatVersionError, JsonValue
from kemproof.claims.types import Assumption, ClaimsFile, Evidence
from kemproof.claims.verdict import Verdict

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Entry:
    """What one prover said of one claim, and of which inputs."""

    claim: str
    prover: str
    verdict: Verdict
    prover_version: str
    checked: str
    seconds: float
    inputs: str
    statement_hash: str = ""
    """A hash of the statement with all that it uses and stands under."""
    queries: tuple[Verdict, ...] = ()
    """The verdict on each query of a lemma that has several."""
    assumptions: tuple[Assumption, ...] | None = None
    """Those that it rests on, if that is not all that its model accepts."""

    @classmethod
    def read(cls, row: JsonValue) -> "Entry":
        fields = row.entries()
        return cls(
            row.field("claim").text(),
            row.field("prover").text(),
            _verdict(row.field("verdict")),
            row.field("prover_version").text(),
            row.field("checked").text(),
            row.field("seconds").amount(),
            row.field("inputs").text(),
            fields["meaning"].text() if "meaning" in fields else "",
            tuple(map(_verdict, fields["queries"].items())) if "queries" in fields else (),
            tuple(map(_assumption, fields["assumptions"].items()))
            if "assumptions" in fields
            else None,
        )

    def as_row(self) -> dict[str, object]:
        optional = ("meaning", "queries", "assumptions")
        row = {key.replace("statement_hash", "meaning"): one for key, one in asdict(self).items()}
        row = {key: one for key, one in row.items() if one or key not in optional}
        if self.assumptions is not None:
            row["assumptions"] = [one._asdict() for one in self.assumptions]
        return row


def _assumption(value: JsonValue) -> Assumption:
    return Assumption(value.field("name").text(), value.field("text").text())


def _verdict(value: JsonValue) -> Verdict:
    if value.text() not in [verdict for verdict in Verdict if verdict.decisive]:
        raise value.error(f"`{value.text()}` is not a verdict that can be recorded")
    return Verdict(value.text())


@dataclass
class Record:
    path: Path
    exists: bool = False
    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)
    version: int = FORMAT_VERSION
    """That of the file as it was read."""

    @classmethod
    def of(cls, claims: ClaimsFile) -> "Record":
        path = claims.path.with_suffix(".record.json")
        if not path.exists():
            return cls(path)
        try:
            root = JsonValue.read(path, FORMAT_VERSION)
            rows = root.field("entries").items()
            entries = {(entry.claim, entry.prover): entry for entry in map(Entry.read, rows)}
        except FormatVersionError:
            raise
        except InputError as error:
            raise InputError(
                f"{error}\nThis is not a proof record: restore it, or delete it and run"
                " `kemproof prove --update-record`"
            ) from error
        return cls(path, True, entries, root.field("version").value)

    def entry(self, evidence: Evidence) -> Entry | None:
        return self.entries.get((evidence.claim, evidence.prover))

    def orphans(self, claims: ClaimsFile) -> list[Entry]:
        """Entries for evidence that the claims file no longer has."""
        listed = {(one.claim, one.prover) for one in claims.evidence}
        return [entry for key, entry in self.entries.items() if key not in listed]

    def put(self, entry: Entry) -> None:
        """Keeps an older entry that says the same, so that the file changes only with cause."""
        old = self.entries.get((entry.claim, entry.prover))
        if old is None or _content(old) != _content(entry):
            self.entries[entry.claim, entry.prover] = entry

    def rekey(self, evidence: Evidence, current: Callable[[Evidence, str], str]) -> None:
        """Puts the evidence's entry under the key that its own now goes by."""
        if (entry := self.entry(evidence)) and (
            key := current(evidence, entry.inputs)
        ) != entry.inputs:
            self.entries[entry.claim, entry.prover] = replace(entry, inputs=key)

    def drop(self, claim: str, prover: str) -> None:
        self.entries.pop((claim, prover), None)

    def save(self) -> None:
        rows = ",\n".join(
            f"  {json.dumps(self.entries[key].as_row())}" for key in sorted(self.entries)
        )
        write_text(self.path, f'{{"version": {FORMAT_VERSION}, "entries": [\n{rows}\n]}}\n')
        self.exists = True


def _content(entry: Entry) -> object:
    return entry.inputs, entry.verdict, entry.statement_hash, entry.queries, entry.assumptions
