"""Lemmas follow from the claims, and are treated like any other generated file."""

import re

import pytest

from kemproof.base.errors import InputError
from kemproof.claims.reader import load_claims
from kemproof.provers import PROVERS
from support import Project, needs_coq, needs_proverif, needs_tamarin

LEMMAS = "generated/lemmas.spthy"
WEAK = '{ stage = 2, level = "wfs1" }'
STRONG = '{ stage = 2, level = "wfs2" }'


def generating(name, folder):
    """The small project, with generated lemmas in place of its own."""
    project = Project.copy_of(name, folder)
    model = project.folder / "model.spthy"
    rules = re.split(r"(?m)^lemma ", model.read_text())[0]
    model.write_text(f'{rules}#include "{LEMMAS}"\nend\n')
    project.append("claims.toml", f'[[lemmas]]\nprover = "tamarin"\nfile = "{LEMMAS}"\n')
    assert project.run("extract").status == 0
    return project


@pytest.fixture
def table(tmp_path):
    return generating("table", tmp_path)


def lemmas(project):
    return (project.folder / LEMMAS).read_text()


@needs_tamarin
def test_a_changed_cell_is_proved_with_no_other_edit(table):
    table.edit("claims.toml", STRONG, WEAK)
    assert "the claims have changed" in table.run("doctor").text
    ran = table.prove()
    assert (ran.status, ran.rows["plain/client/2/secrecy"]["lemma"]) == (0, "plain_client_2_wfs1")
    table.edit("claims.toml", 'stage = 1, level = "wfs1"', 'stage = 1, level = "wfs2"')
    assert table.prove().verdicts["plain/client/1/secrecy"] == "attack"


@needs_tamarin
def test_formulas_get_their_proofs_attacks_and_runs(tmp_path):
    project = generating("formulas", tmp_path)
    assert "reachable" not in lemmas(project), "with no statement, it is written by hand"
    statement = "Ex run m #t. Sent(run, '{mode}', m) @ #t"
    project.edit("tamarin.toml", '_reachable" }', f'_reachable", statement = "{statement}" }}')
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (0, {"proved", "attack", "reachable"})


@needs_tamarin
def test_an_edited_lemma_is_still_held_to_its_claim(table):
    table.edit(LEMMAS, "Strong('2')", "Weak('2')")
    ran = table.prove()
    assert (ran.status, ran.report["edited"]) == (1, [LEMMAS])
    assert ran.verdicts["plain/client/2/secrecy"] == "misstated"


def test_only_overwrite_undoes_an_edit(table):
    table.append(LEMMAS, "// mine\n")
    assert table.run("extract").status == 1
    table.edit("claims.toml", STRONG, WEAK)
    ran = table.run("prove", env=table.without_provers())
    assert (ran.status, "extract --overwrite" in ran.text) == (1, True)
    assert "// mine" in lemmas(table)
    assert table.run("extract", "--overwrite").status == 0
    assert "// mine" not in lemmas(table)


def test_a_file_written_by_hand_is_not_replaced(table):
    (table.folder / LEMMAS).write_text("// mine\n")
    assert table.run("prove", env=table.without_provers()).status == 1
    assert lemmas(table) == "// mine\n"


def test_an_earlier_file_is_no_edit_whatever_its_line_ends(table):
    earlier = lemmas(table)
    table.edit("claims.toml", STRONG, WEAK)
    assert table.run("extract").status == 0
    (table.folder / LEMMAS).write_text(earlier, newline="\r\n")
    assert table.run("extract").status == 0
    assert "plain_client_2_wfs1" in lemmas(table)


def test_a_file_that_is_no_longer_called_for_goes(table):
    table.edit("claims.toml", LEMMAS, "generated/cells.spthy")
    assert f"Removing {LEMMAS}" in table.run("extract").text
    assert [path.name for path in (table.folder / "generated").iterdir()] == ["cells.spthy"]


def test_attributes_flags_and_the_first_file_that_asks(table):
    table.append(
        "claims.toml",
        """claims = ["*/2/*"]
        attributes = { "*/1/*" = "reuse", "*/2/*" = "heuristic={cases}", "*" = "reuse" }
        [[lemmas]]
        prover = "tamarin"
        file = "generated/rest.spthy"
        [provers.tamarin.variants]
        plain = ["PLAIN"]
        """,
    )
    files = load_claims(table.folder / table.claims, PROVERS).lemma_files
    assert [one.body.splitlines()[:3:2] for one in files] == [
        ["#ifdef PLAIN", "lemma plain_client_2_wfs2 [heuristic={cases}]: \"Strong('2')\""],
        ["#ifdef PLAIN", "lemma plain_client_1_wfs1: \"Weak('1')\""],
    ]
    assert [one.body.count("lemma") for one in files] == [1, 1]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ('claims = ["*/3/*"]', "matches no claim"),
        ('proof = { "*" = "auto" }', "unknown key `proof`"),
        ('[[lemmas]]\nprover = "easycrypt"', "cannot be `easycrypt`"),
        ('[[lemmas]]\nprover = "tamarin"\nfile = "model.spthy"', "in a folder `generated`"),
        (f'[[lemmas]]\nprover = "tamarin"\nfile = "{LEMMAS}"', "writes this file too"),
        (
            '[[claim]]\nid = "two/other"\nsentence = "S."\nexpected = "proved"\n'
            'property = { kind = "wfs2", variant = "plain", role = "client", stage = 1 }\n'
            'tamarin = { lemma = "plain_client_1_wfs1" }',
            "differ in what they ask of the lemma `plain_client_1_wfs1`",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line(table, more, cause):
    table.append("claims.toml", more)
    with pytest.raises(InputError, match=rf"claims.toml:\d+: .*{cause}"):
        load_claims(table.folder / table.claims, PROVERS)


def with_a_cell(project, prover, file, statement, more=""):
    project.append(
        "claims.toml",
        f"""
        [provers.{prover}.statements]
        wfs1 = "{statement}"
        [table]
        provers = ["{prover}"]
        row = [{{ variant = "spare", role = "client", cells = [{WEAK}] }}]
        [[lemmas]]
        prover = "{prover}"
        file = "{file}"
        {more}
        """,
    )


@needs_proverif
@pytest.mark.parametrize("statement", ["Hidden({variant})", "attacker({variant})"])
def test_proverif_gets_an_expansion_or_a_query(envelope, statement):
    with_a_cell(envelope, "proverif", "generated/lemmas.pvl", statement)
    envelope.append("model.pv", "(* @library generated/lemmas.pvl *)")
    assert envelope.prove("--only", "*/secrecy").verdicts == {"spare/client/2/secrecy": "proved"}


@needs_coq
def test_coq_closes_each_theorem_with_the_named_tactic(tmp_path):
    project = Project.copy_of("coq", tmp_path)
    more = 'requires = ["Doubling.Definitions"]\nproof = { "*" = "reflexivity" }'
    with_a_cell(project, "coq", "theories/Generated/Lemmas.v", "double {stage} = 4", more)
    project.append("theories/Theorems.v", "From Doubling Require Export Generated.Lemmas.\n")
    ran = project.prove()
    assert ran.status == 0
    assert ran.rows["spare/client/2/secrecy"]["file"] == "theories/Generated/Lemmas.v"
    project.edit("claims.toml", "stage = 2", "stage = 3")
    assert project.prove().verdicts["spare/client/3/secrecy"] == "error"
    project.edit("claims.toml", '"*" =', '"*/2/*" =')
    assert "names no tactic for `double/spare/client/3/secrecy`" in project.prove().text
