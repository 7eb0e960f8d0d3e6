"""What the Tamarin theories of deniability must keep to, if their verdicts are to mean anything."""

import re

import pytest

from kemproof.provers.tamarin.source import read_theory, without_comments
from support import ROOT

FOLDER = ROOT / "models/tamarin/kemtls/equivalences/deniability"
GENERATED = ROOT / "models/tamarin/kemtls/generated/deniability"


def rules(path):
    """Each rule of the file, as its let block, premises and conclusions."""
    code = re.sub(r"^#.*", "", without_comments(path.read_text()), flags=re.MULTILINE)
    shape = r"rule \w+:([^\[]*)\[([^\]]*)\]\s*--(?:>|\[[^\]]*\]->)\s*\[([^\]]*)\]"
    found = re.findall(shape, code)
    assert len(found) == len(re.findall(r"\brule\b", code)) > 0
    return found


def facts(text):
    return set(re.findall(r"!?\b[A-Z]\w*(?=\s*\()", text))


def everything(entry):
    return {
        path.name: without_comments(text) for path, text in read_theory(FOLDER / entry, {}).items()
    }


def test_the_forger_has_public_keys_and_fresh_values_and_nothing_else():
    """A secret key could come only from another fact, or from a pattern that opens a public key."""
    for lets, premises, conclusions in rules(GENERATED / "forger.spthy"):
        assert not re.search(r"\bpk_[SC] *=|sk_[SC]", lets + conclusions)
        allowed = r"!Certified\(\$[SC], pk_[SC]\)|Fr\(~\w+\)"
        assert not re.sub(allowed, "", premises).strip(", \n")
        assert facts(conclusions) == {"Forged", "!EphemeralKey"}
    code = "".join(everything("deniable.spthy").values())
    assert set(re.findall(r"!Certified\(\$A, (.*?)\),", code)) == {"pk(~sk)"}


def test_a_real_role_decapsulates_each_ciphertext_with_its_secret_key():
    for lets, premises, _ in rules(GENERATED / "real.spthy"):
        owners = re.findall(r"ct_(\w) = encaps\(pk\(~sk_\1\), ~ss_\1, 'coins'\)", lets)
        assert len(owners) == premises.count("!SecretKey") + 1
        exchange = lets.partition("exchange =")[2]
        for owner in owners:
            assert exchange.count(f"decaps(ct_{owner}, ~sk_{owner})") == 1
            assert exchange.count(f"~ss_{owner}") == 1


def test_the_judge_has_every_long_term_key_and_all_of_each_exchange():
    [(_, _, certified)] = rules(FOLDER / "judge.spthy")
    assert "Out(~sk)" in certified
    shows = rules(GENERATED / "shown.spthy")
    assert len(shows) == 2
    for lets, _, conclusions in shows:
        parts = re.findall(r"\w+", lets.partition("=")[2])[:-1]
        assert re.findall(r"Out\((\w+)\)", conclusions) == parts


def test_the_judge_hands_in_every_message_and_stage_key_of_a_transcript():
    transcripts = rules(GENERATED / "transcripts.spthy")
    assert len(transcripts) == 4
    for lets, premises, conclusions in transcripts:
        messages = re.findall(r"([A-Z]+) = <'[A-Z]", lets)
        keys = re.findall(r"(\w+) = expand\(\w+, '[\w ]+ traffic'", lets)
        assert min(len(messages), len(keys)) >= 4
        handed = re.findall(r"In\((?:seal\(\w+, )?(\w+)\)", premises)
        assert sorted(handed) == sorted(messages + keys)
        assert not conclusions.strip()


def test_the_challenge_pairs_real_with_forged_and_nothing_else_differs():
    [(_, premises, conclusions)] = rules(FOLDER / "challenge.spthy")
    assert premises.strip() == "Real(parties, real), Forged(parties, forged)"
    assert conclusions.strip() == "Exchange(parties, diff(real, forged))"
    assert "".join(everything("deniable.spthy").values()).count("diff(") == 1


@pytest.mark.parametrize("entry", ["deniable.spthy", "whole.spthy", "tls13.spthy"])
def test_each_theory_has_the_same_judge_and_the_cryptography_of_the_protocol_model(entry):
    files = read_theory(FOLDER / entry, {})
    assert {FOLDER / "judge.spthy", ROOT / "models/tamarin/tls/primitives.spthy"} <= {*files}


def test_only_the_judge_is_told_anything():
    for entry in ("deniable.spthy", "whole.spthy"):
        telling = {name for name, code in everything(entry).items() if "Out" in facts(code)}
        assert telling == {"judge.spthy", "shown.spthy"}
