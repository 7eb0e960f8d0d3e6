"""From the summaries of the roles and the rules of [search] to what `diff` tries first."""

import fnmatch
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given

from damage import damaged
from kemproof.base.errors import InputError
from kemproof.claims.types import Search
from kemproof.engine.difference import differences_of
from kemproof.engine.probes import probes
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.proverif.model import outline_of
from kemproof.provers.proverif.scenario import objection_to
from kemproof.report.changes import difference_lines
from support import ROOT

RULES = """
[search]
steps = "steps.json"
prover = "tamarin"

[[search.rule]]
changes = ["accept: secrets"]
claims = ["p/{variant}/{role}/{stage}"]
scenario = ["{VARIANT}", "{ROLE}_ALONE"]

[[search.rule]]
changes = ["accept: *"]
claims = ["p/{variant}/{role}/{stage}"]
scenario = ["{Variant}"]
"""
EVENTS = [
    {"variant": variant, "role": role, "step": f"A{stage}", "event": "accept", "stage": stage}
    for variant in ("one-way", "both")
    for role in ("client", "server")
    for stage in (1, 2)
]


def summary(changes=None):
    """`changes` gives other hashes to the events with these numbers, or None to drop them."""
    events = [one | {"hashes": (changes or {}).get(n, ["a", "b"])} for n, one in enumerate(EVENTS)]
    events = [one for one in events if one["hashes"]]
    return {"version": 1, "aspects": ["secrets", "labels"], "events": events}


def workspace_in(folder, steps, rules=RULES):
    folder.mkdir(exist_ok=True)
    claims = "".join(
        '[[claim]]\nid = "p/{variant}/{role}/{stage}"\nsentence = "."\nexpected = "proved"\n'
        'tamarin = {{ file = "model.spthy", lemma = "l" }}\n'.format(**one)
        for one in EVENTS
    )
    (folder / "model.spthy").write_text("theory T begin end")
    (folder / "claims.toml").write_text(f'version = 1\nprotocol = "p"\n{claims}{rules}')
    if steps:
        (folder / "steps.json").write_text(json.dumps(steps))
    return Workspace.open(folder / "claims.toml", PROVERS)


def planned(folder, before, after):
    earlier, now = workspace_in(folder / "old", before), workspace_in(folder / "new", after)
    changed = differences_of([earlier], now)
    plan = probes(now, now.evidence, changed)
    tries = [" ".join([*(one.claim for one in it.evidence), *it.scenario]) for it in plan]
    return list(difference_lines(changed, "HEAD"))[1:], tries


def test_the_changed_stage_goes_first_in_the_scenario_for_its_kind_of_change(tmp_path):
    assert planned(tmp_path, summary(), summary({7: ["a", "other"]})) == (
        ["  server, A2 accept (labels): both"],
        [
            "p/both/server/2 Both",
            "p/both/server/1 p/both/server/2 BOTH SERVER_ALONE",
            "p/both/server/1 Both",
        ],
    )


def test_the_first_change_of_each_role_comes_before_those_that_follow_from_it(tmp_path):
    lines, tries = planned(tmp_path, summary(), summary(dict.fromkeys((0, 1, 2), ("x", "y"))))
    assert lines == [
        "  client, A1 accept (secrets): one-way",
        "  server, A1 accept (secrets): one-way",
    ]
    assert tries[:4] == [
        "p/one-way/client/1 ONE_WAY CLIENT_ALONE",
        "p/one-way/client/1 OneWay",
        "p/one-way/server/1 ONE_WAY SERVER_ALONE",
        "p/one-way/client/2 ONE_WAY CLIENT_ALONE",
    ]


def test_an_event_that_comes_or_goes_is_a_change(tmp_path):
    for pair in ([summary(), summary({4: None})], [summary({4: None}), summary()]):
        lines, tries = planned(tmp_path, *pair)
        assert lines == ["  client, A1 accept (secrets): both"]
        assert tries[0] == "p/both/client/1 BOTH CLIENT_ALONE"


@pytest.mark.parametrize("before", [summary(), None, summary() | {"version": 2}])
def test_with_no_known_difference_every_role_is_tried(tmp_path, before):
    lines, tries = planned(tmp_path, before, summary())
    assert (lines, len(tries)) == ([], 8)


@given(damaged(summary()))
def test_a_damaged_summary_is_refused_or_compared(tmp_path_factory, document):
    folder = tmp_path_factory.getbasetemp() / "damaged summary"
    folder.mkdir(exist_ok=True)
    try:
        outcome = planned(folder, summary(), document)[1] is not None
    except InputError as error:
        outcome = "steps.json" in str(error)
    assert outcome


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"{Variant}"', '"{colour}"', "cannot fill in `scenario`: 'colour'"),
        ('"{Variant}"', '"two words"', "cannot be part of a tamarin scenario"),
        ('"{Variant}"]', '"{Variant}"]\nprover = "coq"', "coq has no scenarios"),
        ('prover = "tamarin"', "", "the key `prover` is missing"),
        ('changes = ["accept: *"]', 'change = ["accept: *"]', "did you mean `changes`"),
        ('*"]\nclaims = ["p/{variant}/{role}/{stage}"]', '*"]', "`claims` must be a list with"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_line(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=rf"claims.toml:\d+: .*{re.escape(complaint)}"):
        workspace_in(tmp_path, None, RULES.replace(old, new))


@pytest.mark.parametrize("protocol", ["kemtls", "pq-wireguard"])
def test_each_of_our_rules_names_changes_claims_and_scenarios_that_exist(protocol, monkeypatch):
    monkeypatch.setattr(PROVERS["proverif"], "scenarios", lambda _: ())
    workspace = Workspace.open(ROOT / "claims" / f"{protocol}.toml", PROVERS)
    (file,) = workspace.files
    steps = json.loads(file.search.steps.read_text())
    changes = {
        f"{one['event']}: {aspect}" for one in steps["events"] for aspect in steps["aspects"]
    }
    evidence = [one for one in workspace.evidence if not one.slow]
    for rule in file.search.rules:
        assert all(fnmatch.filter(changes, glob) for glob in rule.changes), rule.place
        workspace.files[0] = replace(file, search=Search(file.search.steps, (rule,)))
        own = [one for one in probes(workspace, evidence, {}) if one.place == rule.place]
        assert own, rule.place
        for probe in own:
            snapshot = workspace.snapshot(probe.evidence[0])
            if rule.prover == "proverif":
                assert not objection_to(probe.scenario or (), outline_of(snapshot).items), (
                    rule.place
                )
            else:
                tested = " ".join(re.findall("#ifdef.*", "".join(snapshot.files.values()))).split()
                assert set(probe.scenario or ()) <= {*tested, "NO_HELPERS"}, rule.place
