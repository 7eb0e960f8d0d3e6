"""Each way in which Tamarin can seem to succeed, on the real prover."""

import shlex

import pytest

from support import needs_tamarin

pytestmark = needs_tamarin

RULES = "parts/rules.spthy"
LEAK_MESSAGE = (RULES, "Out(senc(~message, ~key))", "Out(senc(~message, ~key)), Out(~message)")
LEAK_KEY = (RULES, "[ !Key(~key) ]\n", "[ !Key(~key), Out(~key) ]\n")


def test_a_sound_project_passes(project):
    ran = project.prove()
    assert ran.status == 0, ran.text
    assert ran.verdicts == {
        "key": "proved",
        "message": "proved",
        "replay": "attack",
        "arrives": "reachable",
    }
    assert "\x1b" not in ran.text


def test_a_falsified_lemma_fails_and_says_where(project):
    project.edit(*LEAK_MESSAGE)
    ran = project.prove()
    assert (ran.status, ran.verdicts["message"], ran.verdicts["key"]) == (1, "attack", "proved")
    assert "FAIL envelope/message" in ran.text
    assert "The attacker never learns a message." in ran.text
    assert "model.spthy:11" in ran.text


def test_the_command_in_a_failure_shows_the_trace(project):
    project.edit(*LEAK_MESSAGE)
    command = shlex.split(project.prove().text.split("trace: ")[1].splitlines()[0])
    assert command[-2:] == ["--claims", project.claims]
    ran = project.run(*command[1:-2], env={"TMPDIR": str(project.folder)})
    assert ran.status == 0, ran.text
    assert ran.text.index("make_key") < ran.text.index("Sent(~message)")
    assert "digraph" in next(project.folder.glob("kemproof-trace-*/trace.dot")).read_text()


def test_a_proved_lemma_has_no_trace(project):
    ran = project.run("trace", "envelope/key", env={"TMPDIR": str(project.folder)})
    assert ran.status == 1
    assert "there is no trace" in ran.text


def test_an_attack_that_is_gone_fails(project):
    project.append(
        RULES, 'restriction once: "All m #a #b. Received(m)@#a & Received(m)@#b ==> #a=#b"'
    )
    ran = project.prove()
    assert (ran.status, ran.verdicts["replay"]) == (1, "proved")


def test_an_empty_protocol_fails(project):
    project.edit(RULES, "In(senc(message, ~key))", "In(senc(<'never', message>, ~key))")
    ran = project.prove()
    assert (ran.status, ran.verdicts["arrives"]) == (1, "unreachable")


def test_one_trace_is_not_a_proof(project):
    project.edit("model.spthy", "lemma message_is_secret:", "lemma message_is_secret: exists-trace")
    ran = project.prove()
    assert (ran.status, ran.verdicts["message"]) == (1, "reachable")


def test_a_deleted_lemma_fails(project):
    project.edit("model.spthy", "lemma received_once:\n", "//")
    ran = project.prove()
    assert (ran.status, ran.verdicts["replay"]) == (1, "missing")
    assert "claims.toml:20" in ran.text


def test_a_renamed_lemma_is_missing_and_unlisted(project):
    project.edit("model.spthy", "message_is_secret", "message_is_secret_too")
    ran = project.prove()
    assert (ran.status, ran.verdicts["message"]) == (1, "missing")
    assert [one["lemma"] for one in ran.report["unlisted"]] == ["message_is_secret_too"]


@pytest.mark.parametrize("options", [[], ["--only", "envelope/key"], ["--update-record"]])
def test_a_lemma_that_nobody_listed_fails(project, options):
    project.edit("model.spthy", "// more lemmas", 'lemma extra: "All k #m. Made(k) @ #m ==> F"')
    ran = project.prove(*options)
    assert ran.status == 1
    assert "FAIL extra: unlisted" in ran.text
    assert "model.spthy:20" in ran.text
    assert not project.record.exists()


