"""The proof record: a lock file of verdicts, beside each claims file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from kemproof.claims import ClaimsFile, Evidence
from kemproof.errors import InputError
from kemproof.files import Place, read_text, shown, write_text
from kemproof.verdict import Verdict

FORMAT_VERSION = 1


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


@dataclass
class Record:
    path: Path
    exists: bool = False
    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)

    @classmethod
    def of(cls, claims: ClaimsFile) -> "Record":
        path = claims.path.with_suffix(".record.json")
        if not path.exists():
            return cls(path)
        remedy = "restore it, or delete it and run `kemproof prove --update-record`"
        try:
            document = json.loads(read_text(path))
            if document["version"] != FORMAT_VERSION:
                raise InputError(
                    f"{shown(path)}: this is format {document['version']};"
                    f" this kemproof reads format {FORMAT_VERSION}"
                )
            entries = [
                Entry(
                    **row | {"verdict": Verdict(row["verdict"]), "seconds": float(row["seconds"])}
                )
                for row in document["entries"]
            ]
            return cls(path, True, {(entry.claim, entry.prover): entry for entry in entries})
        except json.JSONDecodeError as error:
            place = Place(path, error.lineno)
            raise InputError(f"{place}: not valid JSON: {error.msg}; {remedy}") from error
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{shown(path)}: not a proof record ({error}); {remedy}") from error

    def entry(self, evidence: Evidence) -> Entry | None:
        return self.entries.get((evidence.claim, evidence.prover))

    def seconds(self, evidence: Evidence) -> float:
        """How long this is likely to take, which steers scheduling and nothing else."""
        entry = self.entry(evidence)
        return max(entry.seconds, 0.1) if entry else 5.0

    def objection(self, evidence: Evidence, inputs: str) -> str | None:
        """Why the record does not vouch for the evidence as it now stands, if it does not."""
        entry = self.entry(evidence)
        if entry is None:
            return "it is not in the record"
        if entry.inputs != inputs:
            return "its inputs have changed since it was recorded"
        if entry.verdict is not evidence.expected:
            return f"the record says `{entry.verdict}`, and `{evidence.expected}` is claimed"
        return None

    def orphans(self, claims: ClaimsFile) -> list[Entry]:
        """Entries for evidence that the claims file no longer has."""
        listed = {(one.claim, one.prover) for one in claims.evidence}
        return [entry for key, entry in self.entries.items() if key not in listed]

    def put(self, entry: Entry) -> None:
        """Keeps an older entry that says the same, so that the file changes only with cause."""
        old = self.entries.get((entry.claim, entry.prover))
        if old is None or (old.inputs, old.verdict) != (entry.inputs, entry.verdict):
            self.entries[entry.claim, entry.prover] = entry

    def drop(self, claim: str, prover: str) -> None:
        self.entries.pop((claim, prover), None)

    def save(self) -> None:
        rows = ",\n".join(
            f"  {json.dumps(asdict(self.entries[key]))}" for key in sorted(self.entries)
        )
        write_text(self.path, f'{{"version": {FORMAT_VERSION}, "entries": [\n{rows}\n]}}\n')
        self.exists = True
