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
from kemproof.base.files import Place, shown
from kemproof.claims.types import Model


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Each is equal only to itself, so that what is worked out from one can be kept."""

    model: Model
    files: dict[Path, str]
    problem: str | None = None
    """Why the model, its mutant or its insertion could not be made, if so."""
    origins: tuple[Place, ...] = ()
    """If the model's own file is a preprocessor's output: where each of its lines comes from."""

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

    def source_of(self, place: Place) -> Place:
        """The place that a person can edit."""
        if not (self.origins and place.file == self.model.file and place.line):
            return place
        return self.origins[min(place.line, len(self.origins)) - 1]

    def with_sources(self, message: str) -> str:
        """The message, with each line that it names of a preprocessor's output traced back."""
        if not self.origins:
            return message
        file = self.model.file
        return re.sub(
            rf"(?<![\w./-]){re.escape(shown(file))}:(\d+)",
            lambda found: str(self.source_of(Place(file, int(found[1])))),
            message,
        )

    @cached_property
    def digest(self) -> str:
        """Of the files as they were saved, comments and all."""
        texts = {self.relative(path): text for path, text in self.files.items()}
        entry = self.relative(self.model.file)
        flags = [*sorted(self.model.defines), *self.model.imports, *self.model.assumptions]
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
