"""What the runner makes of an EasyCrypt project with no prover, and how it fetches one."""

import shutil
from pathlib import Path

import pytest

from kemproof.base.errors import InputError, ProverAbsentError
from kemproof.claims.reader import load_claims
from kemproof.claims.types import Limits
from kemproof.engine.prover import OutputError
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.easycrypt import gate, install, source
from support import Project


@pytest.fixture
def project(tmp_path):
    return Project.copy_of("easycrypt", tmp_path)


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ('(* admit (* nested *) admit *) op admits = 1. clone T rename "admit" as "b".', False),
        ("pragma Goals:printall. pragma +implicits. module M = { var exit : int }.", False),
        ("lemma l : false by do 1admit.", True),
        ('clone T rename "(*" as "a". lemma l : false by admit. (* *)', True),
        ('(* " *) lemma l : false by admit. (* " *)', True),
        ("op r = [0.. 1].\t(*& doc *) fail axiom a : b.", True),
        ("pragma (* harmless *) +old_mem_restr.", True),
        ("pragma restart.", True),
        ("require import [Facts as List].", True),
        ('lemma l : false by coq check "file" ().', True),
    ],
)
def test_only_code_is_refused(text, refused):
    assert any(source.refusals(text)) == refused


def test_the_lemmas_are_those_that_another_file_can_use():
    text = (
        "lemma a (x : int) : x = x by done.\n"
        "theory T. equiv b : M.f ~ M.f : true ==> true. proof. hoare. hoare split. qed. end T.\n"
        "abstract theory U. lemma c : true by done. end U.\n"
        "section S. local lemma d : true by done. lemma e : true by done. end section S.\n"
    )
    found = source.lemmas(Path("F.ec"), text)
    assert {name: one.place.line for name, one in found.items()} == {"a": 1, "T.b": 2, "e": 4}
    assert found["a"].statement == "(x : int) : x = x"


def test_output_that_is_cut_off_is_an_error():
    with pytest.raises(OutputError):
        gate.split_answers("[0|check]>\n[1|check]>\n", ["first", "second"])
    with pytest.raises(OutputError):
        gate.axioms_in("", {"Theorems"})


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("parts/Definitions.ec", "0 < size", "1 < size"),
        ("easycrypt.project", "[general]", "[general]\nprovers = Z3"),
        ("claims.toml", '"0 < size"', '"false"'),
        ("claims.toml", '["Definitions"]', '["Theorems"]'),
        ("claims.toml", "= 0%r", "<= 1%r"),
    ],
)
def test_each_input_is_in_the_hash(project, file, old, new):
    def inputs():
        workspace = Workspace.open(project.folder / project.claims, PROVERS)
        return workspace.inputs(workspace.evidence[0])

    before = inputs()
    project.edit(file, old, new)
    assert inputs() != before


@pytest.mark.parametrize(
    ("lemma", "message"),
    [("never_wins", "matches no claim of the table"), ("not_empty", "only a proof")],
)
def test_a_cover_that_means_nothing_is_refused(project, lemma, message):
    parting = "\n" if lemma == "never_wins" else ", "
    project.edit("claims.toml", f'"{lemma}"', f'"{lemma}"{parting}covers = ["guess/*"]')
    with pytest.raises(InputError, match=message):
        load_claims(project.folder / project.claims, PROVERS)


FORMULA = """
[provers.tamarin]
file = "model.spthy"
[formulas]
compromises = { key = "the key", pin = "the PIN" }
setting = [{ name = "open", words = "With no PIN", known = ["pin"] }]
property = [{ name = "secrecy", sentence = "secret", broken = "read", fails = "pin and key" }]
[formulas.tamarin]
has = "Has('{atom}')"
property.secrecy.holds = { lemma = "holds", statement = "{formula}" }
property.secrecy.attack = { lemma = "attack", statement = "{others}" }
[formulas.easycrypt]
has = "has_{atom}"
"""


def covering(project, pattern, line):
    (project.folder / "model.spthy").write_text("theory T begin end\n")
    project.edit("claims.toml", '"never_wins"', f'"never_wins"\ncovers = ["{pattern}"]')
    project.append("claims.toml", FORMULA + line)
    return load_claims(project.folder / project.claims, PROVERS)


def test_a_theorem_covers_only_the_proof_of_a_formula(project):
    claims = covering(project, "guess/open/*", 'covered_if = "fails {Property} => {formula}"')
    covered = {one.claim: one.condition for one in claims.evidence if one.condition}
    assert covered == {"guess/open/secrecy/holds": "fails Secrecy => has_key"}


@pytest.mark.parametrize(
    ("pattern", "line", "message"),
    [
        ("guess/open/*", "", "has no `covered_if`"),
        ("guess/open/*", 'covered_if = "true"', "must hold {formula}"),
        ("*/with/*", 'covered_if = "{formula}"', "no proof of a formula"),
    ],
)
def test_a_cover_of_a_formula_that_would_check_nothing_is_refused(project, pattern, line, message):
    with pytest.raises(InputError, match=message):
        covering(project, pattern, line)


def test_explain_gives_the_kind_of_evidence_and_the_axioms(project):
    text = project.run("explain", "guess/never", "--full", env=project.without_provers()).text
    for part in (
        "easycrypt (computational)",
        "module Game",
        "size_positive: 0 < size",
        "forall (A",
    ):
        assert part in text


def test_an_absent_easycrypt_is_named_with_the_way_to_get_it(project):
    ran = project.prove(env=project.without_provers())
    assert ran.status == 3
    assert "kemproof setup --prover easycrypt" in ran.text


@pytest.fixture
def docker(tmp_path, monkeypatch):
    """A mock of Docker's client, alone on PATH, and the file in which it notes its calls."""
    program, calls = tmp_path / "docker", tmp_path / "calls"
    program.write_text(f'#!{shutil.which("sh")}\necho "$@" >> "{calls}"\necho sha256:1234\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("KEMPROOF_CACHE", str(tmp_path / "cache"))
    return calls


def test_docker_is_left_alone_until_the_image_is_asked_for(docker):
    with pytest.raises(ProverAbsentError):
        install.find()
    with pytest.raises(ProverAbsentError, match="no package registry"):
        install.install(registries_only=True)
    assert not docker.exists()


def test_the_image_that_was_fetched_runs_with_caps_and_no_network(docker):
    install.install(registries_only=False)
    assert docker.read_text().splitlines()[0].endswith(install.IMAGE)
    command = " ".join(install.find().command_line(["config"], Path("/copy"), Limits(9, 99)))
    for part in ("--network none", "--memory 99m", "/copy:/proofs:ro sha256:1234", "KILL 10"):
        assert part in command
