"""Negative bounds are refused, differences of probabilities are not, and known bugs are named."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.easycrypt import bounds
from support import Project

PR = "Pr[M.f() @ &m : res]"
OTHER = "Pr[N.f() @ &m : res /\\ -1 < x]"


def project_of(text, library=""):
    return {Path("/p/Main.ec"): text, Path("/p/Library.eca"): library}


def refused(text, library=""):
    return [why.split("`")[1] for _, why in bounds.refusals(project_of(text, library))]


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        (f"lemma l &m : {PR} <= -2%r.", "-2%r"),
        (f"lemma l &m : {PR}<=-0.5 by done.", "-0.5"),
        (f"lemma l &m : (-1)%r >= {PR}.", "(-1)%r"),
        (f"lemma l &m : true => 1%r - 3%r / 2%r = {PR} /\\ true.", "1%r - 3%r / 2%r"),
        (f"lemma l &m : {PR} + {OTHER} < - (* so *) inv (2%r ^ 128).", "- inv (2%r ^ 128)"),
        (f"lemma l &m : {PR} <= {OTHER} - 2%r.", f"{OTHER} - 2%r"),
        (f"lemma l &m : {PR} <= if b then 1%r else -1%r.", "if b then 1%r else -1%r"),
        (f"have h : {PR} <= 2%r * -1%r by byphoare.", "2%r * -1%r"),
        ("lemma l : phoare [M.f : true ==> a.[0]] <= (-1%r).", "(-1%r)"),
        ("lemma l : phoare[M.f : true ==> true] >= (b ? 0%r : -1%r).", "(b ? 0%r : -1%r)"),
        ("local phoare l x : [M.f : true ==> true] = (-1)%r.", "(-1)%r"),
        ("by seq 0 : (x < 0) 1%r 1%r 1%r (-1%r).", "(-1%r)"),
        ("proc; seq ^while : true _ 0%r (0%r - 2%r) _ => //.", "(0%r - 2%r)"),
        ("rnd b 1%r (-1%r) 1%r 1%r.", "(-1%r)"),
        ("while true n 5 (-1%r / 2%r).", "(-1%r / 2%r)"),
        ("conseq (: _ ==> _ : <= (-1%r)).", "(-1%r)"),
        ("conseq (_ : _ : (-1%r)) h.", "(-1%r)"),
        ("phoare split ! 1%r (-1%r).", "(-1%r)"),
        ("phoare split (-1%r) 1%r : b.", "(-1%r)"),
        ("fel 1 M.n (fun i => -1%r) 2 M.bad [].", "(fun i => -1%r)"),
        ("pose c := -1%r; seq 1 : b c 1%r 1%r 1%r.", "c"),
        ("op [opaque] c : real = -1%r. abbrev d = c / 2%r. conseq (: _ : = d).", "d"),
        (f"op less (a b : real) = a - b. lemma l &m : {PR} <= less 1%r 2%r.", "less 1%r 2%r"),
        (f"lemma l &m : {PR} <= let c = -1%r in c.", "let c = -1%r in c"),
    ],
)
def test_a_negative_bound_is_refused(text, bound):
    assert refused(text) == [bound]


def test_a_name_is_followed_into_another_file_and_through_a_clone():
    lemma = f"lemma l &m : {PR} <= c."
    assert refused(lemma, "const c = -1%r.") == ["c"]
    assert refused(f"op c = 1%r. {lemma}", "op c = -1%r.") == []
    assert refused(f"op c = 1%r. lemma l &m : {PR} <= Library.c.", "op c = -1%r.") == ["Library.c"]
    assert refused("clone Library with op c <- -1%r, op d <- 1.", f"op c : real. {lemma}") == ["c"]
    assert refused("clone Library with op c <- 1%r, op d <- -1.", f"op c : real. {lemma}") == []


def test_a_refusal_names_the_line_of_the_bound():
    text = "(* one\n two *) lemma l :\n phoare [M.f : true ==> true]\n <= (-1%r)."
    assert [place.line for place, _ in bounds.refusals(project_of(text))] == [4]


@pytest.mark.parametrize(
    "text",
    [
        f"lemma l &m : {PR} - {OTHER} <= -1%r / 2%r.",
        f"lemma l &m : -1%r <= {PR} - {OTHER} <= 1%r.",
        f"lemma l &m : `|{PR} - 1%r / 2%r| <= {OTHER} - {PR}.",
        f"lemma l &m : {PR} = 1%r - {OTHER}.",
        f"lemma l &m : {PR} - 1%r = - {OTHER}.",
        f"lemma l &m : -{PR} <= -1%r / 2%r.",
        f"lemma l &m : -1%r < {PR}.",
        f"lemma l &m : {PR} <= -1%r / 2%r + 1%r.",
        f"lemma l &m : {PR} <= -1%r + if b then 1%r else 2%r.",
        f"lemma l &m : {PR} <= (-1%r) ^ 2 * 2%r ^ -128.",
        f"lemma l &m : {PR} <= -1%r ** x.",
        f"lemma l &m : {PR} = b2r b - (if b then 1%r / 2%r else 0%r).",
        f"op c = -1%r. lemma l (c : real) &m : {PR} <= c.",
        f"op c = -1%r. lemma l &m : forall c, {PR} <= c.",
        f"op c = -1%r. lemma l &m : {PR} <= -c.",
        f"op c = c - 1%r. lemma l &m : {PR} <= c.",
        f'(* {PR} <= -1%r *) op s = "{PR} <= -1%r".',
        "lemma l : phoare [M.f : x = -1 ==> res <= -1] = (1%r - mu d p).",
        "seq 1 1 : (x{1} = -1); rnd (fun x => -x) (fun x => -x); while (-1 < i) (-1).",
        "conseq (: x = -1 ==> res = b ? 1 : (-1)); swap 3 -2.",
        "module M = { proc f() = { while (-1 < i) { i <- -1; } } }.",
    ],
)
def test_other_minus_signs_are_not(text):
    assert refused(text) == []


def _combined(terms):
    def join(left, sign, right):
        a, b = left[1], right[1]
        value = {"+": a + b, "-": a - b, "*": a * b, "/": a / b if b else Fraction(0)}[sign]
        return f"({left[0]} {sign} {right[0]})", value

    return st.builds(join, terms, st.sampled_from("+-*/"), terms)


NUMBERS = st.integers(-3, 3).map(lambda n: (f"({n})%r", Fraction(n)))
UNKNOWNS = st.sampled_from([(PR, Fraction(0)), (OTHER, Fraction(1, 3)), ("x", Fraction(-7))])


def bound_of(term):
    (found,) = bounds.proofs(project_of(f"conseq (: _ : <= ({term}))."))[0].bounds
    return found


@given(st.recursive(NUMBERS, _combined, max_leaves=8))
def test_the_sign_of_a_closed_term_is_exact(term):
    bound = bound_of(term[0])
    assert (bound.negative, bound.evidently_non_negative) == (term[1] < 0, term[1] >= 0)


@given(st.recursive(NUMBERS | UNKNOWNS, _combined, max_leaves=8))
def test_an_estimate_holds_the_true_value(term):
    assert any(case.low <= term[1] <= case.high for case in bound_of(term[0]).cases)


PIECES = (
    "( ) [ ] { } `| | Pr[ phoare[ phoare split seq rnd while fel conseq op axiom lemma pose let in"
    " if then else fun => ? : := = <= , ; . * / ^ + c x 1 ² %r _ !"
)


@given(st.lists(st.sampled_from(PIECES.split()), max_size=30))
def test_text_with_no_minus_sign_is_never_refused(pieces):
    assert refused(" ".join(pieces)) == []
    assert refused(f"lemma l &m : {PR} <= {' '.join(pieces)}") == []


@pytest.mark.parametrize(
    "term", ["(" * 5000 + "1" + ")" * 5000, "1" + "%r" * 5000, "9" * 5000, "c99"], ids=len
)
def test_a_huge_term_does_not_hide_a_negative_one(term):
    doubling = " ".join(f"op c{n + 1} = c{n} * c{n} + c{n}." for n in range(99))
    text = f"op c0 = 9%r. {doubling} seq 1 : b ({term}) (-1%r) _ 0%r."
    assert refused(text) == ["(-1%r)"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("equiv e : M.f ~ M.f : true ==> true. proc; while true; rnd; call h. (* phoare *)", []),
        ("lemma l : true. byphoare => //.", [1100, 1102, 1119]),
        ("lemma l : true. byphoare; proc; rnd.", [1100, 1102, 1119, 1124]),
        ("lemma l : true. byphoare; while true (n).", [1100, 1102, 1119, 1124, 1103]),
        ("phoare l : [M.f : true ==> true] = 1%r. while true (n).", [1100, 1102, 1119, 1124]),
        ("lemma l : islossless M.f. while true n 5 p.", [917]),
        ("lemma l : true. async while [f, 1] [g, 1] true true : true.", [774]),
        ("lemma l : true. fel 1 M.n (fun i => p) 2 M.bad [].", [1096]),
        ("lemma l : true. byehoare.", [1095]),
        ("lemma l : true. eager proc.", [1056]),
    ],
)
def test_a_known_bug_is_named_where_its_rule_is_used(tmp_path, text, numbers):
    sentences = " ".join(bugs_of(tmp_path, text))
    assert [int(one) for one in re.findall(r"\d{3,}", sentences)] == numbers


@pytest.mark.parametrize(("base", "count"), [("P.O", 1), ("P", 0)])
def test_an_edited_submodule_is_named(tmp_path, base, count):
    assert len(bugs_of(tmp_path, f"module N = {base} with {{ var x : int }}.")) == count


def bugs_of(folder, text):
    project = Project.copy_of("easycrypt", folder)
    (project.folder / "Theorems.ec").write_text(text)
    workspace = Workspace.open(project.folder / project.claims, PROVERS)
    return workspace.known_bugs(workspace.evidence[0], "r2026.06")
