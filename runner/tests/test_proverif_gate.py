"""Each way in which ProVerif could seem to have said more than it did, on the real prover."""

import shutil
import subprocess

import pytest

from proverif_models import FALSE_ALARM, FIRST_LINE, HINTED, PRELUDE, judged, write_project
from support import PROVERIF, needs_proverif

pytestmark = needs_proverif

LEAK = "(* @lemma goal *) query attacker(hidden).\nprocess out(net, hidden)"
RUN = "process event Start(a); event End(a)"


def by_hand(folder, model):
    """What ProVerif prints for the model as it stands. It ends with status 0."""
    (folder / "by-hand.pv").write_text(PRELUDE + model)
    command = [*PROVERIF.command, "by-hand.pv"]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=120)


def test_a_false_query_fails_though_the_status_is_0(tmp_path):
    assert "is false" in by_hand(tmp_path, LEAK)
    assert judged(tmp_path, LEAK, "proved")[0] == "attack"


def test_cannot_be_proved_is_no_proof_even_if_the_search_says_true(tmp_path):
    assert "cannot be proved" in by_hand(tmp_path, FALSE_ALARM)
    assert "is true" in by_hand(tmp_path, "set preciseActions = true.\n" + FALSE_ALARM)
    verdict, detail = judged(tmp_path, FALSE_ALARM, "proved")
    assert verdict == "inconclusive"
    assert "found no trace" in detail


def test_an_attack_is_sought_with_precise_inputs(tmp_path):
    model = "set preciseActions = false.\n" + FALSE_ALARM
    assert judged(tmp_path, model, "attack")[0] == "proved"


def test_a_model_can_keep_its_own_precision(tmp_path):
    model = "(* @always *) set preciseActions = false.\n" + FALSE_ALARM
    assert judged(tmp_path, model, "attack")[0] == "inconclusive"


@pytest.mark.parametrize("expected", ["attack", "reachable"])
def test_a_trace_with_an_assumption_is_no_trace(tmp_path, expected):
    model = """pred granted(bitstring) [block].
        (* @lemma goal *) query event(End(a)).
        process if granted(a) then event End(a)"""
    assert "A trace has been found, assuming" in by_hand(tmp_path, model)
    assert judged(tmp_path, model, expected)[0] == "inconclusive"


def test_a_trace_that_is_not_confirmed_is_no_attack(tmp_path):
    model = """(* @lemma goal *) query event(End(a)) ==> attacker(hidden).
        process new k: key; out(net, seal(hidden, k)); out(net, k); event End(a)"""
    assert "I could not confirm" in by_hand(tmp_path, model)
    assert judged(tmp_path, model, "attack")[0] == "inconclusive"


def test_the_verdict_on_a_weaker_query_is_not_taken(tmp_path):
    model = """(* @lemma goal *) query x: bitstring; inj-event(End(x)) ==> inj-event(Start(x)).
        process event Start(a); ! event End(a)"""
    assert "RESULT (but" in by_hand(tmp_path, model)
    assert judged(tmp_path, model, "proved")[0] == "attack"


@pytest.mark.parametrize(
    ("queries", "expected", "verdict"),
    [
        ("event(End(b)); attacker(hidden)", "proved", "proved"),
        ("event(End(b)); event(End(a))", "proved", "attack"),
        ("event(End(a)); event(End(b))", "attack", "attack"),
        ("event(End(b))", "attack", "proved"),
        ("event(End(a)); event(Start(a))", "reachable", "reachable"),
        ("event(End(a)); event(End(b))", "reachable", "unreachable"),
        ("event(End(a)) ==> event(Start(b))", "reachable", "misstated"),
        ("event(End(a)); event(End(a)) ==> false", "reachable", "misstated"),
        ("event(End(a)) && event(Start(a)) ==> a <> b && (1 >= 2 || 1 <= 2)", "proved", "proved"),
        ("let x = a in event(End(x))", "proved", "attack"),
        ("putbegin event: Start; event(End(b))", "proved", "proved"),
        ("event(End(b)); event(End(a)) ==> event(Start(a)) [induction]", "proved", "proved"),
        ("event(End(a)); event(End(a)) ==> event(Start(a)) [induction]", "proved", "attack"),
    ],
)
def test_the_verdict_on_several_queries(tmp_path, queries, expected, verdict):
    assert judged(tmp_path, f"(* @lemma goal *) query {queries}.\n{RUN}", expected)[0] == verdict


@pytest.mark.parametrize(
    ("question", "process", "verdict"),
    [
        ("weaksecret hidden", "new k: key; out(net, seal(a, k))", "proved"),
        ("weaksecret hidden", "out(net, hidden)", "attack"),
        ("noninterf hidden", "new k: key; out(net, seal(hidden, k))", "proved"),
        ("noninterf hidden", "out(net, hidden)", "inconclusive"),
        ("query secret n", "new n: key; out(net, seal(a, n))", "proved"),
        ("query secret n [real_or_random]", "new n: key; out(net, seal(a, n))", "inconclusive"),
        ("query secret n public_vars m", "new n: key; let m = n in 0", "attack"),
        ("query n: key; attacker((n, new n))", "new n: key; out(net, n)", "attack"),
    ],
)
def test_other_kinds_of_question(tmp_path, question, process, verdict):
    model = f"(* @lemma goal *) {question}.\nprocess {process}"
    assert judged(tmp_path, model, "proved")[0] == verdict


