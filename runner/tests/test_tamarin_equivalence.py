"""Theories with two sides, which Tamarin reads with --diff."""

from pathlib import Path

import pytest

from kemproof.claims.types import Model
from kemproof.engine.prover import OutputError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.equivalence import outcome_of
from kemproof.provers.tamarin.equivalence_output import DiffTheory, SideLemma
from kemproof.provers.tamarin.source import mentions_diff
from kemproof.provers.tamarin.wellformedness import warnings_in
from support import Project, needs_tamarin

HIDES = """rule cast:
  [ Fr(~salt) ] --[ Cast(diff('yes', 'no')) ]-> [ Out(h(<~salt, diff('yes', 'no')>)) ]
"""
LEAKS = HIDES.replace("[ Out(", "[ Out(~salt), Out(")
ONLY_YES = "\"All vote #c. Cast(vote) @ #c ==> vote = 'yes'\""
NEVER = '"All vote #c. Cast(vote) @ #c ==> F"'


@pytest.fixture
def ballot(tmp_path):
    """Makes a project from rules and lemmas. Each claim is its verdict, and more keys if any."""

    def make(rules, lemmas, **claims):
        (tmp_path / "rules.spthy").write_text(rules)
        (tmp_path / "model.spthy").write_text(
            f'theory Ballot begin\nfunctions: h/1\n#include "rules.spthy"\n{lemmas}\nend\n'
        )
        text = 'version = 1\nprotocol = "ballot"\n[provers.tamarin]\nfile = "model.spthy"\n'
        for name, claim in claims.items():
            expected, comma, keys = claim.partition(",")
            keys = keys if "lemma" in keys else f'lemma = "{name}"{comma}{keys}'
            text += f'[[claim]]\nid = "ballot/{name}"\nsentence = "So."\n'
            text += f'expected = "{expected}"\ntamarin = {{ {keys} }}\n'
        (tmp_path / "claims.toml").write_text(text)
        return Project(tmp_path)

    return make


@needs_tamarin
def test_an_equivalence_is_proved_and_cached_until_it_breaks(ballot):
    project = ballot(HIDES, "diffLemma hidden:", hidden="proved")
    for source in ("prover", "cache"):
        ran = project.prove()
        assert (ran.status, ran.verdicts, ran.sources) == (0, {"hidden": "proved"}, {source})
    (project.folder / "rules.spthy").write_text(LEAKS)
    ran = project.prove()
    assert (ran.status, ran.verdicts) == (1, {"hidden": "attack"})
    assert "model.spthy:4" in ran.text


@needs_tamarin
def test_the_trace_names_the_step_that_the_other_side_lacks(ballot):
    project = ballot(LEAKS, "diffLemma hidden:", hidden="attack")
    scratch = {"TMPDIR": str(project.folder)}
    ran = project.run("trace", "ballot/hidden", env=scratch)
    assert ran.status == 0, ran.text
    assert "On the left, the attacker finds two messages equal." in ran.text
    assert "!KU( ~salt )  from cast" in ran.text
    assert "--diff" in ran.text
    (project.folder / "rules.spthy").write_text(HIDES)
    ran = project.run("trace", "ballot/hidden", env=scratch)
    assert (ran.status, "there is no trace" in ran.text) == (1, True)


@needs_tamarin
def test_with_no_diff_lemma_the_one_that_tamarin_adds_needs_a_claim(ballot):
    ran = ballot(HIDES, f"lemma spare: {NEVER}", hidden="proved").prove()
    assert (ran.status, ran.verdicts) == (1, {"hidden": "missing"})
    unlisted = {one["lemma"] for one in ran.report["unlisted"]}
    assert unlisted == {"spare", "Observational_equivalence"}


@needs_tamarin
def test_a_lemma_must_hold_on_each_side_that_it_stands_on(ballot):
    lemmas = f"lemma one [left]: {ONLY_YES}\nlemma both: {ONLY_YES}\ndiffLemma hidden:"
    project = ballot(
        HIDES,
        lemmas,
        one="proved",
        both="proved",
        other='proved, lemma = "one", statement = "F"',
        hidden='attack, scenario = ["FEWER"]',
    )
    ran = project.prove()
    expected = {"one": "proved", "both": "attack", "other": "misstated", "hidden": "error"}
    assert ran.verdicts == expected
    assert "on the right, falsified" in ran.rows["both"]["detail"]
    ran = project.run("trace", "ballot/both", env={"TMPDIR": str(project.folder)})
    assert (ran.status, "a trace for both on the right" in ran.text) == (0, True)


@needs_tamarin
@pytest.mark.parametrize("attribute", ["diff_reuse", "sources"])
def test_a_false_helper_proves_no_equivalence(ballot, attribute):
    lemmas = f"diffLemma hidden:\nlemma nothing [{attribute}]: {NEVER}"
    project = ballot(LEAKS, lemmas, hidden="proved", nothing="proved")
    ran = project.prove("--only", "ballot/hidden")
    assert (ran.status, ran.verdicts) == (1, {"hidden": "inconclusive"})
    assert "may assume `nothing`" in ran.text


