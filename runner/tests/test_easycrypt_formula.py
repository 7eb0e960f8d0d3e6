"""`explain --set`, which works out the bound that an EasyCrypt statement gives."""

import random
import re
from fractions import Fraction

import pytest

from kemproof.engine.prover import BoundError
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.easycrypt import formula
from kemproof.report.bound import power
from support import ROOT

WINS = "Pr[Game(A).main() @ &m : res]"
AT_SCALE = ("--set", "max_sessions=2^30", "--set", "max_parties=2^30")


def factors(bound, **given):
    values = {name: one if isinstance(one, bool) else Fraction(one) for name, one in given.items()}
    (case,) = formula.cases(f"forall &m, 0 < q => {WINS} <= {bound}", values)
    return case.factors


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        ("q%r * (e + 2%r * e) - e / 2%r", {"e": Fraction(23, 2)}),
        ("(q - 1 - 1)%r * error Long", {"error Long": 2}),
        ("let f = fun x y => x * y in let q = 3%r in f q e", {"e": 3}),
        ("e + if q < 3 then d else if !(q = 4) \\/ false then e else 2%r * d", {"e": 1, "d": 2}),
        ("(q * n)%r * e + 1%r", {"e * n": 4, "": 1}),
        ("let g = fun x => Pr[G(B).main(Cca, x) @ &m : res] in g 1 + g 2", {"G(B) for Cca": 2}),
        ("`|Pr[G(B).main(true) @ &m : res] - Pr[G(B).main(false) @ &m : res]|", {"G(B)": 1}),
        ("let x = e in q%r * x.`dual + e.`chaining", {"e.`dual": 4, "e.`chaining": 1}),
        ("q%r * e /\\ forall x, small x => f x <= d", {"e": 4}),
    ],
)
def test_a_bound_is_a_sum_of_multiples(bound, expected):
    assert factors(bound, q=4) == expected


def test_an_open_condition_gives_a_case_for_each_value():
    found = formula.cases(f"{WINS} <= if a then e else if b then 2%r * e else 0%r", {})
    assert [(one.flags, one.factors) for one in found] == [
        ({"a": False, "b": False}, {}),
        ({"a": False, "b": True}, {"e": 2}),
        ({"a": True}, {"e": 1}),
    ]


@pytest.mark.parametrize(
    ("statement", "given", "cause"),
    [
        (f"{WINS} <= e", {"q": Fraction(1)}, "has no `q`"),
        (f"{WINS} = e", {}, "does not bound a probability"),
        (f"1%r - e <= {WINS}", {}, "does not bound a probability"),
        (f"{WINS} <= e / n%r", {}, "needs the value of `n`"),
        (f"{WINS} <= e / 0%r", {}, "cannot work out `0%r`"),
        (f"{WINS} <= e ^ 2", {}, "cannot work out `^`"),
        (f"{WINS} <= n.`dual", {"n": Fraction(1)}, "cannot work out `n.`dual`"),
        (f"{WINS} <= n%r", {"n": True}, "must be a number"),
        (f"{WINS} <= if n then e else e", {"n": Fraction(1)}, "must be true or false"),
    ],
)
def test_what_cannot_be_worked_out_is_refused(statement, given, cause):
    with pytest.raises(BoundError, match=re.escape(cause)):
        formula.cases(statement, given)


def test_no_text_crashes_the_reader():
    sample = "let x = in fun => if then else ( ) , + * / < ! 1 %r `| | Pr[ ] @ f true"
    words = sample.split()
    chance = random.Random(23)
    outcomes = set()
    for _ in range(3000):
        text = " ".join(chance.choices(words, k=chance.randint(0, 8)))
        try:
            outcomes.add(bool(formula.cases(f"{WINS} <= {text}", {})))
        except BoundError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_a_factor_is_rounded_up():
    shown = [power(Fraction(one)) for one in (1023, 1024, 1025, 3 * 2**60, Fraction(1, 4))]
    assert shown == ["1023", "2^10", "2^10.1", "2^61.6", "2^-2"]


@pytest.mark.parametrize("claim", ["multi-stage", "multi-key", "multi-user"])
def test_the_docs_show_the_bound_that_is_proved(checkout, claim):
    ran = checkout.run("explain", f"kemtls/computational/{claim}", *AT_SCALE)
    rows = [re.split(r"\s{2,}", line.strip()) for line in ran.text.split("\n\n")[1].splitlines()]
    assert rows[0] == ["fallback", "false", "true"]
    assert len(rows) == 12
    docs = (ROOT / "docs/protocols/kemtls/easycrypt.md").read_text()
    for term, *columns in rows[1:]:
        assert f"| `{term}` | {' | '.join(columns)} |" in docs


@pytest.mark.parametrize(
    ("runs", "parties", "fallback", "ratio"),
    [
        (2**30, 2**30, False, 1),
        (2**10, 2**30, False, 1),
        (1, 2**30, False, 1),
        (2**30, 2**30, True, 2),
        (2**30, 1, False, Fraction(134, 100)),
        (1, 1, False, Fraction(8, 5)),
    ],
)
def test_no_factor_is_further_above_the_papers_than_the_docs_say(runs, parties, fallback, ratio):
    """Theorem B.6, where an advantage against a KEM is half of ours."""
    case_a, case_b = 6 * runs * runs, 6 * runs * parties
    paper = {
        "Collision(ToHash(A))": 1,
        "p_max random_nonce": runs * runs,
        "Ind(ToKem(A)) for Ephemeral, OneCca": case_a // 2,
        "Ind(ToKem(A)) for LongTerm, Cca": case_b // 2,
        "ExtractPrf.Game(ToExtract(A))": case_a + case_b,
        "ExpandPrf.Game(ToExpand(A))": 3 * case_a + 2 * case_b,
        "ExtractDualPrf.Game(ToExtractDual(A))": 2 * case_a + case_b,
        "EufCma(ToMac(A))": case_a + case_b,
    }
    workspace = Workspace.open(ROOT / "claims/kemtls.toml", PROVERS)
    (evidence,) = workspace.claim("kemtls/computational/multi-stage").evidence
    given = {"max_sessions": Fraction(runs), "max_parties": Fraction(parties)}
    (case,) = formula.cases(evidence.statement, given | {"fallback": fallback})
    assert [term for term, most in paper.items() if case.factors[term] > ratio * most] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("kemtls/computational/match", "--set", "runs=5"), "has no `runs`"),
        (("kemtls/computational/match", "--set", "max_sessions=many"), "is not NAME=VALUE"),
        (("kemtls/required-certificate", *AT_SCALE), "has no computational bound"),
    ],
)
def test_a_wrong_setting_is_bad_input(checkout, words, cause):
    ran = checkout.run("explain", *words)
    assert ran.status == 2
    assert cause in ran.text
