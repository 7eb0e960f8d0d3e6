"""A proof that no longer goes through is named, and fails just the claims that rest on it."""

from kemproof.provers.coq.broken import broken_proof, in_plain_words

TEXT = """Lemma first : True.
Proof. exact I. Qed.
Definition between := 1.
Lemma second : (* Proof. *)
  False.
Proof.
  auto.
Qed.
Lemma third : True. Proof. exact I. Qed.
"""


def complaint(line, error="Error: No."):
    return f"Main.v:{line}, characters 2-7:\n{error}"


def test_the_broken_proof_alone_is_set_aside_and_each_line_keeps_its_number():
    broken = broken_proof(TEXT, complaint(7))
    assert broken.lemma == "second"
    assert broken.explanation == f"the proof of `second` no longer goes through\n{complaint(7)}"
    assert broken.without_proof == TEXT.replace("Proof.\n  auto.\nQed.", "Admitted.\n\n")


def test_an_error_outside_a_proof_is_not_set_aside():
    assert broken_proof(TEXT, complaint(3)) is None
    assert broken_proof(TEXT, complaint(5)) is None
    assert broken_proof(TEXT, "Error: out of memory") is None


def test_a_tactics_own_sentence_comes_first():
    failure = complaint(7, 'Error: Tactic failure:\n"step S5: the server\n  is wrong" (level 1).')
    assert in_plain_words(failure) == "step S5: the server is wrong\nMain.v:7"
    assert broken_proof(TEXT, failure).explanation.splitlines() == [
        "step S5: the server is wrong",
        "Main.v:7: the proof of `second` no longer goes through",
    ]
