"""Reading Tamarin's source and its output."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.engine.prover import OutputError
from kemproof.provers.tamarin.output import Lemma, Theory, parse_summary
from kemproof.provers.tamarin.source import (
    declarations,
    read_theory,
    same_formula,
    without_comments,
)

RULE = "=" * 78
SUMMARY = f"""end

{RULE}
summary of summaries:

analyzed: model.spthy

  good (all-traces): verified (4 steps)
  bad (all-traces): falsified - found trace (5 steps)
  open (all-traces): analysis incomplete (1 steps)
  run (exists-trace): verified (6 steps)
  empty (exists-trace): falsified - no trace found (7 steps)

{RULE}"""


def test_each_wording_has_its_verdict():
    assert {name: result.verdict for name, result in parse_summary(SUMMARY).items()} == {
        "good": "proved",
        "bad": "attack",
        "open": "inconclusive",
        "run": "reachable",
        "empty": "unreachable",
    }


def test_output_that_is_cut_anywhere_gives_no_verdict():
    for length in range(len(SUMMARY)):
        with pytest.raises(OutputError):
            parse_summary(SUMMARY[:length])


def test_a_summary_inside_the_theory_is_not_the_summary():
    echoed = SUMMARY.replace("falsified - found trace", "verified")
    assert parse_summary(f"text{{*{echoed}\n*}}\n{SUMMARY}")["bad"].verdict == "attack"


def test_a_warning_in_the_summary_gives_no_verdict():
    with pytest.raises(OutputError, match="not well formed"):
        parse_summary(
            SUMMARY.replace("  good", "  WARNING: 1 wellformedness check failed!\n  good")
        )


def test_helpers_are_those_that_tamarin_may_assume():
    attributes = {
        "first": ["reuse"],
        "second": ["reuse"],
        "hides": ["hide_lemma=second"],
        "hides_first": ["hide_lemma=first"],
        "alone": ["hide_lemma=ALL"],
        "origin": ["sources"],
    }
    theory = Theory("", {}, {}, {name: Lemma("", True, one) for name, one in attributes.items()})
    assert {name: set(theory.helpers(name)) for name in attributes} == {
        "first": {"origin"},
        "second": {"origin", "first"},
        "hides": {"origin", "first"},
        "hides_first": {"origin", "second", "first"},
        "alone": {"origin"},
        "origin": set(),
    }


@given(st.lists(st.sampled_from(["/*", "*/", "//", "{*", "*}", "'", '"', "\n", "a", " "])))
def test_blanking_comments_moves_nothing(pieces):
    text = "".join(pieces)
    blanked = without_comments(text)
    assert all(b == a or (b == " " and a != "\n") for a, b in zip(text, blanked, strict=True))


def test_a_lemma_in_a_comment_is_not_declared():
    text = """// lemma a: "one"
        /* /* nested */ lemma a: "two" */ text{* lemma a: "three" *}
        lemma a [reuse, heuristic={t}]: exists-trace "X('//') // why
           & Y"
    """
    [found] = declarations({Path("m"): text}, "a")
    assert (found.place.line, found.statement) == (3, "X('//') & Y")


def test_formulas_may_differ_in_white_space_alone():
    assert same_formula("P('a b', x)", "P( 'a b',x )")
    assert not same_formula("P('a b')", "P('ab')")
    assert not same_formula("All a b", "All ab")


def test_every_file_that_may_be_read_is_an_input(tmp_path):
    texts = {
        "main.spthy": '#ifdef X\n#include "sub/a.spthy"\n#endif\nheuristic: o "rank.py"',
        "sub/a.spthy": '#include "b.spthy"\n#include "../main.spthy"\n// #include "gone.spthy"',
        "sub/b.spthy": "",
        "rank.py": "",
    }
    (tmp_path / "sub").mkdir()
    for name, text in {**texts, "unused.spthy": ""}.items():
        (tmp_path / name).write_text(text)
    assert set(read_theory(tmp_path / "main.spthy", {})) == {tmp_path / name for name in texts}
