"""The record's companion: the provers' own text of each attack, and the way to each trace."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.files import MIB, shown
from kemproof.base.json_reader import FormatVersionError, JsonValue
from kemproof.base.xz import read_xz, write_xz
from kemproof.claims.types import Evidence
from kemproof.engine.record import Entry, Record

FORMAT_VERSION = 2
LARGEST_TRACES_MIB = 256
"""Unpacked."""


@dataclass(frozen=True)
class _Attack:
    inputs: str
    trace: str
    """Empty for a run, of which only the proof is kept."""
    proof: str


def traces_path(record: Record) -> Path:
    return record.path.with_name(record.path.name.removesuffix("record.json") + "traces.json.xz")


def _attacks(root: JsonValue) -> dict[tuple[str, str], _Attack]:
    traces = root.field("traces").texts()

    def text(number: JsonValue) -> str:
        if type(number.value) is not int or not 0 <= number.value < len(traces):
            raise number.error("expected the index of a trace")
        return traces[number.value]

    attacks = {}
    for row in root.field("entries").items():
        key = row.field("claim").text(), row.field("prover").text()
        proof = text(row.field("proof")) if "proof" in row.entries() else ""
        attacks[key] = _Attack(row.field("inputs").text(), text(row.field("trace")), proof)
    return attacks


@dataclass
class TraceRecord:
    path: Path
    _attacks: dict[tuple[str, str], _Attack] = field(default_factory=dict)
    _changed: bool = False

    @classmethod
    def beside(cls, record: Record) -> "TraceRecord":
        path = traces_path(record)
        if not path.exists():
            return cls(path)
        try:
            data = read_xz(path, LARGEST_TRACES_MIB)
            return cls(path, _attacks(JsonValue.parse(data, path, FORMAT_VERSION)))
        except FormatVersionError:
            raise
        except InputError as error:
            raise InputError(
                f"{error}\nThis is not a file of traces: restore it, or delete it and run"
                " `kemproof prove --slow --update-record`"
            ) from error

    def trace(self, evidence: Evidence, inputs: str) -> str:
        """The attack that was found for just these inputs, or nothing."""
        attack = self._attacks.get((evidence.claim, evidence.prover))
        return attack.trace if attack and attack.inputs == inputs else ""

    def proof(self, evidence: Evidence) -> str:
        """Whatever its inputs were, since the prover checks it."""
        attack = self._attacks.get((evidence.claim, evidence.prover))
        return attack.proof if attack else ""

    def put(self, entry: Entry, trace: str, proof: str = "") -> None:
        """Keeps an older trace on the same inputs, so that the file changes only with cause."""
        old = self._attacks.get((entry.claim, entry.prover))
        if not (old and old.inputs == entry.inputs):
            old = _Attack(entry.inputs, "", "")
        if (trace and not old.trace) or (proof and not old.proof):
            new = _Attack(entry.inputs, trace or old.trace, proof or old.proof)
            self._attacks[entry.claim, entry.prover] = new
            self._changed = True

    def rekey(self, evidence: Evidence, current: Callable[[Evidence, str], str]) -> None:
        """Puts the evidence's attack under the key that its own now goes by."""
        attack = self._attacks.get((evidence.claim, evidence.prover))
        if attack and (key := current(evidence, attack.inputs)) != attack.inputs:
            self._attacks[evidence.claim, evidence.prover] = replace(attack, inputs=key)
            self._changed = True

    def save(self, record: Record) -> None:
        """Writes the attacks that the record vouches for, each distinct trace once."""
        vouched = {
            key: entry.inputs for key, entry in record.entries.items() if entry.verdict.has_trace
        }
        kept = {key: one for key, one in self._attacks.items() if vouched.get(key) == one.inputs}
        if not self._changed and kept == self._attacks:
            return
        numbers: dict[str, int] = {}
        entries = []
        # One prover's traces lie together, which lets them share more.
        for claim, prover in sorted(kept, key=lambda key: key[::-1]):
            one = kept[claim, prover]
            texts = {"trace": one.trace} | ({"proof": one.proof} if one.proof else {})
            indices = {name: numbers.setdefault(text, len(numbers)) for name, text in texts.items()}
            entries.append({"claim": claim, "prover": prover, "inputs": one.inputs, **indices})
        document = {"version": FORMAT_VERSION, "entries": entries, "traces": list(numbers)}
        data = json.dumps(document, indent=0).encode()
        if len(data) > LARGEST_TRACES_MIB * MIB:
            raise InputError(
                f"{shown(self.path)}: the attacks pass the limit of {LARGEST_TRACES_MIB} MiB,"
                " so only their verdicts are recorded"
            )
        write_xz(self.path, data)
        self._attacks, self._changed = kept, False
