"""Terms, patterns, Tamarin's graphs and preprocessor, and the names file."""

import contextlib
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kemproof.base.errors import InputError
from kemproof.provers.proverif import moves
from kemproof.provers.tamarin import graph
from kemproof.provers.tamarin.preprocessor import active_parts, holds
from kemproof.traces.names import Names, load_names
from kemproof.traces.naming import Naming
from kemproof.traces.terms import Term, TraceError, match, parse, spelt
from samples import REPLAY, SAMPLES
from support import ROOT

atoms = st.sampled_from(["a", "~k.1", "$A", "'c, (hs>'", "~M_2", "1"]).map(Term)
terms = st.recursive(
    atoms,
    lambda inner: (
        st.builds(lambda head, args: Term(head, *args), st.sampled_from(["f(", "g(", "choice["]),
                  st.lists(inner, max_size=3))
        | st.builds(Term, st.sampled_from(["<", "(", "^", "++"]), inner, inner)
    ),
    max_leaves=12,
)  # fmt: skip


@given(terms)
def test_a_written_term_reads_back(term):
    assert parse(spelt(term, 10_000)) is term


@given(st.text("af(),<>[]'~?=^ _", max_size=14))
def test_any_text_is_a_term_or_an_error(text):
    with contextlib.suppress(TraceError):
        assert parse(spelt(parse(text), 10_000)) is parse(text)


@given(st.lists(terms, unique=True, max_size=8))
def test_different_terms_get_different_short_names(some):
    naming = Naming(Names(terms=((parse("f(?x, _)"), "{?x}"), (parse("g(_)"), "G"))))
    names = [naming.name(term) for term in some]
    assert len(set(names)) == len(some)
    assert all(len(name) < 70 for name in names)


@pytest.mark.parametrize(
    ("pattern", "term", "bound"),
    [
        ("<'a', _>", "<'a', b, c>", {}),
        ("f(?x, ?x)", "f(a, b)", None),
        ("f(?x=g(_))", "f(g(a))", {"x": "g(a)"}),
        ("f(?x=g(_))", "f(h(a))", None),
        ("?f(_, ?y)", "Accept1(a, b)", {"f": "Accept1", "y": "b"}),
        ("(_, _)", "(a, b, c)", None),
        ("f(_())", "f(a)", {}),
        ("f(_())", "f(g(a))", None),
    ],
)
def test_patterns(pattern, term, bound):
    expected = bound and {name: parse(value) for name, value in bound.items()}
    assert match(parse(pattern), parse(term)) == expected


@pytest.mark.parametrize("key", [key for key in SAMPLES if key[0] == "tamarin"], ids=str)
def test_the_order_keeps_every_edge_and_less_atom(key):
    order = graph.in_order(graph.read_graph(SAMPLES[key]))
    edges = [line for line in SAMPLES[key].splitlines() if " -> " in line and "invis" not in line]
    assert any("dashed" in edge for edge in edges)
    for edge in edges:
        source, target = (re.match(r"n\d+", end)[0] for end in edge.split(" -> "))
        assert order.index(source) < order.index(target)


@given(st.permutations(range(7)), st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6))))
def test_the_events_of_any_graph_keep_its_order(rank, pairs):
    edges = [(a, b) for a, b in pairs if rank[a] < rank[b]]
    text = "digraph {\n" + "".join(
        f'n{n}[shape="record",label="{{{{<n1{n}> #vr.{n} : r[E( \'{n}\' )]}}}}"];\n'
        for n in range(7)
    )
    text += "".join(f'n{a}:n1{a} -> n{b}:n1{b}[style="dashed"];\n' for a, b in edges)
    order = [int(move.term.args[0].head[1]) for move in graph.read_trace(text).moves]
    assert sorted(order) == list(range(7))
    assert all(order.index(a) < order.index(b) for a, b in edges)


def test_a_rule_that_sets_up_two_parties_is_a_run_of_neither():
    text = """digraph {
    n1[label="{{<n2> #vr : setup}|{<n3> A( x )|<n4> B( x )}}"];
    n5[label="{{<n6> A( x )}|{<n7> #vr.1 : a1[E( )]}|{<n8> A2( x )}}"];
    n9[label="{{<n10> A2( x )}|{<n11> #vr.2 : a2[F( )]}}"];
    n1:n3 -> n5:n6[style="bold"];
    n5:n8 -> n9:n10[style="bold"];
    }"""
    read = [(move.actor.source, move.term.name) for move in graph.read_trace(text).moves]
    assert read == [("a1", "E"), ("a1", "a2"), ("a1", "F")]


