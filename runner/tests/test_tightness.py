"""The claims that a [tightness] section calls for, on a small table and on ours."""

import re
import tomllib
from fnmatch import fnmatchcase

import pytest

from kemproof.claims.reader import load_claims
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.tamarin.source import without_comments
from support import ROOT, Project, needs_tamarin

PART = "parts/tightness.toml"
OURS = ROOT / "claims/kemtls.toml"


@pytest.fixture
def table(tmp_path):
    return Project.copy_of("table", tmp_path)


def understate_stage_2(table):
    table.edit("claims.toml", 'stage = 2, level = "wfs2"', 'stage = 2, level = "wfs1"')
    table.edit("model.spthy", "2_wfs2: \"Strong('2')", "2_wfs1: \"Weak('2')")


def failures(ran):
    return {claim: row["verdict"] for claim, row in ran.rows.items() if row["status"] != "passed"}


@needs_tamarin
def test_a_tight_table_passes(table):
    ran = table.prove("--slow")
    assert (ran.status, failures(ran)) == (0, {})
    assert {claim for claim, verdict in ran.verdicts.items() if verdict == "attack"} == {
        "tight/plain/client/1/secrecy",
        "tight/plain/client/1/forward-secrecy",
        "tight/plain/client/1/authentication",
        "tight/plain/client/2/forward-secrecy",
        "tight/plain/client/2/authentication",
        "excuse/plain/client/1/secrecy/revealed",
        "excuse/plain/client/2/secrecy/revealed",
        "excuse/plain/client/1/secrecy/leaked",
    }
    assert ran.verdicts["harmless/renamed/plain/client/2/secrecy"] == "proved"


@needs_tamarin
def test_a_cell_that_says_too_little_and_a_needless_excuse_fail(table):
    understate_stage_2(table)
    assert failures(table.prove("--slow")) == {
        "tight/plain/client/2/secrecy": "proved",
        # One trace must break both lemmas, so the needless excuse fails its neighbour too.
        "excuse/plain/client/1/secrecy/leaked": "proved",
        "excuse/plain/client/2/secrecy/leaked": "proved",
    }
    table.edit(PART, "together = true", "")
    ran = table.prove("--only", "*/leaked")
    assert failures(ran) == {"excuse/plain/client/2/secrecy/leaked": "proved"}


@needs_tamarin
def test_a_harmful_mutant_does_not_pass_as_harmless(table):
    table.edit(
        PART, '"Leaky(", new = "Porous(", count = 2', '"Leaky(~first)", new = "Leaky(~second)"'
    )
    ran = table.prove("--only", "*/harmless/*")
    assert failures(ran) == {"harmless/renamed/plain/client/2/secrecy": "attack"}


def test_a_finding_takes_the_place_of_the_attack(table):
    understate_stage_2(table)
    table.append(
        PART,
        '[[claim]]\nid = "two/finding"\nsentence = "More."\nexpected = "proved"\ntamarin = {}\n'
        'property = { kind = "wfs2", variant = "plain", role = "client", stage = 2 }\n',
    )
    file = load_claims(table.folder / table.claims, PROVERS)
    secrecy = file.tightness[file.cells[1]][0]
    assert (secrecy.claim, secrecy.findings) == (None, ("two/finding",))
    assert "strongest" in secrecy.reason
    assert "two/excuse/finding/revealed" in file.claims


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('["*_wfs1"]', '["*_wfs3"]', 8, "`*_wfs3` matches no lemma"),
        ('["*_wfs1"]', "[]", 8, "at least one pattern"),
        ('words = "the key leaked"', "", 6, "`words` is missing"),
        ("excuses.leaked", 'excuses."it leaked"', 6, "goes into ids"),
        ("together", "togehter", 14, "did you mean `together`?"),
        ('new = "F", count = 2', 'new = "F", count = 0', 4, "1 or more"),
        ("renamed = ", "renames = ", 20, "did you mean `renamed`?"),
        ("[mutants.renamed]", "[table]", 16, "unknown key `table`"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(table, old, new, line, cause):
    table.edit(PART, old, new)
    ran = table.run("list")
    assert ran.status == 2
    assert f"{PART}:{line}: " in ran.text
    assert cause in ran.text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (PART, "gone.toml", "there is no file gone.toml"),
        (f'"{PART}"', f'"{PART}", "{PART}"', "another file already has the mutant `renamed`"),
        ("[table]", "[tightness]\n[table]", "[tightness] already stands at claims.toml:9"),
        (", fs = \"Never('{stage}')\"", "", "statements] has no `fs`"),
    ],
)
def test_a_mistake_across_files_is_named(table, old, new, cause):
    table.edit("claims.toml", old, new)
    ran = table.run("list")
    assert ran.status == 2
    assert cause in ran.text


