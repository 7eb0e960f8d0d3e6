"""The record's companion: the provers' own text of each recorded attack."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from kemproof.claims import Evidence
from kemproof.errors import InputError
from kemproof.files import shown, write_bytes
from kemproof.record import Record
from kemproof.verdict import Verdict

FORMAT_VERSION = 1


@dataclass(frozen=True)
class _Attack:
    inputs: str
    trace: str


def traces_path(record: Record) -> Path:
    return record.path.with_name(record.path.name.removesuffix("record.json") + "traces.json.xz")


def _lzma(path: Path) -> ModuleType:
    """Imported late, so that a Python that was built without it can still prove."""
    try:
        import lzma
    except ImportError as error:
        raise InputError(f"{shown(path)}: this needs a Python with its `lzma` module") from error
    return lzma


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
        lzma = _lzma(path)
        try:
            document = json.loads(lzma.decompress(path.read_bytes()))
            if document["version"] != FORMAT_VERSION:
                raise InputError(
                    f"{shown(path)}: this is format {document['version']};"
                    f" this kemproof reads format {FORMAT_VERSION}"
                )
            traces = [str(trace) for trace in document["traces"]]
            attacks = {
                (row["claim"], row["prover"]): _Attack(row["inputs"], traces[row["trace"]])
                for row in document["entries"]
            }
        except OSError as error:
            raise InputError(f"{shown(path)}: cannot read it: {error.strerror}") from error
        except (lzma.LZMAError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"{shown(path)}: not a file of traces ({error}); restore it, or delete it and run"
                " `kemproof prove --slow --update-record`"
            ) from error
        return cls(path, attacks)

    def trace(self, evidence: Evidence, inputs: str) -> str:
        """The attack that was found for just these inputs, or nothing."""
        attack = self._attacks.get((evidence.claim, evidence.prover))
        return attack.trace if attack and attack.inputs == inputs else ""

    def put(self, evidence: Evidence, inputs: str, trace: str) -> None:
        """Keeps an older attack on the same inputs, so that the file changes only with cause."""
        if trace and not self.trace(evidence, inputs):
            self._attacks[evidence.claim, evidence.prover] = _Attack(inputs, trace)
            self._changed = True

    def save(self, record: Record) -> None:
        """Writes the attacks that the record vouches for, each distinct trace once."""
        vouched = {
            key: entry.inputs
            for key, entry in record.entries.items()
            if entry.verdict is Verdict.ATTACK
        }
        kept = {key: one for key, one in self._attacks.items() if vouched.get(key) == one.inputs}
        if not self._changed and kept == self._attacks:
            return
        numbers: dict[str, int] = {}
        entries = [
            {
                "claim": claim,
                "prover": prover,
                "inputs": kept[claim, prover].inputs,
                "trace": numbers.setdefault(kept[claim, prover].trace, len(numbers)),
            }
            # One prover's traces lie together, which lets them share more.
            for claim, prover in sorted(kept, key=lambda key: key[::-1])
        ]
        document = {"version": FORMAT_VERSION, "entries": entries, "traces": list(numbers)}
        write_bytes(self.path, _lzma(self.path).compress(json.dumps(document, indent=0).encode()))
        self._attacks, self._changed = kept, False
