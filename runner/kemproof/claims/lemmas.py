"""Reads [[lemmas]], and works out the text of each file of lemmas that it calls for."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from kemproof.base.toml_reader import Table
from kemproof.claims.language import Language, Languages
from kemproof.claims.types import Claim, ClaimsFile, Evidence, Lemma, LemmaFile

_FOLDERS = ("generated", "Generated")


def lemma_files(
    tables: list[Table], stated: ClaimsFile, languages: Languages, defaults: Table
) -> Iterator[LemmaFile]:
    """A lemma goes into the first file that asks for it. `defaults` is [provers]."""
    writers = [name for name, one in languages.items() if one.lemma_file_keys is not None]
    taken: set[tuple[Path, str]] = set()
    paths: set[Path] = set()
    for table in tables:
        language = languages[table.choice("prover", writers)]
        table.allow_only("prover", "file", "model", "claims", *language.lemma_file_keys or ())
        path = _path(table)
        if path in paths:
            raise table.error("file", "another [[lemmas]] writes this file too")
        paths.add(path)
        own = defaults.table(language.name)
        inherits = "model" not in table and "file" in own
        model = own.existing_file("file") if inherits else table.existing_file("model")
        chosen = _chosen(table, list(_computed(stated, language.name, model)))
        lemmas = [
            one
            for one in _lemmas(table, language, stated, chosen)
            if (model, one.name) not in taken
        ]
        taken.update((model, one.name) for one in lemmas)
        body = language.lemma_file(lemmas, table.words("requires", r"\w+(\.\w+)*"))
        yield LemmaFile(path, language.comment, body)


def _path(table: Table) -> Path:
    name = table.name("file", r"[^\0]+", "a path").replace("\\", "/")
    if Path(name).parent.name not in _FOLDERS:
        raise table.error("file", "this file is written, so it must lie in a folder `generated`")
    return (table.file.parent / name).resolve()


def _computed(stated: ClaimsFile, prover: str, model: Path) -> Iterator[tuple[Claim, Evidence]]:
    """The model's evidence whose statement follows from a cell, a `property` or a formula."""
    of_formulas = {id for formula in stated.failures.formulas for id in formula.claims}
    for claim in stated.claims.values():
        for one in claim.evidence if claim.about or claim.id in of_formulas else ():
            ours = (one.prover, one.model.file, one.model.mutant) == (prover, model, None)
            if ours and one.statement:
                yield claim, one


def _chosen(table: Table, found: list[tuple[Claim, Evidence]]) -> list[tuple[Claim, Evidence]]:
    globs = table.words("claims", r"\S+") or ("*",)
    for glob in globs:
        if not any(fnmatchcase(claim.id, glob) for claim, _ in found):
            cause = f"`{glob}` matches no claim of a cell, a `property` or a formula in this model"
            raise table.error("claims", cause)
    return [pair for pair in found if any(fnmatchcase(pair[0].id, glob) for glob in globs)]


def _lemmas(
    table: Table, language: Language, stated: ClaimsFile, chosen: list[tuple[Claim, Evidence]]
) -> list[Lemma]:
    """Claims may share a lemma. The first of them gives its hint."""
    needs_proof = "proof" in (language.lemma_file_keys or ())
    hints = table.table("proof" if needs_proof else "attributes")
    variants = stated.variant_defines.get(language.name, {})
    lemmas: dict[str, Lemma] = {}
    for claim, one in chosen:
        hint = next((hints.text(glob) for glob in hints if fnmatchcase(claim.id, glob)), "")
        if needs_proof and not hint:
            raise table.error("proof", f"`proof` names no tactic for `{claim.id}`")
        flags = variants.get(claim.variant or "", ())
        lemma = Lemma(one.lemma, one.statement or "", one.expected, (), hint, flags)
        first = lemmas.get(lemma.name, lemma)
        if (first.statement.split(), first.expected) != (lemma.statement.split(), lemma.expected):
            both = f"`{first.claims[0]}` and `{claim.id}`"
            raise table.error(None, f"{both} differ in what they ask of the lemma `{lemma.name}`")
        shared = flags if flags == first.flags else ()
        lemmas[lemma.name] = replace(first, claims=(*first.claims, claim.id), flags=shared)
    return list(lemmas.values())
