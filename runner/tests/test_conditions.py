"""Formulas over compromises, against their truth tables."""

from itertools import combinations

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from kemproof.claims.conditions import (
    ConditionError,
    Shorthand,
    expanded,
    given,
    minimal_sets,
    parse,
    spelt,
)

ATOMS = "abcd"
NAMES = {atom: atom for atom in ATOMS}
NAMES["X"] = Shorthand("X", parse("a or (b and c)", NAMES))
SUBSETS = [frozenset(one) for size in range(5) for one in combinations(ATOMS, size)]

texts = st.recursive(
    st.sampled_from([*NAMES, "always", "never"]),
    lambda inner: st.builds(
        lambda word, parts: f"({word.join(parts)})",
        st.sampled_from([" and ", " or "]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=8,
)


def true_of(text, have):
    """Python reads the same words."""
    values = {atom: atom in have for atom in ATOMS} | {"always": True, "never": False}
    return eval(text.replace("X", "(a or (b and c))"), {}, values)


@for_all(texts)
def test_the_minimal_sets_are_those_of_the_truth_table(text):
    enough = [have for have in SUBSETS if true_of(text, have)]
    least = {have for have in enough if not any(other < have for other in enough)}
    found = minimal_sets(parse(text, NAMES))
    assert (set(found), len(found)) == (least, len(least))


@for_all(texts, st.sampled_from(SUBSETS))
def test_what_is_printed_means_what_was_stated_given_what_is_known(text, known):
    left = given(parse(text, NAMES), known)
    for printed in (spelt(left), spelt(expanded(left))):
        assert spelt(parse(printed, NAMES)) == printed
        for have in SUBSETS:
            assert true_of(printed, have) == true_of(text, have | known)


@for_all(st.lists(st.sampled_from(["a", "X", "z", "and", "or", "(", ")", "!", "never"])))
def test_any_words_parse_or_are_refused(words):
    text = " ".join(words)
    try:
        condition = parse(text, NAMES)
    except ConditionError:
        return
    assert all(true_of(spelt(condition), have) == true_of(text, have) for have in SUBSETS)


def test_deep_brackets_are_refused():
    with pytest.raises(ConditionError, match="too deeply"):
        parse("(" * 5000 + "a" + ")" * 5000, NAMES)