def test_a_query_on_an_event_that_the_process_lacks_is_no_proof(tmp_path):
    model = """let Unused = event End(a).
        (* @lemma goal *) query x: bitstring; event(End(x)) ==> event(Start(x)).
        process event Start(a)"""
    assert "is true" in by_hand(tmp_path, model)
    verdict, detail = judged(tmp_path, model, "proved")
    assert verdict == "error"
    assert "no `event End`" in detail


@pytest.mark.parametrize(
    ("helper", "verdict", "cause"),
    [
        ("axiom event(End(a)) ==> false.", "error", "axiom"),
        ("lemma event(End(a)) ==> false.", "inconclusive", "a helper is not proved"),
        ("lemma event(End(a)) ==> false [maxSubset].", "attack", ""),
        ("lemma event(End(a)) ==> event(Start(a)).", "attack", ""),
        ("not attacker(a).", "error", "assumption"),
        ("set maxDepth = 1. set maxHyp = 0.", "attack", ""),
        ("set color = true. set traceDisplay = none.", "attack", ""),
    ],
)
@pytest.mark.parametrize("options", ["", "[induction]"])
def test_no_helper_or_setting_proves_a_false_query(tmp_path, helper, verdict, cause, options):
    model = f"{helper}\n(* @lemma goal *) query event(End(a)) {options}.\n{RUN}"
    found, detail = judged(tmp_path, model, "proved")
    assert found == verdict
    assert cause in detail


def test_an_axiom_would_prove_a_false_query(tmp_path):
    model = f"axiom event(End(a)) ==> false.\nquery event(End(a)).\n{RUN}"
    assert "RESULT not event(End(a[])) is true" in by_hand(tmp_path, model)


def test_equations_that_are_convergent_only_on_trust_are_refused(tmp_path):
    model = """fun f(bitstring): bitstring. fun g(bitstring): bitstring.
        equation forall x: bitstring; f(f(x)) = f(g(f(x))) [convergent].
        (* @lemma goal *) query attacker(hidden).
        process 0"""
    assert "is true" in by_hand(tmp_path, model)
    verdict, detail = judged(tmp_path, model, "proved")
    assert verdict == "error"
    assert "[convergent]" in detail


def test_no_default_library_is_read(tmp_path):
    """ProVerif looks in its working folder, and then beside its executable."""
    beside = tmp_path / "bin"
    beside.mkdir()
    shutil.copy(PROVERIF.command[0], beside / "proverif")
    for folder in (tmp_path, beside):
        (folder / "default.pvl").write_text("free unhashed: bitstring [private].")
    model = "(* @lemma goal *) query attacker(unhashed).\nprocess 0"
    assert "is true" in by_hand(tmp_path, model)
    ran = write_project(tmp_path, model, goal="proved").prove(env={"PATH": str(beside)})
    assert ran.verdicts == {"goal": "error"}
    assert "unhashed" in ran.rows["goal"]["detail"]


@pytest.mark.parametrize(
    ("process", "verdict"),
    [
        ("process new k: key; out(net, seal(diff[a, b], k))", "proved"),
        ("process out(net, choice[a, b])", "attack"),
        ("equivalence (out(net, a)) (out(net, a))", "proved"),
        ("equivalence (out(net, a)) (out(net, b))", "attack"),
        ("equivalence (out(net, a)) (0)", "inconclusive"),
    ],
)
def test_an_equivalence(tmp_path, process, verdict):
    assert judged(tmp_path, f"(* @lemma goal *) {process}", "attack")[0] == verdict
    assert judged(tmp_path, f"(* @lemma goal *) {process}", "proved")[0] == verdict


@pytest.mark.parametrize(("simplify", "verdict"), [("true", "proved"), ("false", "inconclusive")])
def test_a_branch_that_the_attacker_cannot_see_is_no_attack(tmp_path, simplify, verdict):
    model = f"""set simplifyProcess = {simplify}.
        (* @lemma goal *)
        process in(net, x: bitstring); if x = diff[a, b] then out(net, a) else out(net, a)"""
    assert "A trace has been found." in by_hand(tmp_path, model)
    assert judged(tmp_path, model, "attack")[0] == verdict


def test_hints_hide_an_attack_and_the_attack_settings_drop_them(tmp_path):
    assert "cannot be proved" in by_hand(tmp_path, HINTED)
    assert judged(tmp_path, HINTED, "attack")[0] == "attack"
    kept = HINTED.replace("noselect", "(* @always *) noselect")
    assert judged(tmp_path, kept, "attack")[0] == "inconclusive"


@pytest.mark.parametrize(
    ("model", "line"),
    [
        ("\n(* @lemma goal *) query attacker(typo).\n\nprocess 0", 1),
        ("def M(x) { query attacker(x). }\n\n(* @lemma goal *) expand M(typo).\nprocess 0", 2),
        ("(* @lemma goal *) query x: typo; attacker(x).\nprocess 0", 0),
        ("(* @lemma goal *) query\nattacker(a).\nlet P = out(net, typo).\nprocess P", 2),
        ("(* @lemma goal *) query attacker(a).\nprocess\nout(net, typo)", 2),
    ],
)
def test_an_error_names_the_line_in_the_users_file(tmp_path, model, line):
    verdict, detail = judged(tmp_path, model, "proved")
    assert verdict == "error"
    assert detail.startswith(f"model.pv:{FIRST_LINE + line}: ")
    assert "typo" in detail
