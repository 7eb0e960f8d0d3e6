"""An edit to a comment in Rust needs no extraction, and no edit to code passes for one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.base.comments import rust_code

TOKENS = ["fn", "x", "'a", "'\"'", "'\\''", "b'/'", '"//\\" /*"', 'r#"" // */"#', 'r"\\"', "/", "*"]
GAPS = ["\n", "\t ", " // it's \"\n", " /* a /* 'b */ // */ ", " /**/ ", " //// a\n", " /*** a */ "]


@given(st.lists(st.tuples(st.sampled_from(TOKENS), st.sampled_from(GAPS))))
def test_just_the_code_is_left(pairs):
    text = "".join(token + gap for token, gap in pairs)
    assert rust_code(text) == " ".join(token for token, _ in pairs)


def test_the_words_of_documentation_do_not_count():
    assert rust_code("//! A\n\n/// B\n/// C\nfn f() {}") == rust_code("/*! D */ /// E\nfn f() {}")


@pytest.mark.parametrize(
    "end", ["/// a", "//! a", "/** a */", "/* /* */", "// \u202e", "// \udcff"]
)
def test_a_comment_that_may_not_compile_counts(end):
    assert rust_code(f"fn f() {{}} {end}") != rust_code("fn f() {}")
