"""All that is generated for one claims file: from its specification, and from its claims."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.base.files import locked, shown
from kemproof.base.text import some
from kemproof.claims.specification import with_neighbours
from kemproof.claims.types import ClaimsFile
from kemproof.engine.extraction import Extraction, extract
from kemproof.engine.lemma_files import LemmaFiles


@dataclass(frozen=True)
class Generated:
    extraction: Extraction | None
    lemmas: LemmaFiles

    @classmethod
    def of(cls, claims: ClaimsFile) -> "Generated":
        specification = claims.specification
        return cls(Extraction.of(specification) if specification else None, LemmaFiles.of(claims))

    @cached_property
    def edited(self) -> list[Path]:
        return [*(self.extraction.edited_files if self.extraction else []), *self.lemmas.edited]

    @property
    def objections(self) -> list[str]:
        """Each way in which the files are not those of the specification and the claims."""
        outdated = some([shown(path) for path in self.lemmas.outdated])
        found = [
            self.extraction and self.extraction.objection,
            outdated and f"the claims have changed since these were generated: {outdated}",
            self.edited and not_the_specification(self.edited),
        ]
        return [line for line in found if isinstance(line, str) and line]


def not_the_specification(edited: list[Path]) -> str:
    names = ", ".join(map(shown, edited))
    return f"this is not the specification: generated files were edited by hand: {names}"


def generate(files: list[ClaimsFile], *, always: bool, overwrite: bool) -> dict[str, Generated]:
    """Writes what is out of date, or `always` all. Only with `overwrite` does that undo an edit."""
    extracted: set[Path] = set()
    for claims in files:
        with locked(claims.path.resolve().parent):
            lemmas = LemmaFiles.of(claims)
            at_risk = [path for path in lemmas.edited if always or lemmas.outdated]
            group = [] if claims.path in extracted else _to_extract(claims, always=always)
            at_risk += [path for one in group for path in one.edited_files]
            if at_risk and not overwrite:
                raise _refusal(at_risk, lemmas, group)
            if group:
                extract(group)
                extracted.update(one.specification.place.file for one in group)
                lemmas = LemmaFiles.of(claims)
            if always or lemmas.outdated:
                lemmas.write()
    found = {claims.protocol: Generated.of(claims) for claims in files}
    for one in found.values():
        if one.extraction and one.extraction.objection:
            raise KemproofError(f"{one.extraction.objection}\nTo extract it: kemproof extract")
    return found


def _to_extract(claims: ClaimsFile, *, always: bool) -> list[Extraction]:
    """One command may write the files of other claims too, so theirs are looked at as well."""
    if claims.specification is None:
        return []
    own = Extraction.of(claims.specification, mending=always)
    # A copy that came without its specification can still have its lemmas written.
    if not (own.objection or (always and (own.sources or own.edited or not claims.lemma_files))):
        return []
    others = (Extraction.of(one, mending=True) for one in with_neighbours(claims.specification)[1:])
    return [own, *(one for one in others if one.sources)]


def _refusal(edited: list[Path], lemmas: LemmaFiles, group: list[Extraction]) -> KemproofError:
    causes = [one.objection for one in group if one.objection][:1]
    causes += ["the claims call for other lemmas"] if lemmas.outdated else []
    return KemproofError(
        "\n".join(
            [
                "generating would overwrite these files, which were edited by hand:",
                *(f"  {shown(path)}" for path in edited),
                *(f"It is needed because {cause}" for cause in causes),
                "To keep the edit: copy it elsewhere first"
                + (", or undo that other change" if causes else ""),
                "To drop the edit: kemproof extract --overwrite",
            ]
        )
    )
