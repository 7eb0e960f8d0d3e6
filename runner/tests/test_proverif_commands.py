"""The commands, on a small ProVerif project."""

import json
from xml.etree import ElementTree

import pytest

from proverif_models import FALSE_ALARM, HINTED, write_project
from support import needs_proverif

TABLE = """
[provers.proverif.statements]
wfs1 = "LevelWfs1({variant_}, {role}, stage{stage})"

[table]
provers = ["proverif"]

[[table.row]]
variant = "pdk-sauth"
role = "client"
cells = [{ stage = 3, level = "wfs1" }]
"""
CELL = """const pdk_sauth, client, stage2, stage3: bitstring.
def LevelWfs1(variant, role, stage) { query attacker((variant, role, stage, spare)). }
(* @lemma pdk_sauth_client_3_wfs1 *) expand LevelWfs1(pdk_sauth,client,
  stage3).
process"""


def break_authenticity(envelope):
    envelope.edit("parts/roles.pvl", "event Stolen; ", "")


@needs_proverif
def test_every_claim_holds_and_is_then_cached(envelope):
    first, second = envelope.prove("--prover", "proverif"), envelope.prove()
    assert (first.status, first.sources) == (0, {"prover"}), first.text
    assert (second.status, second.sources) == (0, {"cache"})
    assert first.report["provers"] == {"proverif": "2.05"}
    assert second.rows["replay"]["trace"] == first.rows["replay"]["trace"] is not None


@needs_proverif
def test_a_cached_run_is_not_taken_for_another_expectation(envelope):
    envelope.edit("claims.toml", ', scenario = ["Sender", "Receiver", "later:Thief"]', "")
    assert envelope.prove().verdicts["runs"] == "reachable"
    envelope.edit("claims.toml", '"reachable"', '"proved"')
    assert envelope.prove().verdicts["runs"] == "attack"


