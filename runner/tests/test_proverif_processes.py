"""Merged queries, scenarios, searches and limits, on the real ProVerif."""

import json

import pytest

from kemproof.cli.main import main
from kemproof.engine.scheduler import Scheduler
from proverif_models import HINTED, PUMP, judged, write_project
from support import needs_proverif

pytestmark = [pytest.mark.alone, needs_proverif]

THEFT = """\
free k: key [private].
let Sender = out(net, seal(hidden, k)).
let Gate = in(net, =k); event End(a).
let Thief = out(net, k).
process ( Sender | !Gate | Thief )
"""


@pytest.fixture
def saturations(monkeypatch):
    """For each real process that runs, how often it saturated."""
    counts = []
    run = Scheduler.run

    async def counted(self, job):
        finished = await run(self, job)
        counts.append(finished.stdout.count("Completing..."))
        return finished

    monkeypatch.setattr(Scheduler, "run", counted)
    return counts


def test_all_proofs_share_one_saturation(tmp_path, saturations):
    model = """\
        free k: key [private]. event Keyed(key).
        def Never(E, kind, value) { query x: kind; event(E(x)) ==> x <> value. }
        def Both(x) { expand Never(Start, bitstring, x). expand Never(End, bitstring, x). }
        free x: bitstring. free other: key.
        (* @lemma one *) expand Both(x).
        (* @lemma two *) expand Never(Keyed, key, other).
        (* @lemma three *) query y: key, i, j: time;
          event(Keyed(y))@i ==> event(Start(a))@j && j < i.
        (* @lemma four *) query y: bitstring, i, j: time;
          event(End(y))@j ==> event(Start(y))@i && i < j; attacker(hidden).
        process event Start(a); event End(a); event Keyed(k)"""
    write_project(tmp_path, model, one="proved", two="proved", three="proved", four="proved")
    assert main(["prove", "--claims", str(tmp_path / "claims.toml")]) == 0
    assert saturations == [1]


def test_a_large_model_is_split_by_the_events_that_it_concludes(tmp_path, saturations):
    conclusions = ["event(Start(a))"] * 40 + ["event(End(a))", "event(End(b))"]
    model = "".join(
        f"(* @lemma l{n} *) query event(Start(b)) ==> {conclusion}.\n"
        for n, conclusion in enumerate(conclusions)
    )
    model += "process event Start(a); event End(a); event Start(b)"
    write_project(tmp_path, model, **{f"l{n}": "proved" for n in range(42)})
    report = tmp_path / "report.json"
    main(["prove", "--claims", str(tmp_path / "claims.toml"), "--json", str(report)])
    verdicts = {row["lemma"]: row["verdict"] for row in json.loads(report.read_text())["results"]}
    assert verdicts == {f"l{n}": "proved" for n in range(41)} | {"l41": "attack"}
    assert saturations == [1, 1, 1]


@pytest.mark.parametrize(
    ("queries", "verdict"),
    [
        ("event(End(a)); event(End(b))", "attack"),
        ("event(End(b)); event(End(a))", "attack"),
        ("event(End(b)); event(End(b))", "proved"),
    ],
)
def test_any_query_of_a_lemma_can_refute_a_mutant(tmp_path, queries, verdict):
    model = f"(* @lemma goal *) query {queries}. process 0"
    project = write_project(tmp_path, model, goal=("attack", {"mutant": "ends"}))
    edit = 'file = "model.pv"\nold = "process 0"\nnew = "process event End(a)"'
    project.append("claims.toml", f"\n[[mutants.ends.edits]]\n{edit}\n")
    assert project.prove().verdicts == {"goal": verdict}


def test_a_quiet_event_is_no_step(tmp_path):
    model = """(* @lemma goal *) query attacker(hidden).
        process event Start(a); event End(a); out(net, hidden)"""
    project = write_project(tmp_path, "(* @quiet Start *)" + model, goal="attack")
    steps = project.prove().rows["goal"]["trace"]
    assert [step["term"] for step in steps if step["kind"] != "goal"] == ["End(a)", "hidden"]
    verdict, detail = judged(tmp_path, "(* @quiet hidden *)" + model, "attack")
    assert verdict == "error"
    assert "`hidden` is neither" in detail


def test_each_lemma_gets_its_own_verdict(tmp_path):
    holds = [number % 3 == 0 for number in range(12)]
    model = "".join(
        f"(* @lemma l{n} *) query {'event(End(b)); ' * n}event(End({'b' if true else 'a'})).\n"
        for n, true in enumerate(holds)
    )
    claims = {f"l{n}": "proved" for n in reversed(range(12))}
    ran = write_project(tmp_path, model + "process event End(a)", **claims).prove()
    assert ran.verdicts == {f"l{n}": "proved" if one else "attack" for n, one in enumerate(holds)}


def test_a_lemma_that_is_not_selected_is_not_asked(tmp_path):
    model = """(* @lemma broken *) query attacker(typo).
        (* @lemma goal *) query attacker(hidden). process 0"""
    project = write_project(tmp_path, model, goal="proved", broken="proved")
    assert project.prove("--only", "p/goal").status == 0


