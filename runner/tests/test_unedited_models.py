"""Models that are run as their authors run them: queries by their text, libraries, oracles."""

import pytest

from small_models import LOCKER, LOCKER_VERDICTS, TICKET, TICKET_VERDICTS
from support import Project, needs_proverif, needs_tamarin

RELAY = """\
theory Relay begin
builtins: asymmetric-encryption
rule Keys: [ Fr(~sk) ] --> [ !Private($A, ~sk), !Public($A, pk(~sk)), Out(pk(~sk)) ]
rule Ask: [ Fr(~n), !Public($B, k) ] --[ Hidden(~n) ]-> [ Out(aenc(<'ask', ~n, $A>, k)) ]
rule Answer: [ !Private($B, sk), In(aenc(<'ask', n, $A>, pk(sk))), !Public($A, k) ]
  --> [ Out(aenc(<'answer', n>, k)) ]
lemma hidden: "All n #t #u. Hidden(n) @ t & K(n) @ u ==> F"
end
"""
ORACLE = "#!/usr/bin/env python3\nfrom ranks.first import FIRST\nprint(FIRST)\n"


def adopted(tmp_path, files, *words):
    project = Project.of(tmp_path, files)
    for name in files:
        (project.folder / name).chmod(0o755)
    ran = project.run("init", next(iter(files)), "--accept-assumptions", *words)
    assert ran.status == 0, ran.text
    return project


def passes_with(project):
    ran = project.prove("--no-cache")
    assert ran.status == 0, ran.text
    return ran.verdicts


@needs_proverif
def test_a_query_is_known_by_its_text_wherever_it_stands(tmp_path):
    project = adopted(tmp_path, {"locker.pv": LOCKER})
    project.edit(
        "locker.pv", "attacker(code); attacker(pin).", "attacker( pin ).\nquery attacker(code)."
    )
    project.edit("locker.pv", ", unused: bitstring", "")
    assert passes_with(project) == LOCKER_VERDICTS
    project.edit("locker.pv", "event(Locked(x))", "true")
    ran = project.prove()
    assert (ran.status, ran.verdicts["Opened-Locked"]) == (1, "missing")
    assert [one["line"] for one in ran.report["unlisted"]] == [9]


@needs_proverif
def test_one_claim_can_take_a_whole_declaration(tmp_path):
    claims = """version = 1\nprotocol = "p"\n[[claim]]\nid = "p/both"\nsentence = "."
        expected = "attack"
        proverif = { file = "m.pv", statement = "attacker(code); attacker(pin)" }"""
    model = "\n".join(line for line in LOCKER.split("\n") if "event(" not in line)
    project = Project.of(tmp_path, {"m.pv": model, "claims.toml": claims})
    assert passes_with(project) == {"both": "attack"}
    project.edit("m.pv", "out(net, code)", "out(net, (code, pin))")
    assert project.prove().verdicts == {"both": "other-attack"}


@needs_proverif
def test_queries_by_induction_get_their_final_verdicts(tmp_path):
    project = adopted(tmp_path, {"locker.pv": f"set inductionQueries = true.\n{LOCKER}"})
    assert passes_with(project) == LOCKER_VERDICTS
    assert project.prove("--no-cache", "--only", "*/attacker-pin").verdicts == {
        "attacker-pin": "proved"
    }


@needs_proverif
def test_other_kinds_of_query_and_a_lemma_get_claims(tmp_path):
    more = """
        lemma x: bitstring; event(Opened(x)) ==> x = pin.
        query putbegin event: Locked; event(Opened((pin, pin))).
        query attacker(pin) public_vars n.
        lemma x: bitstring; event(Opened(x)) ==> x <> code for { public_vars n }.
        weaksecret pin.
        noninterf pin.
    """
    project = adopted(
        tmp_path,
        {"locker.pv": LOCKER.replace("(* more *)\nprocess", f"{more}process new n: bitstring;")},
    )
    assert passes_with(project) == LOCKER_VERDICTS | {
        "lemma-Opened": "proved",
        "Opened-3": "unreachable",
        "attacker-pin-public_vars": "proved",
        "weaksecret-pin": "proved",
        "noninterf-pin": "proved",
    }
    project.edit("locker.pv", "event Opened(pin)", "event Opened(code)")
    verdicts = project.prove().verdicts
    assert (verdicts["lemma-Opened"], verdicts["attacker-pin"]) == ("attack", "inconclusive")