@needs_proverif
def test_a_nested_library_is_an_input_and_line_ends_are_not(envelope):
    assert envelope.prove("--update-record").status == 0
    for path in envelope.folder.rglob("*.pv*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert envelope.prove("--no-cache").status == 0
    assert envelope.run("doctor").status == 0
    envelope.append("parts/primitives.pvl", "reduc forall m: bitstring, k: key; k_of(seal(m,k))=k.")
    assert envelope.prove(env=envelope.without_provers()).status == 1
    assert envelope.prove().verdicts["authentic"] == "attack"


@needs_proverif
@pytest.mark.parametrize(
    "question",
    [
        "(* @lemma extra *) query attacker(shared).",
        "query attacker(shared).",
        "expand Hidden(shared).",
        "noninterf shared.",
        "weaksecret shared.",
    ],
)
def test_a_question_that_no_claim_lists_fails(envelope, question):
    line = (envelope.folder / "parts/roles.pvl").read_text().count("\n") + 1
    envelope.append("parts/roles.pvl", question)
    ran = envelope.prove()
    assert ran.status == 1
    assert [(one["file"], one["line"]) for one in ran.report["unlisted"]] == [
        ("parts/roles.pvl", line)
    ]


@needs_proverif
def test_a_lemma_in_a_comment_is_missing(envelope):
    envelope.edit("model.pv", "(* @lemma spare-secret *)", "(* (* @lemma spare-secret *)")
    envelope.edit("model.pv", "Hidden(spare).", "Hidden(spare). *)")
    assert envelope.prove().verdicts["spare"] == "missing"


@needs_proverif
def test_a_cell_is_bound_to_its_expansion(envelope):
    envelope.append("claims.toml", TABLE)
    envelope.edit("model.pv", "process", CELL)
    assert envelope.prove("--update-record").status == 0
    cells = json.loads(envelope.run("table", "--json").text)["cells"]
    assert [cell["proved_by"] for cell in cells] == [["proverif"]]
    assert envelope.prove("--variant", "pdk-sauth").status == 0
    envelope.edit("model.pv", "  stage3).", "  stage2).")
    assert envelope.prove().verdicts["pdk-sauth/client/3/secrecy"] == "misstated"


@needs_proverif
def test_a_mutant_edits_a_library(envelope):
    envelope.append(
        "claims.toml",
        """[[mutants.silent.edits]]
        file = "parts/roles.pvl"
        old = "event Stolen; "
        new = ""
        [[claim]]
        id = "envelope/mutant"
        sentence = "A silent theft breaks authenticity."
        expected = "attack"
        proverif = { lemma = "authentic", mutant = "silent" }""",
    )
    ran = envelope.prove()
    assert (ran.status, ran.verdicts["mutant"]) == (0, "attack")


@needs_proverif
def test_a_failure_shows_its_steps_in_every_report(envelope):
    break_authenticity(envelope)
    ran = envelope.prove("--junit", "out.xml")
    steps = ran.rows["authentic"]["trace"]
    assert [(step["actor"], step["kind"]) for step in steps] == [
        ("Thief", "out"),
        ("Receiver 1", "in"),
        ("Receiver 1", "event"),
        ("attacker", "goal"),
    ]
    assert [(step["channel"], step["recipe"], step["term"]) for step in steps[:2]] == [
        ("net", "~M", "shared"),
        ("net", "seal(a,~M)", "seal(a,shared)"),
    ]
    line = "attacker  forges seal(a, shared) for Receiver"
    assert line in ran.text
    assert line in ElementTree.parse(envelope.folder / "out.xml").find(".//failure").text


@needs_proverif
def test_a_private_message_has_both_ends(tmp_path):
    model = """free wire: channel [private]. table seen(bitstring).
        let Left = out(wire, hidden). let Right = in(wire, x: bitstring); insert seen(x).
        (* @lemma goal *) query attacker(hidden).
        process Left | Right | get seen(y) in out(net, (a, y))"""
    steps = write_project(tmp_path, model, goal="attack").prove().rows["goal"]["trace"]
    assert [(step["actor"], step["kind"], step["term"]) for step in steps[:-1]] == [
        ("Left", "out", "hidden"),
        ("Right", "in", "hidden"),
        ("Right", "insert", "seen(hidden)"),
        ("process", "get", "seen(hidden)"),
        ("process", "out", "(a,hidden)"),
    ]


@needs_proverif
def test_trace_lists_an_attack_and_refuses_a_proof(envelope, tmp_path):
    env = {"TMPDIR": str(tmp_path)}
    ran = envelope.run("trace", "envelope/replay", env=env)
    assert ran.status == 0
    assert "Receiver 2  Received(message_1)" in ran.text
    refused = envelope.run("trace", "envelope/authentic", "--prover", "proverif", env=env)
    assert refused.status == 1
    assert "there is no trace: the verdict on `authentic` is `proved`" in refused.text


@needs_proverif
@pytest.mark.parametrize(
    ("model", "status", "text"),
    [
        (HINTED, 0, "Thief     sends"),
        ("(* @search Receiver, Thief *)" + HINTED, 0, "Thief     sends"),
        (FALSE_ALARM, 1, "`inconclusive`"),
    ],
)
def test_trace_searches_for_a_failed_proof(tmp_path, model, status, text):
    project = write_project(tmp_path, model, goal="proved")
    ran = project.run("trace", "p/goal", env={"TMPDIR": str(tmp_path)})
    assert ran.status == status
    assert text in ran.text


@needs_proverif
def test_doctor_gives_the_version(envelope):
    assert "proverif: ProVerif 2.05, at " in envelope.run("doctor").text


def test_explain_needs_no_prover(envelope):
    ran = envelope.run("explain", "envelope/replay", "--full", env=envelope.without_provers())
    assert "received_once, model.pv:11" in ran.text
    assert "x: bitstring; inj-event(Received(x)) ==> inj-event(Sent(x))" in ran.text
    assert "trace envelope/replay --prover proverif --claims claims.toml" in ran.text


@pytest.mark.parametrize(
    ("policy", "cause"), [("never", "proverif is not on PATH"), ("any", "no nix to fetch it with")]
)
def test_an_absent_proverif_says_how_to_get_it(envelope, policy, cause):
    ran = envelope.prove("--install", policy, env=envelope.without_provers())
    assert ran.status == 3
    assert cause in ran.text
    assert "kemproof setup --prover proverif" in ran.text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"authentic" }', '"authentic", scenario = ["Sender"] }', "has no `scenario`"),
        ('"later:Thief"', '"sooner:Thief"', "a list of names"),
        ('"authentic"', '"a.b"', "a lemma's name"),
        ("timeout = 120", 'defines = ["A"]', "unknown key `defines`"),
    ],
)
def test_a_mistake_in_the_evidence_is_status_2(envelope, old, new, cause):
    envelope.edit("claims.toml", old, new)
    ran = envelope.run("list")
    assert ran.status == 2
    assert cause in ran.text


@pytest.mark.parametrize(
    ("name", "status", "text"),
    [("over-{variant_}_{stage}", 0, "over-pdk_sauth_2,"), ("{varient}", 2, "cannot fill in")],
)
def test_a_property_fills_in_the_lemmas_name(envelope, name, status, text):
    envelope.append(
        "claims.toml",
        f"""{TABLE}[[claim]]
        id = "envelope/over"
        sentence = "."
        expected = "attack"
        property = {{ kind = "wfs1", variant = "pdk-sauth", role = "client", stage = 2 }}
        proverif = {{ lemma = "{name}" }}""",
    )
    ran = envelope.run("explain", "envelope/over", "--full")
    assert ran.status == status
    assert text in ran.text
