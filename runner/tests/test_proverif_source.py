"""Reading ProVerif source, which needs no prover."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.claims.types import Model
from kemproof.engine.prover import RunError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.libraries import read_model
from kemproof.provers.proverif.model import accepted_outline, outline_of
from kemproof.provers.proverif.rewrite import Task, rewrite
from kemproof.provers.proverif.syntax import SourceError, scan, without_layout

ENTRY = Path("/project/model.pv")

prose = st.sampled_from(
    ["", "query attacker(s).", "axiom", '"', "\n", "é", ") (", "* )", "see @lemma x", "}", "."]
)
comments = st.recursive(
    prose.map("(* {} *)".format),
    lambda inner: st.lists(prose | inner | st.just("(* @lemma hidden *)"), max_size=3).map(
        lambda parts: f"(* note {' '.join(parts)} *)"
    ),
    max_leaves=6,
)
gaps = st.lists(comments | st.sampled_from([" ", "\n", "\t"]), min_size=1, max_size=3).map("".join)
WORDS = [
    *("free", "s'", ":", "bitstring", ".", "set", "symbOrder", "=", '"(* a. "', "."),
    *("(* @lemma it-1 *)", "query", "attacker", "(", "s'", ")", ".", "process", "0"),
]
spaced_models = st.lists(gaps, min_size=len(WORDS), max_size=len(WORDS)).map(
    lambda between: "".join(gap + word for gap, word in zip(between, WORDS, strict=True))
)


def snapshot_of(text, **libraries):
    files = {ENTRY.with_name(f"{name}.pvl"): body for name, body in libraries.items()}
    return Snapshot(Model(ENTRY), {ENTRY: text, **files})


@given(spaced_models)
def test_comments_and_spacing_change_nothing(text):
    tokens = scan(ENTRY, text)[0]
    assert [token.text for token in tokens] == [word for word in WORDS if "@" not in word]
    assert all(token.line == text.count("\n", 0, token.start) + 1 for token in tokens)
    lemmas = outline_of(snapshot_of(text)).lemmas
    assert list(lemmas) == ["it-1"]
    assert without_layout(lemmas["it-1"].statement) == "attacker ( s' )"


@given(spaced_models)
def test_each_line_of_the_copy_leads_back_to_its_source(text):
    snapshot = snapshot_of(text)
    outline = outline_of(snapshot)
    copy = rewrite(snapshot, outline, Task(tuple(outline.lemmas.values())))
    before = {token.text: token.line for token in scan(ENTRY, text)[0]}
    after = {token.text: token.line for token in scan(ENTRY, copy.files[ENTRY])[0]}
    for word in ("free", "symbOrder", "process", "0"):
        assert copy.origin(ENTRY, after[word]).line == before[word]
    assert copy.origin(ENTRY, after["attacker"]).line == before["query"]


@given(spaced_models, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["", "\ufeff"]))
def test_saved_forms_read_alike(tmp_path_factory, text, line_end, mark):
    path = tmp_path_factory.getbasetemp() / "saved.pv"
    path.write_bytes((mark + text.replace("\n", line_end)).encode())
    assert read_model(path, {}) == {path: text}


soup = [
    *("query", "def", "expand", "let", "set", "process", "free", "M", "x", "new", "diff"),
    *("def M(x) {", "expand M(x).", "query x: t;", "(* @lemma a *)", "(* @search M *)", "(*", "*)"),
    *"(){}[].,;:=|!",
]


@given(st.lists(st.sampled_from(soup), max_size=12))
def test_any_text_gives_lemmas_or_an_error_with_its_place(words):
    snapshot = snapshot_of(" ".join([*words, ". process 0"]))
    try:
        outline = outline_of(snapshot)
    except SourceError as error:
        place = str(error)
    else:
        place = str(outline.items[-1].place)
        for lemma in outline.lemmas.values():
            assert rewrite(snapshot, outline, Task((lemma,))).files[ENTRY].endswith("process 0")
    assert place.startswith(str(ENTRY))


def test_libraries_load_once_and_after_their_own():
    snapshot = snapshot_of(
        "(* @library b.pvl *) (* @library ./c.pvl *) (* @library sub/../a.pvl *) process 0",
        a="",
        b="type t. (* @library a.pvl *)",
        c="(* @library a.pvl *)",
    )
    assert [path.stem for path in outline_of(snapshot).libraries] == ["a", "b", "c"]


def test_an_equivalence_with_no_name_is_listed():
    text = "letfun pick = diff[a, b]. let P = out(c, pick). process P"
    assert list(outline_of(snapshot_of(text)).lemmas) == ["equivalence"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(* (* *)", "never closed"),
        ("def M() { type t.", "no closing brace"),
        ("(* @lema a *) query attacker(s).", "unknown annotation @lema"),
        ("(* @lemma a b *) query attacker(s).", "one name"),
        ("(* @lemma a *) (* @lemma b *) query attacker(s).", "already named `a`"),
        ("(* @lemma a *) query attacker(s). (* @lemma a *) query attacker(t).", "already used"),
        ("query (* @lemma a *) attacker(s).", "before a declaration"),
        ("(* @lemma a *) type t.", "names no query"),
        ("(* @lemma a *)", "names no query"),
        ("(* @lemma a *) expand M(). def M() { query attacker(s). }", "earlier macro"),
        ("(* @lemma a *) query putbegin event: E.", "asks nothing"),
        ("def M() { (* @lemma a *) query attacker(s). }", "belongs on the `expand`"),
        ("def M() { query attacker(s). type t. }", "nothing else"),
        ("def M(x) { query attacker(x). } expand M(a, b).", "takes 1 arguments, not 2"),
        ("def M(x) { query attacker(x). } expand M(f(a)).", "expected `expand Name("),
        ("const client: role. query client: role; event(E(client)).", "hides the constant"),
        ("def M() { query attacker(s). } free s: t.", "`M` uses `s`, so declare it before"),
        ("query x: t, x: u; attacker(x).", "distinct variables"),
        ("(* @always *) type t.", "before a `noselect`"),
        ("(* @search P Q *)", "commas between"),
        ("(* @search P *)", "no component `P`"),
        ("(* @library gone.pvl *)", "there is no file"),
        ("(* @library /a.pvl *)", "relative path"),
        ("(* @library a *)", "ends in .pvl"),
        ("axiom event(E) ==> false.", "without proof"),
        ("def M() { def N() { axiom event(E) ==> false. } }", "without proof"),
        ("elimtrue p(a).", "on trust"),
        ("clauses p(a) <-> q(a).", "on trust"),
        ("set eqTreatment = nonProved.", "not proved correct"),
        ("set privateCommOnPublicTerms = false.", "leaves out runs"),
        ("set simplifyProcess = interactive.", "nobody is there"),
        ("set verifyLemmas = false.", "not known to keep proofs sound"),
        ("event kemproof_mark_0.", "the runner's own"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, cause):
    with pytest.raises(RunError) as raised:
        accepted_outline(snapshot_of(f"\n{text} process 0"))
    assert str(raised.value).startswith(f"{ENTRY}:2: ")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("library", "cause"),
    [
        ("axiom event(E) ==> false.", "without proof"),
        ("(* @library a.pvl *)", "before itself"),
        ("process 0", "only the entry file"),
        ("type t", "no full stop"),
    ],
)
def test_a_mistake_in_a_library_is_named_there(library, cause):
    with pytest.raises(RunError, match=r"a\.pvl:1: ") as raised:
        accepted_outline(snapshot_of("(* @library a.pvl *) process 0", a=library))
    assert cause in str(raised.value)