def test_tightness_needs_a_table(project):
    project.append("claims.toml", "[tightness]\n")
    ran = project.run("list")
    assert ran.status == 2
    assert "needs a [table]" in ran.text


def test_each_of_our_cells_is_attacked_one_step_beyond_what_is_proved():
    file = load_claims(OURS, PROVERS)
    assert len(file.tightness) == 44
    for cell, bounds in file.tightness.items():
        last = 5 if cell.variant.startswith("pdk") else 6
        fs_at = (cell.as_json()["fs_at"] or last + 1) - 1
        auth_at = (cell.as_json()["auth_at"] or last + 1) - 1
        if (cell.variant, cell.role, cell.stage) == ("mutual", "client", 4):
            fs_at -= 1
        level = {"none": "wfs1", "wfs1": "wfs2"}.get(cell.level)
        expected = [
            (level, None) if level else None,
            ("fs", fs_at) if fs_at >= cell.stage else None,
            ("auth", auth_at) if auth_at >= cell.stage else None,
        ]
        tried = [bound.claim and file.claims[bound.claim].about for bound in bounds]
        assert [one and (one.kind, one.at) for one in tried] == expected
        assert all(bound.claim or bound.reason for bound in bounds)


def test_every_compromise_that_a_definition_names_is_dropped_from_its_lemmas():
    actions = {
        "key-revealed": r"\bRevealed\(",
        "ephemeral-revealed": r"EphemeralRevealed\(",
        "corrupted": r"Corrupted\(",
    }
    workspace = Workspace.open(OURS, PROVERS)
    source = without_comments((ROOT / "models/tamarin/tls/definitions.spthy").read_text())
    bodies = dict(re.findall(r"(\w+)\([\w, ]+\) <=>(.*?)(?=\w+\([\w, ]+\) <=>|\Z)", source, re.S))
    count = 0
    for cell in workspace.files[0].cells:
        for claim, about in cell.properties().items():
            statement = workspace.claims[claim].evidence[0].statement
            for excuse, action in actions.items():
                dropped = workspace.claims.get(f"kemtls/excuse/{about.path}/{excuse}")
                assert bool(dropped) == bool(re.search(action, bodies[statement.split("(")[0]]))
                if dropped:
                    assert statement in dropped.evidence[0].statement
                    count += 1
    assert count > 200


def test_no_mutant_of_ours_goes_unclaimed_and_no_search_unused():
    workspace = Workspace.open(OURS, PROVERS)
    parts = [tomllib.loads(path.read_text()) for path in (OURS, *workspace.files[0].parts)]
    mutated = [one for one in workspace.evidence if one.model.mutant]
    assert {name for part in parts for name in part.get("mutants", {})} <= {
        one.model.mutant.name for one in mutated
    }
    assert [workspace.snapshot(one).problem for one in mutated] == [None] * len(mutated)
    searches = [one for part in parts for one in part.get("tightness", {}).get("search", [])]
    assert searches
    for pattern in (pattern for search in searches for pattern in search["claims"]):
        assert any(fnmatchcase(claim, pattern) for claim in workspace.claims), pattern
