"""The claims that a command works on, with their records and their models."""

from dataclasses import dataclass, field
from pathlib import Path

from kemproof.charts.names import Names, load_names, names_path
from kemproof.claims import Claim, ClaimsFile, Evidence, Model
from kemproof.claims_file import load_claims
from kemproof.errors import InputError
from kemproof.files import Place, shown
from kemproof.provers import PROVERS
from kemproof.provers.base import Declaration
from kemproof.record import Record
from kemproof.snapshot import Snapshot
from kemproof.toml_reader import did_you_mean
from kemproof.trace_record import TraceRecord

_PACKAGE = Path(__file__).resolve().parent
BUNDLED = _PACKAGE / "bundled"


def default_claims_files() -> list[Path]:
    """Those of the checkout that we are run in, or else those that we were installed with."""
    here = Path.cwd()
    checkouts = [
        folder
        for folder in (here, *here.parents)
        if (folder / "claims").is_dir() and (folder / "runner" / "kemproof").is_dir()
    ]
    root = checkouts[0] if checkouts else BUNDLED if BUNDLED.is_dir() else _PACKAGE.parents[1]
    if files := sorted((root / "claims").glob("*.toml")):
        return files
    raise InputError(f"{shown(root / 'claims')} holds no claims file; name one with --claims")


@dataclass
class Workspace:
    files: list[ClaimsFile]
    records: dict[str, Record]
    """By protocol."""
    claims: dict[str, Claim]
    _snapshots: dict[tuple[str, Model], Snapshot] = field(default_factory=dict)
    _traces: dict[str, TraceRecord] = field(default_factory=dict)
    _names: dict[Path, dict[str, Names]] = field(default_factory=dict)
    _inputs: dict[tuple[str, Path], dict[Path, str]] = field(default_factory=dict)

    @classmethod
    def open(cls, claims_file: Path | None) -> "Workspace":
        paths = [claims_file] if claims_file else default_claims_files()
        files = [load_claims(path) for path in paths]
        records: dict[str, Record] = {}
        for file in files:
            if file.protocol in records:
                raise InputError(f"{shown(file.path)}: another file claims `{file.protocol}` too")
            records[file.protocol] = Record.of(file)
        return cls(files, records, {id: one for file in files for id, one in file.claims.items()})

    @property
    def evidence(self) -> list[Evidence]:
        return [one for file in self.files for one in file.evidence]

    def claim(self, claim_id: str) -> Claim:
        if claim_id not in self.claims:
            hint = did_you_mean(claim_id, self.claims, list_all=False)
            raise InputError(f"there is no claim `{claim_id}`; {hint}")
        return self.claims[claim_id]

    def file(self, evidence: Evidence) -> ClaimsFile:
        return next(file for file in self.files if evidence.claim in file.claims)

    def read_names(self) -> None:
        """Raises InputError for a names file that is not as documented."""
        for file in self.files:
            if file.path not in self._names:
                self._names[file.path] = load_names(names_path(file.path), PROVERS)

    def names(self, evidence: Evidence) -> Names:
        self.read_names()
        return self._names[self.file(evidence).path].get(evidence.prover, Names())

    def record(self, evidence: Evidence) -> Record:
        return self.records[evidence.claim.split("/")[0]]

    def traces(self, protocol: str) -> TraceRecord:
        """The recorded attacks, which are read only when they are needed."""
        if protocol not in self._traces:
            self._traces[protocol] = TraceRecord.beside(self.records[protocol])
        return self._traces[protocol]

    def inputs(self, evidence: Evidence) -> str:
        return self.snapshot(evidence).inputs_of(evidence)

    def estimate(self, evidence: Evidence) -> float:
        return self.record(evidence).seconds(evidence)

    def snapshot(self, evidence: Evidence) -> Snapshot:
        """The evidence's model as it was when first asked for."""
        prover, model = evidence.prover, evidence.model
        if (prover, model.file) not in self._inputs:
            try:
                self._inputs[prover, model.file] = PROVERS[prover].read_inputs(model.file)
            except OSError as error:
                unread = shown(Path(error.filename or model.file))
                raise InputError(f"{unread}: cannot read it: {error.strerror}") from error
        if (prover, model) not in self._snapshots:
            self._snapshots[prover, model] = Snapshot.of(model, self._inputs[prover, model.file])
        return self._snapshots[prover, model]

    def objection(self, evidence: Evidence) -> str | None:
        """Why the record does not vouch for the evidence, if it does not."""
        return self.record(evidence).objection(evidence, self.inputs(evidence))

    def declaration(self, evidence: Evidence) -> Declaration | None:
        found = PROVERS[evidence.prover].declarations(self.snapshot(evidence), evidence.lemma)
        return found[0] if found else None

    def place(self, evidence: Evidence) -> Place:
        """Where the lemma stands, or the claim if there is no such lemma."""
        declaration = self.declaration(evidence)
        return declaration.place if declaration else self.claims[evidence.claim].place
