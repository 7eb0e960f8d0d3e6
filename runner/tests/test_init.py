"""`kemproof init` on models that were not written for the runner."""

import tomllib

import pytest

from small_models import LOCKER, LOCKER_VERDICTS, SIZES, SIZES_VERDICTS, TICKET, TICKET_VERDICTS
from support import Project, needs_coq, needs_easycrypt, needs_proverif, needs_tamarin

MORE = "Lemma one_more : True.\nProof. easy. Qed.\n"


@pytest.fixture
def sizes(tmp_path):
    return Project.of(tmp_path, {"Sizes.v": SIZES})


def sentences(project):
    return {one["id"].rpartition("/")[2]: one["sentence"] for one in project.stated["claim"]}


@pytest.mark.parametrize(
    ("name", "text", "verdicts"),
    [
        pytest.param("ticket.spthy", TICKET, TICKET_VERDICTS, marks=needs_tamarin, id="tamarin"),
        pytest.param("locker.pv", LOCKER, LOCKER_VERDICTS, marks=needs_proverif, id="proverif"),
        pytest.param("Sizes.v", SIZES, SIZES_VERDICTS, marks=needs_coq, id="coq"),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_what_it_writes_passes_with_the_provers_verdicts(tmp_path, name, text, verdicts, saved):
    project = Project.of(tmp_path, {name: saved(text)})
    ran = project.run("init", name)
    assert (ran.status, project.expected) == (0, verdicts), ran.text
    assert sorted(path.name for path in project.folder.iterdir()) == sorted([name, "claims.toml"])
    assert project.prove().sources == {"cache"}
    ran = project.prove("--no-cache")
    assert (ran.status, ran.verdicts) == (0, verdicts), ran.text


@needs_tamarin
def test_a_sentence_is_the_comment_above_and_a_weaker_lemma_fails(tmp_path):
    project = Project.of(tmp_path, {"ticket.spthy": TICKET})
    project.run("init", "ticket.spthy")
    assert sentences(project) == {
        "pin_is_secret": "Nobody but the issuer learns a pin.",
        "code_is_secret": "The code is secret too. (An attack breaks this lemma.)",
        "punched": "The lemma `punched` has a run.",
        "punched_twice": "The lemma `punched_twice` has no run.",
    }
    project.edit("ticket.spthy", "K(p) @ k ==> F", "K(p) @ k ==> T")
    assert project.prove().verdicts["pin_is_secret"] == "misstated"


@needs_coq
def test_a_coq_statement_has_its_section_variables(sizes):
    sizes.run("init", "Sizes.v")
    statement = " ".join(sizes.stated["claim"][0]["coq"]["statement"].split())
    assert statement.startswith("forall (A : Type) (size : A -> nat), (forall a : A, 0 < size a)")
    assert sentences(sizes)["never_zero"] == 'No size is "zero".'
    sizes.edit("Sizes.v", "Theorem never_zero a :", "Theorem never_zero a (H : False) :")
    assert sizes.prove().verdicts["never_zero"] == "misstated"


@needs_coq
def test_coq_theorems_that_are_no_proposition_or_lie_in_a_functor(sizes):
    sizes.append(
        "Sizes.v",
        "Lemma pick : {n | n = 0}.\nProof. now exists 0. Defined.\n"
        "Module Type T. End T.\nModule F (M : T).\nLemma inner : True. easy. Qed.\nEnd F.\n",
    )
    sizes.run("init", "Sizes.v")
    ran = sizes.prove()
    assert (ran.status, ran.verdicts) == (0, SIZES_VERDICTS | {"pick": "proved"}), ran.text


@needs_easycrypt
def test_an_easycrypt_statement_has_what_its_section_declares(tmp_path):
    text = """require import AllCore.
        module type Oracle = { proc ask() : bool }.
        module type Attacker (O : Oracle) = { proc guess() : bool }.
        section.
        declare op n : int.
        declare axiom positive : 0 < n.
        (* The size is never zero. *)
        lemma nonzero : n <> 0 by smt(positive).
        declare module A <: Attacker.
        lemma at_most_one (O <: Oracle) &m : Pr[A(O).guess() @ &m : res] <= 1%r
        by rewrite Pr[mu_le1].
        end section.
    """
    project = Project.of(tmp_path, {"Sizes.ec": text})
    ran = project.run("init", "Sizes.ec", "--accept-assumptions")
    assert (ran.status, project.expected) == (0, {"nonzero": "proved", "at_most_one": "proved"})
    assert sentences(project)["nonzero"] == "The size is never zero."
    assert (
        "forall (A(O : Oracle) <: Attacker" in project.stated["claim"][1]["easycrypt"]["statement"]
    )
    project.edit(
        "Sizes.ec", "<= 1%r\n        by rewrite Pr[mu_le1]", "= Pr[A(O).guess() @ &m : res] by done"
    )
    ran = project.prove()
    assert (ran.status, ran.rows["nonzero"]["status"]) == (1, "passed")
    assert ran.rows["at_most_one"]["status"] == "failed"


@needs_coq
def test_several_models_share_a_file_and_one_that_is_broken_is_named(tmp_path):
    files = {"a/Sizes.v": SIZES, "b/Sizes.v": MORE, "Broken.v": "Lemma no : ).", "Empty.v": ""}
    project = Project.of(tmp_path, files)
    ran = project.run("init", *files, "--protocol", "all")
    assert ran.status == 1
    assert "Broken.v gets no claims:\n  Broken.v:1" in ran.text
    assert "Empty.v has no lemma to claim" in ran.text
    assert list(project.expected) == ["Sizes/never_zero", "Sizes/empty-prime", "Sizes-2/one_more"]
    assert project.prove().status == 0


@needs_coq
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_update_adds_the_new_lemmas_after_what_a_person_wrote(sizes, encoding):
    sizes.run("init", "Sizes.v")
    claims = sizes.folder / "claims.toml"
    sizes.edit("claims.toml", 'id = "Sizes/never_zero"', 'id = "Sizes/one_more"  # mine')
    saved = claims.read_text().rstrip().replace("\n", "\r\n").encode(encoding)
    claims.write_bytes(saved)
    assert "is as it was" in sizes.run("init", "--update").text
    assert claims.read_bytes() == saved
    sizes.append("Sizes.v", MORE)
    assert sizes.prove().status == 1
    assert sizes.run("init", "--update").status == 0
    assert claims.read_bytes().startswith(saved)
    text = claims.read_bytes().decode(encoding)
    assert text.count("\n") == text.count("\r\n")
    assert tomllib.loads(text)["claim"][2]["id"] == "Sizes/one_more-2"
    assert sizes.prove().status == 0


@needs_coq
def test_an_update_leaves_a_failing_claim_to_a_person(tmp_path):
    project = Project.copy_of("coq", tmp_path)
    project.edit("claims.toml", "double n = 4", "double n = 6")
    project.append("theories/Theorems.v", MORE)
    assert project.run("init", "--update").status == 0
    verdicts = project.prove().verdicts
    assert (verdicts["four"], verdicts["Theorems/one_more"]) == ("misstated", "proved")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name a model"),
        (["Gone.v"], "there is no file Gone.v"),
        (["notes.txt"], "so add --prover"),
        (["Sizes.v", "--update"], "claims.toml does not exist"),
        (["Sizes.v", "--auto-sources"], "--auto-sources applies to none of these models"),
        (["Sizes.v", "--protocol", "a b"], "--protocol must be made of"),
        (["Sizes.v", "--preprocess", "m4 '"], "--preprocess cannot be split"),
        (["Sizes.v", "--workflow", "a\nb"], "OWNER/REPOSITORY@REF"),
        (["Sizes.v", "--workflow", "a/b@c"], "in a git repository"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(sizes, words, cause):
    sizes.append("notes.txt", "")
    ran = sizes.run("init", *words)
    assert (ran.status, cause in ran.text) == (2, True), ran.text
    assert not (sizes.folder / "claims.toml").exists()


@pytest.mark.parametrize("text", ["", "mine"])
def test_it_overwrites_nothing(sizes, text):
    sizes.append("claims.toml", text)
    ran = sizes.run("init", "Sizes.v")
    assert (ran.status, "add to it with --update" in ran.text) == (2, True)
    assert (sizes.folder / "claims.toml").read_text() == text


@needs_proverif
def test_a_file_that_is_saved_meanwhile_is_kept(tmp_path):
    project = Project.of(tmp_path, {"locker.pv": LOCKER})
    ran = project.run(
        "init", "locker.pv", "--preprocess", "sh -c 'echo mine > claims.toml; cat $0'"
    )
    assert (ran.status, "was saved while the provers ran" in ran.text) == (2, True)
    assert (project.folder / "claims.toml").read_text() == "mine\n"


def test_an_absent_prover_is_named(sizes):
    ran = sizes.run("init", "Sizes.v", env=sizes.without_provers())
    assert (ran.status, "Coq" in ran.text) == (3, True)
    assert not (sizes.folder / "claims.toml").exists()
