"""The words that `kemproof init` reads from a model, and the TOML that it writes."""

import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.base import toml_writer
from kemproof.claims.models import NAME
from kemproof.claims.writer import new_name
from kemproof.provers.coq import source as coq
from kemproof.provers.tamarin import source as tamarin
from kemproof.provers.text import comment_above

AWKWARD = st.lists(st.sampled_from([*"'\"\\\n\r\t #a\x00\x7f\u202eé😀", "'''", "''"])).map("".join)


@given(AWKWARD)
def test_any_text_reads_back_the_same(text):
    written = toml_writer.table(toml_writer.comment(text), {"one": text, "all": [text]})
    assert tomllib.loads(written) == {"one": text, "all": [text]}


@given(st.lists(st.sampled_from(["word " * 7, "'a b  c' ", '"d e" ', "x" * 120 + " "])))
def test_folding_breaks_only_between_tokens(pieces):
    code = "".join(pieces)
    tokens = re.compile(r"""'[^']*'|"[^"]*"|\S+""")
    assert tokens.findall(toml_writer.folded(code)) == tokens.findall(code)


@given(st.lists(st.text("ab-_'/ é", max_size=3), max_size=12))
def test_new_names_fit_an_id_and_differ(words):
    names = []
    for one in words:
        names.append(new_name(one, names))
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(NAME, name) for name in names)


@pytest.mark.parametrize(
    ("before", "words"),
    [
        ("// one two\n// three four\n", "one two three four"),
        ("// far away from it\n\n// one two three\n\n", "one two three"),
        ("/* first one here */\n/** one two three **/ ", "one two three"),
        ("/*******\n * one two three\n *******/\n", "one two three"),
        ("rule r // of the rule above\n", ""),
        ("// one two three\n\n\n\n", ""),
        ("// Lemmas\n", ""),
        ('/* lemma old: "one two three" */\n', ""),
    ],
)
def test_the_comment_above_a_lemma(before, words):
    text = f"begin\n{before}lemma"
    assert comment_above(text, tamarin.without_comments(text), len(text) - 5) == words


def test_a_comment_at_the_start_of_a_file_counts():
    text = "(** a * b is c *)\nLemma"
    assert comment_above(text, coq.without_comments(text), len(text) - 5) == "a * b is c"