@needs_proverif
@pytest.mark.alone
def test_a_query_that_never_ends_is_undecided_and_holds_up_no_other(tmp_path):
    model = """
        free ping, pong: channel [private]. free pin: bitstring [private]. event End.
        fun next(bitstring): bitstring [data].
        noselect x: bitstring; mess(ping, next(x)).
        noselect x: bitstring; mess(pong, next(x)).
        query attacker(pin). query mess(ping, pin). query event(End).
        process (event End)
          | (! in(ping, next(x)); out(pong, x)) | ! in(pong, next(x)); out(ping, x)
    """
    project = adopted(tmp_path, {"m.pv": model}, "--timeout", "3")
    verdicts = {"attacker-pin": "proved", "mess-ping-pin": None, "End": "reachable"}
    assert passes_with(project) == verdicts


@needs_proverif
def test_an_equivalence_needs_no_name(tmp_path):
    model = "free net: channel.\nprocess new a: bitstring; new b: bitstring; out(net, diff[a, b])"
    assert passes_with(adopted(tmp_path, {"m.pv": model})) == {"equivalence": "proved"}


@needs_proverif
@pytest.mark.parametrize(("name", "words"), [("lib/all", ["-lib", "lib/all"]), ("default", [])])
def test_a_library_is_an_input(tmp_path, name, words):
    library, model = LOCKER.split("\n\n")
    project = adopted(tmp_path, {"locker.pv": model, f"{name}.pvl": library}, *words)
    assert project.prove("--update-record").verdicts == LOCKER_VERDICTS
    project.edit(f"{name}.pvl", " [private]", "")
    assert project.run("doctor").status == 1
    assert project.prove().verdicts["attacker-pin"] == "attack"


@needs_tamarin
def test_auto_sources_and_its_lemma(tmp_path):
    project = adopted(tmp_path, {"relay.spthy": RELAY}, "--auto-sources")
    assert passes_with(project) == {"hidden": "proved", "AUTO_typing": "proved"}
    claims = project.folder / "claims.toml"
    claims.write_text(claims.read_text().rpartition("[[claim]]")[0])
    assert passes_with(project) == {"hidden": "proved"}


@needs_tamarin
@pytest.mark.parametrize(
    ("oracle", "heading", "words"),
    [
        ("ticket.oracle", "heuristic: o", []),
        ("rank.py", "", ["--heuristic=O", "--oraclename=rank.py"]),
    ],
)
def test_an_oracle_runs_with_its_imports(tmp_path, oracle, heading, words):
    theory = TICKET.replace("begin", f"begin\n{heading}")
    files = {"ticket.spthy": theory, oracle: ORACLE, "ranks/first.py": "FIRST = 0\n"}
    project = adopted(tmp_path, files, *words)
    assert passes_with(project) == TICKET_VERDICTS
    project.append("ranks/first.py", "raise SystemExit(1)\n")
    assert project.prove().status == 1


@needs_tamarin
def test_an_update_with_other_flags_adds_a_model(tmp_path):
    flagged = '#ifdef MORE\nlemma issued: exists-trace "Ex c p #i. Issued(c, p) @ i"\n#endif'
    project = adopted(tmp_path, {"ticket.spthy": TICKET.replace("// more", flagged)})
    for _ in range(2):
        assert project.run("init", "--update", "ticket.spthy", "-DMORE").status == 0
    verdicts = passes_with(project)
    assert (len(verdicts), verdicts["ticket-2/issued"]) == (9, "reachable")