@pytest.mark.parametrize("attribute", ["sources", "sources, reuse"])
@pytest.mark.parametrize("options", [[], ["--only", "envelope/message"]])
def test_a_proof_from_a_false_sources_lemma_fails(project, attribute, options):
    project.edit(*LEAK_KEY)
    project.edit("model.spthy", "[reuse]", f"[{attribute}]")
    for _ in ("fresh", "cached"):
        ran = project.prove(*options)
        assert (ran.status, ran.verdicts["message"]) == (1, "inconclusive")
        assert "may assume `key_is_secret`" in ran.text


@pytest.mark.parametrize("options", [[], ["--only", "envelope/message"]])
def test_a_false_helper_hides_no_attack(project, options):
    project.edit(*LEAK_KEY)
    for source in ("prover", "cache"):
        ran = project.prove(*options)
        assert (ran.status, ran.verdicts["message"]) == (1, "attack")
        assert ran.rows["message"]["source"] == source


def test_a_false_helper_hides_no_expected_attack(project):
    project.edit(*LEAK_KEY)
    project.edit("claims.toml", 'message."\nexpected = "proved"', 'message."\nexpected = "attack"')
    assert project.prove("--only", "envelope/message").verdicts == {"message": "attack"}
    assert "Tamarin found this trace" in project.run("trace", "envelope/message").text


def test_a_helper_that_is_claimed_false_is_not_assumed(project):
    project.edit(*LEAK_KEY)
    project.edit("claims.toml", 'a key."\nexpected = "proved"', 'a key."\nexpected = "attack"')
    ran = project.prove()
    assert (ran.status, ran.verdicts["message"]) == (1, "attack")


def test_a_lemma_that_holds_without_a_false_helper_is_proved(project):
    project.edit("model.spthy", "Made(key) @ #m & KU(key) @ #k", "Made(key) @ #m & Made(key) @ #k")
    ran = project.prove()
    assert (ran.verdicts["key"], ran.verdicts["message"]) == ("attack", "proved")


def test_a_helper_that_rests_on_a_false_one_is_not_assumed_either(project):
    project.edit(*LEAK_KEY)
    project.edit("model.spthy", "message_is_secret:", "message_is_secret [reuse]:")
    last = 'lemma last_one: "All m #s #k. Sent(m) @ #s & K(m) @ #k & #s < #k ==> F"'
    project.edit("model.spthy", "// more lemmas", last)
    claim = 'id = "envelope/last"\nsentence = "S."\nexpected = "proved"'
    project.append("claims.toml", f'[[claim]]\n{claim}\ntamarin = {{ lemma = "last_one" }}\n')
    assert project.prove("--only", "envelope/last").verdicts == {"last": "attack"}


def test_a_hidden_helper_is_not_assumed(project):
    project.edit("model.spthy", "Made(key) @ #m & KU(key) @ #k", "Made(key) @ #m & Made(key) @ #k")
    project.edit(
        "model.spthy", "message_is_secret:", "message_is_secret [hide_lemma=key_is_secret]:"
    )
    ran = project.prove()
    assert (ran.verdicts["key"], ran.verdicts["message"]) == ("attack", "proved")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[ !Key(~key) ]\n", "[ !Key(~key), Out(unbound) ]\n", "nbound"),
        ("[ !Key(~key), In(", "[ In(", "Derivation"),
        ("rule send:", "rule send", f"{RULES}"),
    ],
    ids=["unbound variable", "pattern that decrypts", "syntax"],
)
def test_a_theory_that_is_not_well_formed_fails(project, old, new, cause):
    project.edit(RULES, old, new)
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert cause in ran.text


