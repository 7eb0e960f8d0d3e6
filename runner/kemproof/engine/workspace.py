"""The claims that a command works on, with their records and their models."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError
from kemproof.base.files import Place, shown
from kemproof.base.text import did_you_mean
from kemproof.claims import binding
from kemproof.claims.reader import load_claims
from kemproof.claims.types import Claim, ClaimsFile, Evidence, Model
from kemproof.engine.estimate import Estimate
from kemproof.engine.generated import Generated, generate, not_the_specification
from kemproof.engine.inputs import Inputs, read_inputs, sources_of
from kemproof.engine.migration import keys_of_format_1
from kemproof.engine.mutant_files import MutantFiles, mutant_files_path
from kemproof.engine.prover import Declaration, Prover
from kemproof.engine.record import Record
from kemproof.engine.snapshot import Snapshot
from kemproof.engine.statement import FullStatement, Part
from kemproof.engine.trace_record import TraceRecord, traces_path
from kemproof.traces.names import Names, load_names, names_path

_PACKAGE = Path(__file__).resolve().parents[1]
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


def _generated_mutant(evidence: Evidence) -> str | None:
    return evidence.model.mutant.generated if evidence.model.mutant else None


@dataclass
class Workspace:
    provers: Mapping[str, Prover]
    files: list[ClaimsFile]
    records: dict[str, Record]
    """By protocol."""
    claims: dict[str, Claim]
    _snapshots: dict[tuple[str, Model], Snapshot] = field(default_factory=dict)
    _traces: dict[str, TraceRecord] = field(default_factory=dict)
    _rekeyed: set[str] = field(default_factory=set)
    _statements: dict[Evidence, tuple[str, int]] = field(default_factory=dict)
    _names: dict[Path, dict[str, Names]] = field(default_factory=dict)
    _inputs: dict[tuple[str, Model], Inputs] = field(default_factory=dict)
    _generated: dict[str, Generated] = field(default_factory=dict)
    _mutants: dict[str, MutantFiles] = field(default_factory=dict)
    _keys: dict[Evidence, str] = field(default_factory=dict)

    @classmethod
    def open(cls, claims_file: Path | None, provers: Mapping[str, Prover]) -> "Workspace":
        paths = [claims_file] if claims_file else default_claims_files()
        files = [load_claims(path, provers) for path in paths]
        records: dict[str, Record] = {}
        for file in files:
            if file.protocol in records:
                raise InputError(f"{shown(file.path)}: another file claims `{file.protocol}` too")
            records[file.protocol] = Record.of(file)
        return cls(
            provers, files, records, {id: one for file in files for id, one in file.claims.items()}
        )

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

    def prover(self, evidence: Evidence) -> Prover:
        return self.provers[evidence.prover]

    def read_names(self) -> None:
        """Raises InputError for a names file that is not as documented."""
        for file in self.files:
            if file.path not in self._names:
                self._names[file.path] = load_names(names_path(file.path), self.provers)

    def names(self, evidence: Evidence) -> Names:
        self.read_names()
        return self._names[self.file(evidence).path].get(evidence.prover, Names())

    def record(self, evidence: Evidence) -> Record:
        """The record that has the evidence's entry, with that entry under today's kind of key."""
        record = self.records[evidence.claim.split("/")[0]]
        record.rekey(evidence, self.current_key)
        return record

    def traces(self, protocol: str) -> TraceRecord:
        """The recorded attacks, all under today's kind of key."""
        traces = self._stored_traces(protocol)
        if protocol not in self._rekeyed:
            self._rekeyed.add(protocol)
            for one in next(file for file in self.files if file.protocol == protocol).evidence:
                traces.rekey(one, self.current_key)
        return traces

    def recorded_attack(self, evidence: Evidence) -> str:
        """Its trace for the model as it now is, or nothing. No other model is read for it."""
        traces = self._stored_traces(self.file(evidence).protocol)
        traces.rekey(evidence, self.current_key)
        return traces.trace(evidence, self.inputs(evidence))

    def recorded_proof(self, evidence: Evidence) -> str:
        """The way to its last recorded trace, even for other inputs."""
        return self._stored_traces(self.file(evidence).protocol).proof(evidence)

    def _stored_traces(self, protocol: str) -> TraceRecord:
        """They are read only when they are needed."""
        if protocol not in self._traces:
            self._traces[protocol] = TraceRecord.beside(self.records[protocol])
        return self._traces[protocol]

    def inputs(self, evidence: Evidence) -> str:
        """The key under which the record holds this evidence's verdict."""
        if evidence not in self._keys:
            key = self.prover(evidence).key(self.snapshot(evidence), evidence)
            departure = self._departure(evidence)
            self._keys[evidence] = digest_of(departure, key) if departure else key
        return self._keys[evidence]

    def _departure(self, evidence: Evidence) -> str | None:
        """Why its model need not be the one that the specification now gives."""
        extraction = self.generated(self.file(evidence)).extraction
        if extraction and extraction.objection:
            return "not extracted"
        return "edited by hand" if self.edited(evidence) else None

    def current_key(self, evidence: Evidence, stored: str) -> str:
        """Today's key, if the stored one is of format 1 and for the same inputs. Else itself."""
        if stored == self.inputs(evidence) or self._departure(evidence):
            return stored
        file = self.file(evidence)
        extraction, record = self.generated(file).extraction, self.records[file.protocol]
        earlier = keys_of_format_1(self.snapshot(evidence), evidence, extraction, record)
        return self.inputs(evidence) if stored in earlier else stored

    def generated(self, file: ClaimsFile) -> Generated:
        """The generated files as they were when first asked for."""
        if file.protocol not in self._generated:
            self._generated[file.protocol] = Generated.of(file)
        return self._generated[file.protocol]

    def generate(self, *, always: bool = False, overwrite: bool = False) -> None:
        """Brings the generated files up to date. It must come before any model is read."""
        self._generated = generate(self.files, always=always, overwrite=overwrite)

    def edited(self, evidence: Evidence) -> list[Path]:
        """The generated files of its model that a person has edited."""
        edited = self.generated(self.file(evidence)).edited
        return [path for path in edited if path in self.snapshot(evidence).files]

    @property
    def unextracted(self) -> list[str]:
        """For each protocol whose models are not those of its specification, why not."""
        return [
            f"{file.protocol}: {line}"
            for file in self.files
            for line in self.generated(file).objections
        ]

    def own_files(self) -> Iterator[Path]:
        """All that the claims rest on, and all that is written for them."""
        for file in self.files:
            record = self.records[file.protocol]
            yield from (file.path, *file.parts, names_path(file.path))
            yield from (record.path, traces_path(record))
            if file.specification:
                yield from (file.specification.stamp, mutant_files_path(file))
        for one in self.evidence:
            self.snapshot(one)
        for inputs in self._inputs.values():
            yield from {*inputs.files, *(place.file for place in inputs.origins)}

    def full_statement(self, evidence: Evidence) -> FullStatement:
        mutant = evidence.model.mutant
        asked = {
            "the claimed statement": evidence.statement,
            "the condition on which it covers the claim": evidence.condition,
            "the verdicts of its queries": ", ".join(evidence.queries),
            "the mutant": mutant and mutant.name,
            "the KEM's binding": " + ".join(binding.named(evidence.model.binding)),
        }
        stated = [Part(label, text) for label, text in asked.items() if text]
        return self.prover(evidence).full_statement(self.snapshot(evidence), evidence, stated)

    def known_bugs(self, evidence: Evidence, version: str) -> list[str]:
        """The prover's known soundness bugs that could touch this verdict."""
        return self.prover(evidence).known_bugs(self.snapshot(evidence), evidence, version)

    def estimate(self, evidence: Evidence) -> Estimate:
        entry = self.records[evidence.claim.split("/")[0]].entry(evidence)
        seconds = entry.seconds if entry else evidence.seconds
        return Estimate() if seconds is None else Estimate.of(seconds, evidence.limits)

    def snapshot(self, evidence: Evidence) -> Snapshot:
        """The evidence's model as it was when first asked for."""
        prover, model = evidence.prover, evidence.model
        if (prover, model) not in self._snapshots:
            inputs = self._inputs_of(evidence)
            files, problem = inputs.files, inputs.problem
            if not problem and (mutant := _generated_mutant(evidence)):
                files, problem = self.mutant_files(self.file(evidence)).apply(mutant, files)
            if not problem:
                files, problem = self.prover(evidence).with_binding(files, model.binding)
            snapshot = Snapshot.of(model, files)
            self._snapshots[prover, model] = replace(
                snapshot, problem=problem or snapshot.problem, origins=inputs.origins
            )
        return self._snapshots[prover, model]

    def _inputs_of(self, evidence: Evidence) -> Inputs:
        key = (evidence.prover, sources_of(evidence.model))
        if key not in self._inputs:
            self._inputs[key] = read_inputs(self.prover(evidence), evidence.model)
        return self._inputs[key]

    def mutant_files(self, file: ClaimsFile) -> MutantFiles:
        if file.protocol not in self._mutants:
            extraction = self.generated(file).extraction
            assert extraction
            self._mutants[file.protocol] = MutantFiles(file, extraction)
        return self._mutants[file.protocol]

    def print_mutants(self, evidence: Iterable[Evidence]) -> None:
        """Brings the generated mutants of this evidence up to date, each for all that names it."""
        needed = {(self.file(one).protocol, _generated_mutant(one)) for one in evidence}
        for file in self.files:
            wanted: dict[str, set[str]] = {}
            for one in file.evidence:
                if (mutant := _generated_mutant(one)) and (file.protocol, mutant) in needed:
                    names = self.mutant_files(file).generated_among(self._inputs_of(one).files)
                    wanted.setdefault(mutant, set()).update(names)
            if outdated := {
                mutant: names
                for mutant, names in wanted.items()
                if not self.mutant_files(file).is_current(mutant, names)
            }:
                self.mutant_files(file).print(outdated)
                self._snapshots = {k: it for k, it in self._snapshots.items() if not k[1].mutant}
                self._keys = {one: key for one, key in self._keys.items() if not one.model.mutant}

    def refuse_endless(self, evidence: Iterable[Evidence]) -> None:
        for one in evidence:
            self.provers[one.prover].refuse_endless(self.snapshot(one), one)

    def vouches_for(self, evidence: Evidence) -> bool:
        """Whether the record has the claimed verdict for the evidence as it now stands."""
        entry = self.record(evidence).entry(evidence)
        wanted = (self.inputs(evidence), evidence.expected)
        return entry is not None and (entry.inputs, entry.verdict) == wanted

    def objection(self, evidence: Evidence) -> str | None:
        """Why the record does not vouch for the evidence, if it should and does not."""
        if evidence.undecided or self.vouches_for(evidence):
            return None
        entry = self.record(evidence).entry(evidence)
        extraction = self.generated(self.file(evidence)).extraction
        if extraction and extraction.objection:
            return extraction.objection
        if edited := self.edited(evidence):
            return not_the_specification(edited)
        unmade = _generated_mutant(evidence) or self._inputs_of(evidence).problem
        if unmade and (problem := self.snapshot(evidence).problem):
            return problem
        if entry is None:
            return "it is not in the record"
        if entry.inputs == self.inputs(evidence):
            return f"the record says `{entry.verdict}`, and `{evidence.expected}` is claimed"
        if entry.statement_hash not in ("", self.full_statement(evidence).digest):
            return "it has been restated since it was recorded"
        return "its inputs have changed since it was recorded"

    def declaration(self, evidence: Evidence) -> Declaration | None:
        snapshot = self.snapshot(evidence)
        found = self.prover(evidence).declaration(snapshot, evidence)
        return found and replace(found, place=snapshot.source_of(found.place))

    def own_statement(self, evidence: Evidence) -> tuple[str, int]:
        """The claim's statement, and how many other claims its lemma states.

        Claims that one trace must break share the lemma `(A) | (B) | ...`, in the file's order.
        """
        if evidence not in self._statements:
            self._statements[evidence] = self._own_statement(evidence)
        return self._statements[evidence]

    def _own_statement(self, evidence: Evidence) -> tuple[str, int]:
        prover = self.prover(evidence)
        whole = prover.shown_statement(self.snapshot(evidence), evidence)
        parts = whole[1:-1].split(f") {prover.notation.either} (")
        if len(parts) > 1 and self.claims[evidence.claim].about:
            sharers = [
                one
                for one in self.file(evidence).evidence
                if one.lemma == evidence.lemma
                and (one.model, one.scenario) == (evidence.model, evidence.scenario)
            ]
            if len(sharers) == len(parts) and evidence in sharers:
                return parts[sharers.index(evidence)], len(parts) - 1
        return whole, 0

    def place(self, evidence: Evidence) -> Place:
        """Where the lemma stands, or the claim if there is no such lemma."""
        declaration = self.declaration(evidence)
        return declaration.place if declaration else self.claims[evidence.claim].place
