"""`diff` looks for what broke before it proves, and `--fail-fast` stops there."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from proverif_models import PUMP, write_project
from support import Project, needs_proverif, needs_tamarin, processes

SCENARIOS = """\
#ifdef NOTHING_SENT
restriction nothing_sent: "All message #s. Sent(message) @ #s ==> F"
#endif
#ifdef ONE_SENT
restriction one_sent: "All a b #a #b. Sent(a) @ #a & Sent(b) @ #b ==> #a = #b"
#endif
#ifdef THEFT
rule steal: [ !Key(~key) ] --> [ Out(~key) ]
#endif
lemma key_is_secret"""
IN_THE_CLEAR = (
    "parts/rules.spthy",
    "[ Out(senc(~message, ~key)) ]",
    "[ Out(senc(~message, ~key)), Out(~message) ]",
)
HARMLESS = ("parts/rules.spthy", "[ !Key(~key) ]\n", "[ !Key(~key), Out('hello') ]\n")

# The same protocol in ProVerif, whose proof never ends.
ENDLESS = f"""{PUMP}
(* @lemma endless *) query attacker(hidden).
process Pump
"""


@pytest.fixture(autouse=True)
def temporary(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project.copy_of("tamarin", tmp_path_factory.mktemp("original"))
    project.edit("model.spthy", "lemma key_is_secret", SCENARIOS)
    assert project.run("prove", "--update-record", "--no-cache").status == 0
    project.commit()
    return project


@pytest.fixture
def recorded(original, tmp_path):
    original.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    return Project(tmp_path / "clone")


def add_rules(project, *scenarios):
    for scenario in scenarios:
        rule = f'prover = "tamarin"\nclaims = ["*/message"]\nscenario = ["{scenario}"]'
        project.append("claims.toml", f"\n[[search.rule]]\n{rule}\n")


def chart_in(text):
    return Path(re.search(r"chart: (.*)", text)[1])


@needs_tamarin
def test_the_first_attack_is_told_with_its_steps_and_chart_and_nothing_else_runs(
    recorded, temporary
):
    add_rules(recorded, "NOTHING_SENT", "ONE_SENT")
    recorded.edit(*IN_THE_CLEAR)
    ran = recorded.run("diff", "--fail-fast", "--jobs", "1")
    assert ran.status == 1
    told = ran.text[ran.text.index("LOST envelope/message\n") : ran.text.index("lost:\n")]
    assert "found in the scenario ONE_SENT\n   1. " in told
    assert "left out 3 checks. More may be lost or restated." in ran.text
    assert ran.text.splitlines()[-1] == (
        "STOPPED. 4 claims against HEAD: 1 lost, 0 gained, 0 unchanged, 3 not checked here"
    )
    chart = chart_in(told)
    assert "This claim fails" in "".join(ElementTree.parse(chart).getroot().itertext())
    assert [path for path in temporary.rglob("*") if path.is_file()] == [chart]
    assert recorded.git("status", "--short") == " M claims.toml\n M parts/rules.spthy\n"

    assert recorded.run("chart", "envelope/message", "--output", "attack.svg").status == 0
    again = recorded.run("diff", "--fail-fast")
    assert "envelope/message (tamarin, cached)" in again.text
    assert chart_in(again.text) != chart


@needs_tamarin
def test_without_fail_fast_the_rest_is_proved_after_the_attack(recorded):
    add_rules(recorded, "ONE_SENT")
    recorded.edit(*IN_THE_CLEAR)
    ran = recorded.run("diff", "--no-cache")
    assert ran.text.index("LOST envelope/message") < ran.text.index("proved    envelope/key")
    assert ran.text.endswith("1 lost, 0 gained, 3 unchanged, 0 not checked here\n")
    assert "cached" not in ran.text


@needs_tamarin
def test_a_scenario_with_no_attack_proves_nothing(recorded):
    add_rules(recorded, "NOTHING_SENT")
    recorded.edit(*IN_THE_CLEAR)
    ran = recorded.run("diff", "--fail-fast")
    assert (ran.status, "LOST envelope/message" in ran.text) == (1, True)
    assert "found in the scenario" not in ran.text


@needs_tamarin
def test_a_trace_that_the_whole_model_lacks_is_no_attack(recorded):
    add_rules(recorded, "THEFT")
    recorded.edit("claims.toml", '["*/message"]', '["*/key"]')
    recorded.edit(*HARMLESS)
    ran = recorded.run("diff", "--fail-fast")
    assert re.search(r"claims.toml:\d+: this scenario is left out: .* the rule steal", ran.text)
    assert ran.status == 0
    assert ran.text.endswith("0 lost, 0 gained, 4 unchanged, 0 not checked here\n")


@needs_tamarin
@pytest.mark.parametrize(
    ("restriction", "lost"),
    [
        ("All m #s #r. Sent(m) @ #s & Received(m) @ #r ==> F", "arrives"),
        ("All m #a #b. Received(m) @ #a & Received(m) @ #b ==> #a = #b", "replay"),
    ],
)
def test_an_honest_run_or_a_claimed_attack_that_is_gone_is_found_before_any_proof(
    recorded, restriction, lost
):
    recorded.append("parts/rules.spthy", f'\nrestriction new: "{restriction}"\n')
    ran = recorded.run("diff", "--fail-fast", "--only", f"*/{lost}", "--only", "*/message")
    assert (ran.status, f"LOST envelope/{lost}" in ran.text) == (1, True)
    assert "envelope/message (" not in ran.text


@needs_tamarin
def test_a_model_that_does_not_load_is_told_once(recorded):
    add_rules(recorded, "ONE_SENT")
    recorded.append("parts/rules.spthy", "\nrule unbound: [ ] --> [ Out(x) ]\n")
    ran = recorded.run("diff")
    assert (ran.status, ran.text.count("LOST "), "left out" in ran.text) == (1, 1, False)
    assert ran.text.endswith("4 lost, 0 gained, 0 unchanged, 0 not checked here\n")


@needs_tamarin
@needs_proverif
def test_no_other_prover_tries_to_prove_what_is_attacked(recorded, tmp_path):
    write_project(tmp_path, ENDLESS)
    (recorded.folder / "model.pv").write_text((tmp_path / "model.pv").read_text())
    lemma = 'tamarin = { lemma = "message_is_secret" }'
    recorded.edit(
        "claims.toml", lemma, f'{lemma}\nproverif = {{ file = "model.pv", lemma = "endless" }}'
    )
    recorded.edit(*IN_THE_CLEAR)
    ran = recorded.run("diff")
    assert "Left out: 1 check of claims that another prover has attacked." in ran.text
    assert ran.text.endswith("1 lost, 0 gained, 3 unchanged, 0 not checked here\n")


# Depth first, Tamarin takes the case whose name comes first, which needs three more runs.
DETOUR = """\
theory Detour
begin
rule a_first: [ Fr(~s) ] --[ Secret(~s) ]-> [ !Held(~s), Out(<'started'>), !Long(~s) ]
rule b_relay: [ !Long(~s), Fr(~a) ] --[ Relays(~a) ]-> [ !Longer(~s), Out(~a) ]
rule c_relay: [ !Longer(~s), Fr(~a) ] --[ Relays(~a) ]-> [ !Longest(~s), Out(~a) ]
rule d_leak: [ !Longest(~s), Fr(~a) ] --[ Leaks(~a) ]-> [ Out(~s) ]
rule z_leak: [ !Held(~s), Fr(~a) ] --[ Leaks(~a) ]-> [ Out(~s) ]
lemma secret: "All s #s #k. Secret(s) @ #s & K(s) @ #k ==> F"
end
"""


@needs_tamarin
def test_a_long_attack_gives_way_to_a_shorter_one(tmp_path):
    (tmp_path / "model.spthy").write_text(DETOUR)
    (tmp_path / "claims.toml").write_text(
        'version = 1\nprotocol = "p"\n[[claim]]\nid = "p/secret"\nsentence = "."\n'
        'expected = "proved"\n'
        'tamarin = { file = "model.spthy", lemma = "secret", depth_first = true }\n'
    )
    project = Project(tmp_path)
    project.commit()
    assert "Relays" in project.run("prove", "--no-cache").text
    ran = project.run("diff", "--fail-fast")
    assert ("Leaks" in ran.text, "Relays" in ran.text) == (True, False)
    assert "Relays" not in project.run("explain", "p/secret").text


def two_models(folder, model, **claims):
    """With one more claim, in a model of its own, whose proof never ends."""
    write_project(folder, ENDLESS)
    (folder / "model.pv").rename(folder / "endless.pv")
    return write_project(folder, model, endless=("proved", {"file": "endless.pv"}), **claims)


@needs_proverif
def test_prove_stops_at_the_first_failure_and_ends_every_process(tmp_path, temporary):
    model = "(* @lemma goal *) query attacker(hidden).\nprocess out(net, hidden)"
    ran = two_models(tmp_path, model, goal="proved").prove("--fail-fast", "--jobs", "2")
    assert (ran.status, ran.verdicts) == (1, {"endless": None, "goal": "attack"})
    assert ran.rows["endless"]["status"] == "not checked here"
    assert "--fail-fast stopped at the first failure, and left out 1 check\n" in ran.text
    assert not [row for row in processes() if "./endless.pv" in row[3]]
    assert not list(temporary.iterdir())


@needs_proverif
def test_the_scenarios_of_a_model_come_before_its_proofs_and_one_that_never_ends_is_cut_off(
    tmp_path,
):
    model = f"""{PUMP}let Leak = out(net, hidden).
(* @search Pump *) (* @search Leak *)
(* @lemma goal *) query attacker(hidden).
process Pump | Leak"""
    project = write_project(tmp_path, model, settings="timeout = 3", goal="proved")
    project.commit()
    ran = project.run("diff", "--fail-fast", "--jobs", "1")
    assert "FAILING p/goal\n" in ran.text
    assert "found in the scenario Leak\n" in ran.text
