"""Reading Tamarin's warnings, and telling an empty lemma from one that only lacks an excuse."""
# ruff: noqa: RUF001

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.provers.tamarin.formulas import is_empty
from kemproof.provers.tamarin.wellformedness import warnings_in

GONE, HERE = "Gone( x ) @ #i", "Here( x ) @ #i"
CONNECTIVES = {
    "∧": lambda a, b: a and b,
    "∨": lambda a, b: a or b,
    "⇒": lambda a, b: not a or b,
    "⇔": lambda a, b: a == b,
}


@pytest.mark.parametrize(
    ("formula", "all_traces", "empty"),
    [
        (f"∀ x.1 #i. ({GONE}) ⇒ (⊥)", True, True),
        (f"¬(∃ x #i. ({HERE}) ∧ ({GONE}))", True, True),
        (f"(∀ x #i. ({HERE}) ⇒ (⊥)) ∧ (∀ x #i. ({GONE}) ⇒ (⊥))", True, True),
        (f"∀ x #i. ({HERE}) ⇒ (∃ #j. {GONE})", True, False),
        (f"∀ x #i. (({HERE}) ∧ (¬(∃ #j. {GONE}))) ⇒ (⊥)", True, False),
        (f"∃ x #i. ({HERE}) ∧ ({GONE})", False, True),
        (f"∃ x #i. ({HERE}) ∧ (¬(∃ #j. {GONE}))", False, False),
        ("⊤", True, False),
    ],
)
def test_a_lemma_is_empty_if_the_absent_action_settles_it(formula, all_traces, empty):
    assert is_empty(formula, all_traces, {"Gone/1"}) == empty


def joined(left, sign, right):
    return f"({left[0]}) {sign} ({right[0]})", lambda at: CONNECTIVES[sign](
        left[1](at), right[1](at)
    )


ATOMS = [(GONE, lambda _: False), (HERE, lambda at: at[0]), ("x = y", lambda at: at[1])]
FORMULAS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.builds(joined, inner, st.sampled_from(list(CONNECTIVES)), inner)
        | inner.map(lambda one: (f"¬({one[0]})", lambda at: not one[1](at)))
    ),
    max_leaves=8,
)


@given(FORMULAS)
def test_a_run_that_is_called_empty_has_one_value_on_every_trace(formula):
    text, value = formula
    values = set(map(value, itertools.product([False, True], repeat=2)))
    assert not is_empty(text, False, {"Gone/1"}) or len(values) == 1


def test_each_paragraph_of_a_warning_is_an_assumption():
    printed = """/*
WARNING: the following wellformedness checks failed!

A heading with no line
  its text

Unbound variables
=================

  rule `A' has
    x

  rule `B' has y

  For more information, see the manual

Check presence of the --prove/--lemma arguments in theory
=========================================================

  about the command line
*/
"""
    assert list(warnings_in(printed)) == [
        ("A heading with no line", "its text"),
        ("Unbound variables", "rule `A' has x"),
        ("Unbound variables", "rule `B' has y"),
    ]
