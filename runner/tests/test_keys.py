"""A key changes with all that a verdict depends on, and not with comments or layout."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.claims.types import Evidence, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.snapshot import Snapshot
from kemproof.provers import PROVERS
from kemproof.provers.tamarin import keys, lexer
from support import PROJECTS, ROOT

THEORY = """\
theory T begin
builtins: hashing
functions: c/0
tactic: t
presort: s
prio: regex "a //b 'c"
rule r: [ Fr(~n) ] --[ A(~n, 'x /* y */') ]-> [ Out(h(~n)) ]
#ifdef NARROW
restriction none: "All n m #i. A(n, m) @ #i ==> F"
#endif
lemma first [reuse]: "All n m #i. A(n, m) @ #i ==> T"
lemma second [reuse]: "All n m #j. A(n, m) @ #j ==> T"
lemma other: "All n m #k. A(n, m) @ #k ==> T"
lemma own [hide_lemma=first, heuristic={t}]: "All n m #i #k. A(n, m) @ #i & K(n) @ #k ==> F"
lemma later [reuse]: "All n m #l. A(n, m) @ #l ==> T"
end
"""
MODEL = """\
free net: channel.
free code: bitstring [private].
event Sent(bitstring).
event Other.
def Hidden(x) { query attacker(x). }
def Unused(x) { query y: bitstring; attacker((x, y)). }
let Sender = n <-R bitstring; event Sent(n); out(net, n).
noselect x: bitstring; attacker( *x).
(* @lemma other *) query z: bitstring; event(Sent(z)) ==> event(Other).
(* @lemma own *) query x: bitstring; event(Sent(x)) ==> attacker(code).
(* @lemma macro *) expand Hidden(code).
process Sender
"""
SOURCES = {
    "tamarin": THEORY,
    "proverif": MODEL,
    "coq": 'Definition s := "a  (* b *) c" .\nLemma own : 1 + 1 = 2 .\nProof. auto. Qed.\n',
    "easycrypt": 'op f = [-] 1 .\nlemma own : (+) 1 1 = 2 .\nproof. qed. print "a  (* b *)".\n',
}
NAMES = {"tamarin": "a.spthy", "proverif": "a.pv", "coq": "A.v", "easycrypt": "A.ec"}


def snapshot(prover, text, **others):
    entry = Path("/project", NAMES[prover])
    files = {entry: text} | {entry.with_name(name): one for name, one in others.items()}
    return Snapshot.of(Model(entry), files)


def key(prover, text, lemma="own", scenario=(), **others):
    model = snapshot(prover, text, **others)
    evidence = Evidence("p/c", prover, model.model, lemma, Verdict.PROVED, scenario=scenario)
    return PROVERS[prover].key(model, evidence)


def changes(prover, old, new, text=None, **asked):
    text = text or SOURCES[prover]
    assert text.count(old) == 1
    return key(prover, text, **asked) != key(prover, text.replace(old, new), **asked)


def gaps(prover):
    """Each space and line end outside strings, annotations and conditions."""
    fixed = r"""'x[^']*'|"a [^"]*"|\(\* @.*?\*\)|#ifdef \w+"""
    return [one.start() for one in re.finditer(rf"{fixed}|\s", SOURCES[prover]) if len(one[0]) == 1]


def fillers(prover):
    opening, closing = ("/*", "*/") if prover == "tamarin" else ("(*", "*)")
    words = st.lists(st.sampled_from(["it's", "lemma x:", '"q"', "end", ".", "//", "\n", "é"]))
    comments = st.recursive(
        words.map(" ".join), lambda inner: inner.map(lambda text: f"a {opening} {text} {closing}")
    )
    kinds = [st.text(" \t\n"), comments.map(lambda text: f" {opening} {text} {closing} ")]
    if prover == "tamarin":
        kinds.append(words.map(lambda some: " //" + " ".join(some).replace("\n", "/*") + "\n"))
    return st.one_of(kinds)


