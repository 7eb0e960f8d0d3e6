"""The generated files as they are in each generated mutant that a claim names.

They are kept beside the claims file, so that no compiler is needed to prove them or to see that
their verdicts are fresh. Each is printed again only when it is needed, and the code has changed.
"""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.console import say
from kemproof.base.errors import InputError, KemproofError
from kemproof.base.files import locked
from kemproof.base.json_reader import FormatVersionError, JsonValue
from kemproof.base.text import count
from kemproof.base.xz import read_xz, write_xz
from kemproof.claims.types import ClaimsFile
from kemproof.engine.extraction import Extraction

FORMAT_VERSION = 1
_LARGEST_MIB = 256
_QUICK_PRESET = 3


@dataclass(frozen=True)
class _Printed:
    extraction: str
    """The hash of the extraction that it was printed after."""
    files: dict[str, str]
    """By the file's path from the specification's folder."""


def mutant_files_path(claims: ClaimsFile) -> Path:
    return claims.path.with_suffix(".mutants.json.xz")


class MutantFiles:
    def __init__(self, claims: ClaimsFile, extraction: Extraction) -> None:
        assert claims.mutation
        self._claims = claims
        self._command = claims.mutation.command
        self._extraction = extraction
        self._folder = extraction.specification.folder
        self._path = mutant_files_path(claims)
        self._names = {(self._folder / name).resolve(): name for name in extraction.written}
        self._failures: dict[str, str] = {}
        self._printed = self._read()

    def generated_among(self, files: dict[Path, str]) -> set[str]:
        return {self._names[path] for path in files if path in self._names}

    def is_current(self, mutant: str, names: set[str]) -> bool:
        printed = self._printed.get(mutant, _Printed("", {}))
        return printed.extraction == self._extraction.stamp_digest and names <= printed.files.keys()

    def apply(self, mutant: str, files: dict[Path, str]) -> tuple[dict[Path, str], str | None]:
        """The files in the mutant as last printed, and why they do not stand for it, if so."""
        texts = self._printed[mutant].files if mutant in self._printed else {}
        mutated = {path: texts.get(self._names.get(path, ""), text) for path, text in files.items()}
        if not self.is_current(mutant, self.generated_among(files)):
            cause = "its mutant has not been printed from the specification as it now stands"
            return mutated, self._failures.get(mutant, cause)
        if mutated == files:
            return mutated, f"the mutant `{mutant}` changes no file of this model"
        return mutated, None

    def print(self, wanted: dict[str, set[str]]) -> None:
        """Has the extractor print these files of each mutant. A failure is kept for `apply`."""
        try:
            answers = self._ask(wanted)
        except KemproofError as error:
            self._failures |= dict.fromkeys(wanted, str(error))
            return
        new = {}
        for mutant, names in wanted.items():
            files, failure = answers.get(mutant, ({}, ""))
            if lacking := sorted(names - files.keys()):
                self._failures[mutant] = failure or f"the mutant `{mutant}` has no {lacking[0]}"
            else:
                new[mutant] = _Printed(self._extraction.stamp_digest, files)
        if new:
            with locked(self._path.resolve().parent):
                self._printed = self._read() | new
                self._write()

    def print_whole(self, mutant: str) -> dict[Path, str]:
        """Every file of the mutant, for this run alone."""
        files, failure = self._ask({mutant: set(self._names.values())}).get(mutant, ({}, ""))
        if not files:
            raise KemproofError(failure or f"the extractor printed nothing for `{mutant}`")
        self._printed[mutant] = _Printed(self._extraction.stamp_digest, files)
        return {path: files[name] for path, name in self._names.items() if name in files}

    def _ask(self, wanted: dict[str, set[str]]) -> dict[str, tuple[dict[str, str], str]]:
        if not self._extraction.sources:
            raise KemproofError("this copy has no specification to print its mutants from")
        protocol, command = self._claims.protocol, shlex.join(self._command)
        say(f"Printing {count(len(wanted), 'mutant')} of {protocol} with `{command}`", sys.stderr)
        mutants = {mutant: sorted(names) for mutant, names in wanted.items()}
        request = {"version": FORMAT_VERSION, "protocol": protocol, "mutants": mutants}
        needs = self._extraction.specification.needs
        try:
            answer = subprocess.check_output(
                self._command, cwd=self._folder, input=json.dumps(request).encode()
            )
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "strerror", "it failed")
            more = f"\nThat needs {needs}" if needs else ""
            raise KemproofError(f"`{command}` printed no mutant: {cause}{more}") from error
        root = JsonValue.parse(answer, Path(self._command[0]), FORMAT_VERSION)
        return {name: _answer(one) for name, one in root.field("mutants").entries().items()}

    def _read(self) -> dict[str, _Printed]:
        """A file that a merge has damaged counts as none, since all of it can be printed again."""
        if not self._path.exists():
            return {}
        try:
            root = JsonValue.parse(read_xz(self._path, _LARGEST_MIB), self._path, FORMAT_VERSION)
            texts = {key: one.text() for key, one in root.field("texts").entries().items()}
            return {
                name: _Printed(
                    one.field("extraction").text(),
                    {path: texts[key.text()] for path, key in one.field("files").entries().items()},
                )
                for name, one in root.field("mutants").entries().items()
            }
        except FormatVersionError:
            raise
        except (InputError, KeyError):
            return {}

    def _write(self) -> None:
        """Each distinct text stands once, beside the other versions of its file."""
        named = {one.model.mutant.generated for one in self._claims.evidence if one.model.mutant}
        kept = {name: one for name, one in sorted(self._printed.items()) if name in named}
        versions = sorted({pair for one in kept.values() for pair in one.files.items()})
        keys = {pair: str(number) for number, pair in enumerate(versions)}
        mutants = {
            name: {
                "extraction": one.extraction,
                "files": {path: keys[path, text] for path, text in sorted(one.files.items())},
            }
            for name, one in kept.items()
        }
        texts = {key: text for (_, text), key in keys.items()}
        document = {"version": FORMAT_VERSION, "mutants": mutants, "texts": texts}
        write_xz(self._path, json.dumps(document).encode(), _QUICK_PRESET)


def _answer(one: JsonValue) -> tuple[dict[str, str], str]:
    if "error" in one.entries():
        return {}, one.field("error").text()
    return {path: text.text() for path, text in one.field("files").entries().items()}, ""
