"""The input files of a model, read once.

Provers run on a copy of the snapshot and never on the user's files. So a verdict belongs to the
very bytes that were hashed, even if someone saves a file while the prover runs.
"""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kemproof.base.digest import digest_of
from kemproof.base.files import shown
from kemproof.claims.types import Model


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Each is equal only to itself, so that what is worked out from one can be kept."""

    model: Model
    files: dict[Path, str]
    problem: str | None = None
    """Why the model's mutant or insertion could not be made, if so."""

    @classmethod
    def of(cls, model: Model, files: dict[Path, str]) -> "Snapshot":
        """The files, with the edits of the model's mutant, and its insertion."""
        if model.insertion:
            text = files[model.file]
            places = [found.start() for found in re.finditer(model.insertion.before, text)]
            if not places:
                return cls(model, files, f"{shown(model.file)} has no end to put lemmas before")
            at = places[-1]
            files = files | {model.file: text[:at] + model.insertion.text + text[at:]}
        if model.mutant is None or not model.mutant.edits:
            return cls(model, files)
        edited = dict(files)
        # A mutant may edit other provers' models too, and must edit this one.
        edits = [edit for edit in model.mutant.edits if edit.file in files]
        if not (edits or model.mutant.generated):
            return cls(
                model, files, f"the mutant `{model.mutant.name}` edits no file of this model"
            )
        for edit in edits:
            count = edited[edit.file].count(edit.old)
            if count != edit.count:
                times = "once" if edit.count == 1 else f"{edit.count} times"
                problem = (
                    f"the mutant `{model.mutant.name}` needs `{edit.old}` exactly {times} in"
                    f" {shown(edit.file)}, and found it {count} times"
                )
                return cls(model, files, problem)
            edited[edit.file] = edited[edit.file].replace(edit.old, edit.new)
        return cls(model, edited)

    @cached_property
    def root(self) -> Path:
        return Path(os.path.commonpath([path.parent for path in self.files]))

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    @cached_property
    def digest(self) -> str:
        """Of the files as they were saved, comments and all."""
        texts = {self.relative(path): text for path, text in self.files.items()}
        entry = self.relative(self.model.file)
        flags = [*sorted(self.model.defines), *self.model.imports, *self.model.axioms]
        return digest_of(entry, flags, texts, self.problem is None)

    def write(self, folder: Path) -> Path:
        """Copies the files into the folder, and returns the copy of the model's own file."""
        for path, text in self.files.items():
            copy = folder / self.relative(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, encoding="utf-8", errors="surrogateescape")
            if os.access(path, os.X_OK):
                copy.chmod(0o755)
        return folder / self.relative(self.model.file)