@pytest.mark.parametrize("prover", SOURCES)
@given(data=st.data())
def test_comments_and_layout_do_not_count(prover, data):
    text = SOURCES[prover]
    for at in sorted(data.draw(st.sets(st.sampled_from(gaps(prover)), max_size=5)), reverse=True):
        text = text[:at] + data.draw(fillers(prover)) + text[at:]
    assert key(prover, text) == key(prover, SOURCES[prover])


@pytest.mark.parametrize("prover", SOURCES)
@given(data=st.data())
def test_each_character_of_the_model_counts(prover, data):
    text = SOURCES[prover]
    unrelated = (
        r"#ifdef[^#]*#i[^#]*#i[^#]*#endif|lemma (first|other|later).*|def .*|.*@lemma [om][ta].*"
    )
    spans = [range(*found.span()) for found in re.finditer(unrelated, text)]
    places = [at for at, one in enumerate(text) if one.strip() and not any(at in s for s in spans)]
    at = data.draw(st.sampled_from(places))
    assert key(prover, text[:at] + data.draw(st.sampled_from(["", "Z"])) + text[at + 1 :]) != key(
        prover, text
    )


@pytest.mark.parametrize("prover", SOURCES)
@given(st.lists(st.sampled_from([*"\"'\\(){}*/#.:\n", "lemma a", "#ifdef A ", "#else ", "solve"])))
def test_any_text_has_a_key(prover, words):
    assert len(key(prover, "".join(words))) == 64


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("#k ==> T", "#k ==> F", False),
        ("lemma other:", 'lemma new: exists-trace "T"\nlemma other:', False),
        ("lemma other:", '#ifdef not A\nlemma new: "T"\n#endif\nlemma other:', False),
        ('lemma other: "All n m #k. A(n, m) @ #k ==> T"', "", False),
        ('#k ==> T"', '#k ==> T" simplify solve( A(n, m) @ #k ) case r by sorry qed', False),
        ("#l ==> T", "#l ==> F", False),
        ("rule r:", "text{* it's // \\* *}\nrule r:", False),
        ("Out(h(~n))", "Out( h (~n) )", False),
        ("#i ==> F", "#i ==> T", False),
        ("#j ==> T", "#j ==> F", True),
        ("#i ==> T", "#i ==> F", True),  # hidden, but `second` may assume it
        ("lemma other:", "lemma other [reuse]:", True),
        ("later [reuse]", "later [sources]", True),
        ("later [reuse]", "later [typing]", True),
        ("hide_lemma=first", "hide_lemma=second", True),
        ("/* y */", "/* z */", True),
        ("a //b", "a //c", True),
        ("a //b", "a  //b", True),
        ("Fr(~n)", "Fr(~ n)", True),
        ("--[", "-- [", True),
        ("#ifdef NARROW", "#define NARROW\n#ifdef NARROW", True),
        ("#ifdef NARROW", "#ifdef notNARROW", True),
        ("#ifdef NARROW", "#ifdef NARROW // or\n| not WIDE", True),
        ("restriction none", "// #endif\nrestriction none", True),
        ("restriction none", "/* # else */ restriction none", True),
        ("[ Fr(~n) ]", "#ifdef A\n#endif\n[ Fr(~n) ]", True),
        ("rule r:", "text{* a * b *}\nrule r:", True),
        ("rule r:", "// \udcff\nrule r:", True),
        ("\nend", "\nend /*", True),
    ],
)
def test_what_a_tamarin_lemma_depends_on(old, new, counts):
    assert changes("tamarin", old, new) == counts


def test_a_hidden_helper_does_not_count():
    hiding = THEORY.replace("hide_lemma=first", "hide_lemma=ALL")
    assert not changes("tamarin", "#j ==> T", "#j ==> F", hiding)


@pytest.mark.parametrize("item", ["functions: c/0\n", THEORY.splitlines(keepends=True)[11]])
def test_a_lemma_depends_on_what_comes_before_it(item):
    assert key("tamarin", THEORY.replace(item, "").replace("\nend", f"\n{item}end")) != key(
        "tamarin", THEORY
    )


@pytest.mark.parametrize(
    "item", ["process: out('a')", 'lemmaglued [reuse]: "F"', 'lemma acc: t accounts for "F"']
)
def test_every_lemma_counts_where_they_may_bear_on_each_other(item):
    assert changes("tamarin", "#k ==> T", "#k ==> F", THEORY.replace("rule r", f"{item}\nrule r"))