@pytest.mark.parametrize(
    ("query", "scenario", "verdict"),
    [
        ("attacker(hidden)", ["Sender", "Thief"], "attack"),
        ("attacker(hidden)", ["Sender", "later:Thief"], "attack"),
        ("attacker(hidden)", ["Sender", "Gate"], "inconclusive"),
        ("event(End(a))", ["Gate", "Thief"], "attack"),
        ("event(End(a))", ["Gate", "later:Thief"], "inconclusive"),
        ("event(End(a))", ["later:Gate", "Thief"], "attack"),
    ],
)
def test_a_scenario_only_takes_runs_away(tmp_path, query, scenario, verdict):
    model = f"(* @lemma goal *) query {query}.\n{THEFT}"
    assert judged(tmp_path, model, "attack", scenario=scenario)[0] == verdict


def test_no_run_within_a_scenario_is_not_unreachable(tmp_path):
    model = f"(* @lemma goal *) query event(End(a)).\n{THEFT}"
    assert judged(tmp_path, model, "reachable", scenario=["Gate"])[0] == "inconclusive"


def test_components_may_take_arguments_and_follow_a_prefix(tmp_path):
    model = """(* @lemma goal *) query attacker(hidden).
        let Sender(k: key) = out(net, seal(hidden, k)). let Thief(k: key) = out(net, (k, a)).
        process new k: key; out(net, a); (!Sender(k) | Thief((k)))"""
    assert judged(tmp_path, model, "attack", scenario=["Sender", "later:Thief"])[0] == "attack"
    assert judged(tmp_path, model, "attack", scenario=["Sender"])[0] == "inconclusive"


@pytest.mark.parametrize(
    ("model", "scenario", "cause"),
    [
        (THEFT, ["Theif"], "did you mean `Thief`?"),
        (THEFT, ["Thief", "later:Thief"], "twice"),
        (THEFT.replace("Thief = ", "Thief = phase 1; "), ["later:Gate"], "no `phase`"),
        (THEFT.replace("Thief = ", "Thief = sync 1; "), ["Thief"], "`sync`"),
    ],
)
def test_a_scenario_that_could_add_runs_is_refused(tmp_path, model, scenario, cause):
    model = f"(* @lemma goal *) query event(End(a)).\n{model}"
    verdict, detail = judged(tmp_path, model, "attack", scenario=scenario)
    assert verdict == "error"
    assert cause in detail


def test_an_equivalence_has_no_scenario(tmp_path):
    model = """let Left = out(net, diff[a, b]). let Right = out(net, diff[b, a]).
        (* @lemma goal *) process Left | Right"""
    verdict, detail = judged(tmp_path, model, "attack", scenario=["Left"])
    assert verdict == "error"
    assert "has no scenario" in detail


def test_a_failed_proof_is_searched_in_the_whole_process(tmp_path):
    assert judged(tmp_path, HINTED, "proved") == ("attack", "found with the attack settings")


def test_searches_are_tried_in_order_until_nothing_is_open(tmp_path, saturations, capsys):
    searches = "(* @search Sender, Receiver *) (* @search Receiver, Thief *) (* @search Thief *)"
    write_project(tmp_path, searches + HINTED, goal="proved")
    assert main(["prove", "--claims", str(tmp_path / "claims.toml")]) == 1
    assert "in the scenario Receiver, Thief" in capsys.readouterr().out
    assert len(saturations) == 3


def test_true_in_a_search_is_no_proof(tmp_path):
    model = "(* @search Sender, Receiver *)" + HINTED
    assert judged(tmp_path, model, "proved")[0] == "inconclusive"


def test_a_proof_that_times_out_is_searched_too(tmp_path):
    model = f"""{PUMP} let Leak = out(net, hidden).
        (* @search Pump *) (* @search Leak *)
        (* @lemma leaks *) query attacker(hidden).
        (* @lemma holds *) query attacker(ping).
        process Pump | Leak"""
    project = write_project(tmp_path, model, settings="timeout = 3", leaks="proved", holds="proved")
    assert project.prove().verdicts == {"leaks": "attack", "holds": "timeout"}


def test_a_query_that_never_ends_costs_only_its_own_lemma(tmp_path):
    """Saturation ends here, and the search for `endless` does not."""
    model = """free ping, pong: channel [private]. fun next(bitstring): bitstring [data].
        (* @always *) noselect x: bitstring; mess(ping, next(x)).
        (* @always *) noselect x: bitstring; mess(pong, next(x)).
        (* @lemma first *) query attacker(hidden).
        (* @lemma endless *) query mess(ping, a).
        (* @lemma last *) query event(Start(b)).
        process (event Start(a))
          | (! in(ping, next(x)); out(pong, x)) | ! in(pong, next(x)); out(ping, x)"""
    claims = dict.fromkeys(("first", "endless", "last"), "attack")
    ran = write_project(tmp_path, model, settings="timeout = 4", **claims).prove()
    assert ran.verdicts == {"first": "proved", "endless": "timeout", "last": "proved"}


def test_the_memory_cap_holds(tmp_path):
    model = f"{PUMP}(* @lemma goal *) query attacker(hidden). process Pump"
    ran = write_project(
        tmp_path, model, settings="memory = 10\ntimeout = 60", goal="attack"
    ).prove()
    assert ran.verdicts == {"goal": "memory"}
