"""Each query of a declaration has a verdict of its own."""

import json

import pytest

from proverif_models import judged, write_project
from support import needs_proverif

pytestmark = needs_proverif


def model(*leaks):
    return f"""\
free other: bitstring [private].
(* @lemma goal *) query attacker(hidden); attacker(other).
process {"".join(f"out(net, {leak}); " for leak in leaks)}0"""


@pytest.mark.parametrize(
    ("leaks", "claimed", "verdict"),
    [
        (["hidden"], None, "attack"),
        (["hidden", "other"], None, "other-attack"),
        (["other"], None, "other-attack"),
        ([], None, "proved"),
        (["other"], ["proved", "attack"], "attack"),
        (["hidden", "other"], ["proved", "attack"], "other-attack"),
        (["hidden", "other"], ["attack", "attack"], "attack"),
        (["hidden"], ["attack", "attack"], "misstated"),
    ],
)
def test_every_query_must_be_as_claimed(tmp_path, leaks, claimed, verdict):
    keys = {"queries": claimed} if claimed else {}
    assert judged(tmp_path, model(*leaks), "attack", **keys)[0] == verdict


def test_a_new_leak_is_named_and_traced(tmp_path):
    project = write_project(tmp_path, model("hidden", "other"), goal="attack")
    for source in ("prover", "cache"):
        row = project.prove().rows["goal"]
        assert (row["source"], row["queries"]) == (source, ["attack", "attack"])
        assert "query 2: attack, where `proved` is claimed" in row["detail"]
        assert "other" in row["trace"][-1]["term"]


def test_the_record_has_each_verdict(tmp_path):
    project = write_project(tmp_path, model("hidden"), goal="attack")
    assert project.prove("--update-record").status == 0
    assert json.loads(project.record.read_text())["entries"][0]["queries"] == ["attack", "proved"]


def test_a_list_of_another_length_fails(tmp_path):
    claimed = ["attack", "proved", "proved"]
    assert judged(tmp_path, model("hidden"), "attack", queries=claimed)[0] == "misstated"


def test_a_scenario_does_not_hide_a_leak_from_the_queries_that_should_hold(tmp_path):
    text = """\
free other: bitstring [private].
let Known = out(net, hidden).
let New = out(net, other).
(* @lemma goal *) query attacker(hidden); attacker(other).
process Known | New"""
    assert judged(tmp_path, text, "attack", scenario=["Known"])[0] == "other-attack"


def test_a_premise_on_a_table_that_nobody_fills_is_refused(tmp_path):
    text = """\
table seen(bitstring).
(* @lemma goal *) query x: bitstring; table(seen(x)) ==> event(Start(x)).
process event Start(a)"""
    verdict, detail = judged(tmp_path, text, "proved")
    assert (verdict, "has no `insert seen`" in detail) == ("error", True)