@needs_tamarin
def test_a_reused_lemma_is_assumed_even_if_it_is_hidden(ballot):
    lemmas = f"lemma nothing [reuse]: {NEVER}\nlemma yes [hide_lemma=nothing]: {ONLY_YES}"
    ran = ballot(HIDES, lemmas, yes="proved").prove()
    assert ran.verdicts == {"yes": "inconclusive"}


@needs_tamarin
@pytest.mark.parametrize(
    ("rules", "lemmas", "cause"),
    [
        (f"{HIDES}rule leak: [ ] --> [ Out(~unbound) ]", "", "not well formed"),
        (f"{HIDES}rule undo: [ In(h(x)) ] --> [ Out(x) ]", "", "not well formed"),
        (f"{HIDES}rlue leak: [ Fr(~x) ] --> [ Out(diff(~x, 'x')) ]", "", "stopped reading"),
        (HIDES, f"lemma yes [sources, left]: {ONLY_YES}", "state it for both"),
        (HIDES, f"lemma hidden: {NEVER}", "both a lemma and a diffLemma"),
    ],
    ids=["unbound", "underivable", "truncated", "one-sided sources", "one name"],
)
def test_a_theory_that_would_mislead_is_refused(ballot, rules, lemmas, cause):
    ran = ballot(rules, f"{lemmas}\ndiffLemma hidden:", hidden="proved").prove()
    assert (ran.status, ran.verdicts) == (1, {"hidden": "error"})
    assert cause in ran.rows["hidden"]["detail"]


@needs_tamarin
def test_the_flags_decide_whether_a_theory_has_two_sides(ballot):
    rules = f"#ifdef TWO\n{HIDES}diffLemma hidden:\n#endif\n"
    # With --diff, Tamarin could not parse the predicate.
    lemmas = '#ifdef not TWO\npredicates: Fine() <=> T\nlemma plain: "Fine()"\n#endif'
    ran = ballot(rules, lemmas, plain="proved", hidden='proved, defines = ["TWO"]').prove()
    assert (ran.status, ran.verdicts) == (0, {"plain": "proved", "hidden": "proved"})


@needs_tamarin
def test_an_endless_search_times_out(ballot):
    """The lemma is true, and its proof follows the loop for ever."""
    rules = """rule start: [ Fr(~x) ] --[ Started(~x) ]-> [ Loop(~x) ]
    rule again: [ Loop(x) ] --[ Looped(x) ]-> [ Loop(x) ]"""
    lemma = 'lemma endless: "All x #l. Looped(x) @ #l ==> Ex #s. Started(x) @ #s"'
    claims = {"endless": "proved, timeout = 2", "hidden": "proved"}
    project = ballot(rules, f"{lemma}\ndiffLemma hidden:", **claims)
    assert project.prove("--only", "*/endless").verdicts == {"endless": "timeout"}


def summary(*lines):
    rule = "=" * 78
    return "\n".join(["end", rule, "summary of summaries:", *(f"  {one}" for one in lines), rule])


def test_a_verdict_is_matched_by_its_whole_name():
    output = summary(
        "DiffLemma:  hidden_too : verified (9 steps)",
        "DiffLemma:  hidden : analysis incomplete (1 steps)",
    )
    verdicts = [outcome_of(output, name).verdict for name in ("hidden_too", "hidden", "hid")]
    assert verdicts == ["proved", "inconclusive", "missing"]


def test_only_the_false_alarm_about_the_name_is_excused():
    topic = "Check presence of the --prove/--lemma arguments in theory\n===\n\n  hidden"
    alarm = f"/*\nWARNING: the following wellformedness checks failed!\n\n{topic}\n*/\n"
    warned = summary(
        "WARNING: 1 wellformedness check failed!", "DiffLemma:  hidden : verified (9 steps)"
    )
    assert outcome_of(alarm + warned, "hidden").verdict == "proved"
    assert not warnings_in(alarm)
    assert warnings_in(alarm.replace("*/", "\nUnbound variables\n===\n\n  x\n*/"))
    for output in (warned, alarm + warned[:-1]):
        with pytest.raises(OutputError):
            outcome_of(output, "hidden")


def test_an_equivalence_rests_on_the_helpers_of_its_helpers():
    lemmas = [
        SideLemma("first", "left", "", ["reuse"]),
        SideLemma("elsewhere", "right", "", ["reuse"]),
        SideLemma("used", "left", "", ["diff_reuse"]),
        SideLemma("later", "left", "", ["reuse"]),
    ]
    assert DiffTheory(lemmas, ["hidden"]).helpers("hidden") == ["used", "first"]


def test_diff_in_a_comment_a_constant_or_a_longer_name_does_not_count():
    def has_two_sides(text):
        files = {Path("m"): text, Path("oracle"): "def diff(a): pass"}
        return mentions_diff(Snapshot(Model(Path("m")), files))

    assert not has_two_sides("// diffLemma a:\nOut('diff(', set_diff(a, b))")
    assert has_two_sides("Out(diff (a, b))")
    assert has_two_sides('restriction once [left]: "T"')