def test_with_two_sides_no_helper_is_hidden():
    two_sided = THEORY.replace("h(~n)", "diff(~n, c)").replace("=first", "=ALL")
    assert changes("tamarin", "#j ==> T", "#j ==> F", two_sided)
    assert not changes("tamarin", "#k ==> T", "#k ==> F", two_sided)


def test_a_scenario_counts_for_the_search_that_uses_it():
    assert changes("tamarin", "#i ==> F", "#i ==> T", scenario=("NARROW",))


def test_a_ranking_ends_with_its_line():
    ranked = THEORY.replace("rule r", "heuristic: s\nrule r")
    assert changes("tamarin", "s\nrule", "s rule", ranked)
    assert not changes("tamarin", "s\nrule", "s // why\n\nrule", ranked)


def test_an_oracle_counts_with_its_comments():
    assert key("tamarin", THEORY, oracle="a // b") != key("tamarin", THEORY, oracle="a // c")


def test_only_the_key_of_the_whole_theory_has_every_lemma():
    before, after = (snapshot("tamarin", THEORY.replace("#k ==> T", end)) for end in "FT")
    assert keys.model_key(before) == keys.model_key(after)
    assert keys.theory_key(before) != keys.theory_key(after)


def test_none_of_our_theories_has_to_count_as_it_was_saved():
    for path in [*(ROOT / "models").rglob("*.spthy"), *PROJECTS.rglob("*.spthy")]:
        assert lexer.pieces(path.read_text()), path


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("==> event(Other)", "==> false", False),
        (
            "(* @lemma other *)",
            "(* @lemma new *) query w: bool; attacker(w).\n(* @lemma o *)",
            False,
        ),
        ("query attacker(x).", "query attacker(net).", False),
        ("process", "(* @search Sender *) process", False),
        ("out(net, n)", "out( net,n )", False),
        ("process", "lemma x: bitstring; event(Sent(x)) ==> false. process", True),
        ("process", "restriction x: bitstring; event(Sent(x)) ==> false. process", True),
        ("process", "not attacker(code). process", True),
        ("process", "(* @quiet Other *) process", True),
        ("process", "(* @library missing.pvl *) process", True),
        ("process", "(* @serach Sender *) process", True),
        ("process", "\xa0process", True),
        ("noselect", "(* @always *) noselect", True),
        ("@lemma own", "@lemma renamed", True),
        ("@lemma other", "@lemma own", True),
        ("<-R", "<- R", True),
    ],
)
def test_what_a_proverif_lemma_depends_on(old, new, counts):
    assert changes("proverif", old, new) == counts


def test_a_proverif_lemma_depends_on_the_macro_that_it_expands():
    assert changes("proverif", "query attacker(x).", "query attacker(net).", lemma="macro")
    assert not changes("proverif", "(x, y)", "(y, x)", lemma="macro")


@pytest.mark.parametrize(
    ("prover", "old", "new"),
    [
        ("coq", "(* b *)", "(* d *)"),
        ("coq", "a  (*", "a (*"),
        ("coq", "Qed.", "Qed.(* a *)"),
        ("coq", "Qed.", 'Qed. (* " *)'),
        ("coq", "Qed.", "Qed. (* (* *)"),
        ("easycrypt", "(* b *)", "(* d *)"),
        ("easycrypt", "qed.", "qed.(* a *)"),
        ("easycrypt", "qed.", "qed. (* (* *)"),
        ("easycrypt", "proof.", "(*& a *) proof."),
        ("easycrypt", "proof.", "(**) proof."),
    ],
)
def test_what_only_looks_like_a_comment_counts(prover, old, new):
    assert changes(prover, old, new)


def test_a_string_in_a_coq_comment_can_hold_its_end():
    assert not changes("coq", "Lemma", '(* " *) " *) Lemma')


def test_an_easycrypt_operator_is_named_on_one_line():
    assert changes("easycrypt", "[ -]", "[\n-]", SOURCES["easycrypt"].replace("[-]", "[ -]"))