def test_a_text_mutant_cannot_get_its_attack_from_a_pattern_that_decrypts(project):
    project.append(
        "claims.toml",
        f"""
        [[mutants.keyless.edits]]
        file = "{RULES}"
        old = "[ !Key(~key), In("
        new = "[ In("

        [[claim]]
        id = "envelope/keyless"
        sentence = "."
        expected = "attack"
        tamarin = {{ lemma = "received_once", mutant = "keyless" }}
        """,
    )
    ran = project.prove("--only", "envelope/keyless")
    assert (ran.verdicts, "Derivation" in ran.text) == ({"keyless": "error"}, True)


def test_a_misspelt_action_fails_the_lemmas_that_it_leaves_empty(project):
    project.edit(RULES, "--[ Sent(~message) ]", "--[ Snet(~message) ]")
    ran = project.prove()
    assert (ran.status, ran.verdicts["message"], ran.verdicts["key"]) == (1, "error", "proved")
    assert "did you mean `Snet/1`" in ran.text


def test_the_rest_of_an_included_file_cannot_be_skipped(project):
    project.append(RULES, "\nrulee leak: [ !Key(~key) ] --> [ Out(~key) ]\n")
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert f"part of the way through {RULES}" in ran.text


def test_a_missing_include_fails(project):
    (project.folder / RULES).unlink()
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert RULES in ran.text


def test_a_lemma_must_say_what_the_claim_calls_for(project):
    statement = "All key #m #k.Made(key)@#m & KU(key)@#k ==> F"
    project.edit("claims.toml", '"key_is_secret"', f'"key_is_secret", statement = "{statement}"')
    assert project.prove().status == 0
    project.edit("model.spthy", "KU(key) @ #k ==>", "KU(key) @ #k & #k < #m ==>")
    ran = project.prove()
    assert (ran.status, ran.verdicts["key"]) == (1, "misstated")


@pytest.mark.parametrize(
    ("scenario", "verdict", "cause"),
    [
        ('restriction one_key: "All a b #i #j. Made(a)@#i & Made(b)@#j ==> #i = #j"', "attack", ""),
        ('restriction silence: "All m #i. Received(m)@#i ==> F"', "inconclusive", "no trace"),
        ("rule gift: [ !Key(~key) ] --> [ Out(~key) ]", "error", "adds or changes the rule gift"),
        ("functions: f/1\nequations: f(senc(m, k)) = m", "error", "changes the functions"),
    ],
    ids=["narrower", "too narrow", "new rule", "new equation"],
)
def test_a_scenario_may_only_take_traces_away(project, scenario, verdict, cause):
    project.append(RULES, f"\n#ifdef EASY\n{scenario}\n#endif\n")
    project.edit("claims.toml", '"received_once"', '"received_once", scenario = ["EASY"]')
    ran = project.prove("--only", "envelope/replay")
    assert (ran.status, ran.verdicts["replay"]) == (verdict != "attack", verdict)
    assert cause in ran.text


def test_a_mutant_is_checked_on_a_copy(project):
    project.append(
        "claims.toml",
        f"""
        [[mutants.leaky.edits]]
        file = "{RULES}"
        old = "Out(senc(~message, ~key))"
        new = "Out(~message)"

        [[claim]]
        id = "envelope/mutant"
        sentence = "A message in the clear is not secret."
        expected = "attack"
        tamarin = {{ lemma = "message_is_secret", mutant = "leaky" }}
        """,
    )
    before = (project.folder / RULES).read_text()
    ran = project.prove()
    assert (ran.status, ran.verdicts["message"], ran.verdicts["mutant"]) == (0, "proved", "attack")
    assert (project.folder / RULES).read_text() == before

    project.edit(RULES, "Out(senc(~message, ~key))", "Out(senc(<~message, 'x'>, ~key))")
    ran = project.prove()
    assert (ran.status, ran.verdicts["mutant"]) == (1, "error")
    assert "found it 0 times" in ran.text


def test_windows_files_and_a_plain_locale_are_read(project):
    for name in ("model.spthy", RULES, "claims.toml"):
        path = project.folder / name
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    ran = project.prove(env={"LC_ALL": "C", "LANG": "C"})
    assert ran.status == 0, ran.text
