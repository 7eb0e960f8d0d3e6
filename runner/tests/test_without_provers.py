"""The commands on our own claims, on a machine that has no prover."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from support import KEMPROOF, ROOT

INCLUDED = "models/tamarin/tls/definitions.spthy"


def prove(project, *options):
    return project.prove(*options, env=project.without_provers())


def backers(project):
    cells = json.loads(project.run("table", "--json").text)["cells"]
    return {(cell["variant"], cell["role"], cell["stage"]): cell["proved_by"] for cell in cells}


def backers_other_than(project, prover):
    found = backers(project)
    assert all(prover in provers for provers in found.values())
    return {cell: [one for one in provers if one != prover] for cell, provers in found.items()}


def test_a_fresh_record_proves_nothing(checkout):
    ran = prove(checkout)
    assert ran.status == 3, ran.text
    assert "NOTHING CHECKED" in ran.text
    assert {row["status"] for row in ran.report["results"]} == {"not checked here"}
    assert "tamarin: not checked here" in ran.text
    assert "coq: not checked here" in ran.text
    assert "0 of 44 cells proved" in ran.text


@pytest.mark.parametrize("options", [["--require-all"], ["--prover", "tamarin"]])
def test_a_required_prover_that_is_absent_is_status_3(checkout, options):
    ran = prove(checkout, *options)
    assert ran.status == 3
    assert "brew install" in ran.text


def test_with_no_record_the_prover_is_required(project):
    assert prove(project).status == 3


def test_an_edit_to_an_included_file_fails(checkout):
    others = backers_other_than(checkout, "tamarin")
    checkout.append(INCLUDED, 'restriction nothing: "F"')
    ran = prove(checkout)
    assert ran.status == 1
    assert "stale, not checked here" in ran.text
    assert prove(checkout, "--what-if").status == 3
    assert checkout.run("doctor").status == 1
    assert backers(checkout) == others


def test_an_edit_to_a_required_coq_file_fails(checkout):
    others = backers_other_than(checkout, "coq")
    checkout.edit("proofs/coq/Library/Attacker.v", "  | TakeFirst", "  | TakeLeft")
    assert prove(checkout).status == 1
    assert backers(checkout) == others


def test_line_ends_do_not_stale_the_record(checkout):
    for path in checkout.folder.rglob("*.*"):
        if path.suffix != ".xz":  # git leaves binary files alone
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert checkout.run("doctor").status == 0


@pytest.mark.parametrize(
    "new", ['{ stage = 6, level = "fs", auth_at = 6 }', '{ stage = 6, level = "wfs1" }']
)
def test_a_changed_cell_fails_and_loses_its_backers(checkout, new):
    checkout.edit(checkout.claims, '{ stage = 6, level = "fs" }', new)
    unbacked = [cell for cell, provers in backers(checkout).items() if not provers]
    assert unbacked == [("mutual", "server", 6)]
    assert prove(checkout).status == 1


def test_a_deleted_cell_fails(checkout):
    checkout.edit(checkout.claims, '  { stage = 6, level = "fs" },\n', "")
    ran = prove(checkout)
    assert ran.status == 1
    assert "recorded and not claimed: kemtls/mutual/server/6" in ran.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--only", "kemtls/nothing/*"], "matches no claim"),
        (["--only", "kemtls/*", "--only", "typo"], "--only typo matches no claim"),
        (["--variant", "sauht"], "did you mean `sauth`?"),
        (["--variant", "sauth", "--update-record"], "drop --variant"),
        (["--shard", "3/2"], "I from 1 to N"),
        (["--jobs", "0"], "from 1 up"),
        (["--junit", "claims/kemtls.toml"], "is an input"),
        (["--junit", "claims/kemtls.record.json"], "is an input"),
        (["--junit", INCLUDED], "is an input"),
        (["--junit", "report.json"], "the same file"),
    ],
)
def test_a_bad_option_is_status_2(checkout, options, cause):
    ran = prove(checkout, *options)
    assert ran.status == 2
    assert cause in ran.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 1,\n<<<<<<< HEAD\n', "kemtls.record.json:2"),
        ('{"version": 3, "entries": []}', "this is format 3"),
        ('{"version": 1, "entries": [{"claim": "kemtls/x"}]}', "not a proof record"),
        ("[]", "not a proof record"),
        ("[" * 100_000, "not a proof record"),
    ],
    ids=["merge conflict", "later format", "missing field", "not an object", "too deep"],
)
def test_a_damaged_record_is_refused_and_left_alone(checkout, text, cause):
    checkout.record.write_text(text)
    ran = prove(checkout, "--update-record")
    assert (ran.status, checkout.record.read_text()) == (2, text)
    assert cause in ran.text


@pytest.mark.parametrize("field", ["checked", "seconds", "inputs", "prover_version", "meaning"])
@pytest.mark.parametrize("command", ["prove", "table", "doctor", "report"])
def test_a_null_in_the_record_is_named(checkout, command, field):
    document = json.loads(checkout.record.read_text())
    document["entries"][0][field] = None
    checkout.record.write_text(json.dumps(document))
    ran = checkout.run(command, env=checkout.without_provers())
    assert ran.status == 2
    assert f"entries[0].{field}" in ran.text


def test_shards_cover_every_check_once(checkout):
    def checks(*options):
        rows = prove(checkout, "--slow", *options).report["results"]
        return [(row["claim"], row["prover"]) for row in rows]

    shards = [checks("--shard", f"{index}/3") for index in (1, 2, 3)]
    assert all(shards)
    assert sorted(check for shard in shards for check in shard) == sorted(checks())


def test_explain_gives_the_sentence_the_statement_and_the_record(checkout):
    ran = checkout.run("explain", "kemtls/mutual/server/3", "--full")
    assert ran.status == 0
    assert "the mutual server's stage 3 key is secret if the attacker was passive." in ran.text
    assert "ForwardSecretAt('mutual', 'server', '3', '5')" in ran.text
    assert "`proved` was recorded on" in ran.text
    typo = checkout.run("explain", "kemtls/match/same-key")
    assert typo.status == 2
    assert "did you mean `kemtls/match/same-keys`?" in typo.text


def test_the_checkout_that_it_is_run_in_comes_first(checkout):
    (checkout.folder / "runner" / "kemproof").mkdir(parents=True)
    checkout.edit(checkout.claims, "Different stages never", "Our stages never")
    for folder, sentence in ((checkout.folder / "models", "Our"), (ROOT.anchor, "Different")):
        listing = subprocess.run([*KEMPROOF, "list"], cwd=folder, capture_output=True, text=True)
        assert f"{sentence} stages never share a sid." in listing.stdout


def test_users_text_stays_text(project):
    project.edit("claims.toml", "A message can arrive.", r"<b>&\u001b[2J\u0000")
    assert r"<b>&\x1b[2J\x00" in project.run("explain", "envelope/arrives").text


def test_junit_has_a_failure_exactly_when_the_run_fails(checkout):
    def suite(*options):
        ran = prove(checkout, "--junit", "out.xml", *options)
        found = ElementTree.parse(checkout.folder / "out.xml").find("testsuite")
        assert (found.get("failures") == "0") == (ran.status == 0)
        return found

    assert [one.get("message") for one in suite().iter("failure")] == ["nothing checked"]
    assert suite("--require-all").get("failures") != "0"
    checkout.append(INCLUDED, "functions: edited/1\n")
    assert suite().find("testcase/failure").get("message") == "stale record"