def test_abbreviations_are_written_out():
    trace = graph.read_trace(SAMPLES["tamarin", "kemtls/over-claim/1/stage-3"])
    heads = {one.head for move in trace.moves for one in move.term.subterms()}
    assert "'c ahs traffic'" in heads
    assert not [head for head in heads if re.fullmatch(r"[A-Z]{2}\d+", head)]


PROVERIF = '{"components": {"1": "A"}, "quiet": []}\n' + (
    "new k: key creating k_1 at {1} in copy a\n"
    "out(net, f(~M)) with ~M = g(k_1) at {1} in copy a\n"
    "in(net, (a,~M)) with ~M = g(k_1) at {2}\n"
    "get T(=k_1): else branch taken at {2}\n"
    "event E(k_1) at {2}\n"
    "The event E(k_1) is executed at {2}.\nThe attacker has the message h(~M) = k_1."
)


def test_proverifs_recipes_are_evaluated():
    read = [(move.kind, repr(move.term), move.used) for move in moves.read_trace(PROVERIF).moves]
    assert read == [
        ("out", "f(g(k_1))", True),
        ("in", "(a, g(k_1))", False),
        ("event", "E(k_1)", False),
        ("knows", "k_1", False),
    ]


@pytest.mark.parametrize(
    ("read", "text"), [(graph.read_trace, REPLAY), (moves.read_trace, PROVERIF)], ids=["dot", "pv"]
)
@settings(max_examples=60)
@given(st.floats(0, 1), st.integers(0, 40), st.text('(){}<>|",\\ n1=\n', max_size=3))
def test_a_damaged_trace_is_read_or_refused(read, text, where, length, junk):
    at = int(where * len(text))
    with contextlib.suppress(TraceError):
        assert all(move.term.head for move in read(text[:at] + junk + text[at + length :]).moves)


conditions = st.recursive(
    st.sampled_from("ABC"),
    lambda inner: (
        inner.map("not {}".format)
        | inner.map("({})".format)
        | st.builds("{} {} {}".format, inner, st.sampled_from("&|"), inner)
    ),
    max_leaves=6,
)


@given(conditions, st.sets(st.sampled_from("ABC")))
def test_conditions_mean_what_they_do_in_python(condition, flags):
    python = condition.replace("&", "and").replace("|", "or")
    assert holds(condition, flags) == eval(python, {flag: flag in flags for flag in "ABC"})


def test_the_preprocessor_follows_flags_and_includes():
    files = {
        Path("/a"): '#ifdef X\n#define Y\n#else\nno_x\n#endif\n#include "b"\nlast // comment\n',
        Path("/b"): "#ifdef Y\ny\n#endif\n",
    }

    def words(*flags):
        return " ".join(code for _, code in active_parts(files, Path("/a"), flags)).split()

    assert (words(), words("X")) == (["no_x", "last"], ["y", "last"])


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ([], "tamarin: expected an object"),
        ({"event": []}, "unknown key `event`; did you mean `events`?"),
        ({"roles": {"client": "C*"}}, "tamarin.roles.client: expected a list"),
        ({"terms": {"f(": "F"}}, "not a pattern"),
        ({"terms": {"f(_)": "?x"}}, "the pattern has no `?x`"),
        ({"terms": {"?x=f(_)": "?x"}}, "cannot be part of its own name"),
        ({"messages": [{"match": "M(?a)", "headers": ["b"]}]}, "the pattern has no `?b`"),
        ({"events": [{"say": "hello"}]}, "tamarin.events[0]: `match` is missing"),
        ({"events": [{"match": "E(_)", "holds": {"?k": "key"}}]}, "the pattern has no `?k`"),
    ],
)
def test_a_bad_names_file_says_where_and_why(tmp_path, section, cause):
    path = tmp_path / "p.names.json"
    path.write_text(json.dumps({"version": 1, "tamarin": section}))
    with pytest.raises(InputError, match=re.escape(cause)):
        load_names(path, ["tamarin"])


@given(st.data())
def test_any_value_in_a_names_file_is_taken_or_refused(tmp_path_factory, data):
    document = holder = json.loads((ROOT / "claims" / "kemtls.names.json").read_text())
    while True:
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        if not isinstance(holder[key], dict | list) or data.draw(st.integers(0, 3)) == 0:
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, 2, "", "?x", "(", [], [1], {}, {"a": {}}]))
    path = tmp_path_factory.getbasetemp() / "p.names.json"
    path.write_text(json.dumps(document))
    try:
        said = str(load_names(path, ["tamarin", "proverif", "coq"]).keys())
    except InputError as error:
        said = str(error)
    assert "p.names.json: " in said or "tamarin" in said
