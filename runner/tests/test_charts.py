"""A chart says what its trace says, and its chart shows it."""

from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kemproof.base.errors import InputError
from kemproof.engine.attacks import chart_of
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.report.svg import standalone_svg
from kemproof.traces.chart import Arrow, Fate, Mark, Tone
from kemproof.traces.charting import build_chart
from kemproof.traces.moves import ATTACKER, Actor, Move, Trace
from kemproof.traces.names import EventRule, MessageRule, Names, Partnering, load_names
from kemproof.traces.naming import Naming
from kemproof.traces.terms import Term, parse
from samples import PQ_WIREGUARD_REPLAY, REPLAY, SAMPLES, evidence_of, no_provers, plant
from support import ROOT

README_CHART = ("kemtls/over-claim/1/stage-3", ROOT / "docs/protocols/kemtls/attack.svg")


@pytest.fixture(scope="module")
def ours():
    return Workspace.open(ROOT / "claims" / "kemtls.toml", PROVERS)


def told(workspace, prover, claim):
    claim = f"kemtls/{claim}"
    chart = chart_of(workspace, evidence_of(workspace, claim, prover), SAMPLES[prover, claim])
    return [f"{row.source}: {row}" for row in chart.rows]


def test_an_impersonation_is_told_in_the_protocols_names(ours):
    steps = told(ours, "tamarin", "over-claim/1/stage-3")
    assert steps[0] == "attacker: forges ClientHello for server 1"
    assert "server 1: sends ServerHello (intercepted)" in steps
    flight = "{EncryptedExtensions}SHTS, {CertificateRequest}SHTS and {Certificate}SHTS"
    assert f"server 1: sends {flight} (dropped)" in steps
    assert "attacker: forges {ClientKemCiphertext}CHTS for server 1" in steps
    assert steps[-1] == "attacker: learns CAHTS, the stage 3 key of server 1"


def test_a_dropped_message_leaves_a_run_without_a_partner(ours):
    assert told(ours, "tamarin", "over-claim/3/stage-6")[-2:] == [
        "server: sends {ServerFinished}SAHTS (dropped)",
        "server: has no partner for stage 6",
    ]


def test_a_reveal_comes_before_the_forgery_that_needs_it(ours):
    steps = told(ours, "tamarin", "mutant/auth")
    reveal = steps.index("attacker: reveals the stage 4 key of the client")
    assert steps[reveal + 1] == "attacker: forges {Finished}SAHTS for client"


@pytest.mark.parametrize("prover", ["tamarin", "proverif"])
def test_both_provers_show_the_replay_and_the_late_corruption(ours, prover):
    replay = told(ours, prover, "replay/pdk-sauth")
    assert sum(step.startswith("attacker: replays ClientHello") for step in replay) == 1
    assert replay[-1].endswith("has 2 partners for stage 1: server 1 and server 2")
    *_, corruption, ending = told(ours, prover, "over-claim/4/pdk-sauth-client")
    assert corruption.startswith("attacker: corrupts")
    assert ending.startswith("attacker: learns ETS, the stage 1 key of")


def test_a_trace_has_a_length_in_steps_and_runs(ours):
    chart = chart_of(ours, evidence_of(ours, "kemtls/replay/pdk-sauth", "tamarin"), REPLAY)
    assert str(chart.length) == "5 steps, 3 runs"


def test_an_equivalence_ends_in_the_attackers_test(ours):
    ending = told(ours, "proverif", "identity-hiding/mutual/corrupted-server")[-1]
    assert ending.startswith("attacker: tests whether {Certificate")


def test_each_claim_of_a_shared_lemma_gets_its_own_statement(ours):
    found = [(claim, *ours.own_statement(claim.evidence[0])) for claim in ours.claims.values()]
    shared = [(claim.about, statement) for claim, statement, others in found if others]
    kinds = {"fs": "ForwardSecretAt", "auth": "AuthenticatedAt"}
    assert shared
    for about, statement in shared:
        name = kinds.get(about.kind, f"Level{about.kind.title()}")
        assert statement.startswith(f"{name}('{about.variant}', '{about.role}', '{about.stage}'")


def test_of_many_secrets_only_the_statements_own_is_learnt():
    names = Names(secrets=((parse("Hidden(?n)"), parse("Key(?n, ?secret)")),))
    moves = [Move(A, "event", parse(key)) for key in ("Key(1, x)", "Key(2, y)")]
    moves += [Move(ATTACKER, "knows", Term(secret)) for secret in "xyy"]

    def ending(statement):
        return build_chart(Trace(tuple(moves)), names, parse(statement)).rows[-1].lines

    assert (ending("Hidden(2)"), ending("Other")) == (("learns y",), ("learns x", "learns y"))


A, B, C = Actor("A"), Actor("B"), Actor("C")
traces = st.lists(
    st.builds(
        Move,
        st.sampled_from([A, B, C]),
        st.sampled_from(["in", "out", "out", "event"]),
        st.sampled_from("xyz").map(Term),
    ),
    max_size=12,
)


@given(traces)
def test_each_run_keeps_its_moves_and_each_fate_is_true(moves):
    rows = build_chart(Trace(tuple(moves)), Names()).rows
    shown, sent, received = [], Counter(), Counter()
    for row in rows:
        if isinstance(row, Mark):
            shown += [(row.source, "event", line) for line in row.lines]
            continue
        for message in row.messages:
            if row.source != "attacker":
                shown.append((row.source, "out", message))
                sent[message] += 1
            if row.target != "attacker":
                shown.append((row.target, "in", message))
                again = Fate.REPLAYED if sent[message] else Fate.FORGED
                assert row.fate is (Fate.FORWARDED if sent[message] > received[message] else again)
                received[message] += row.fate is Fate.FORWARDED
    events = [
        (move.actor.source, "event", move.term.head) for move in moves if move.kind == "event"
    ]
    assert [one for one in shown if one[1] == "event"] == events
    for run in "ABC":
        assert [one for one in shown if one[0] == run] == [
            (run, move.kind, move.term.head) for move in moves if move.actor.source == run
        ]
    dropped = [row for row in rows if isinstance(row, Arrow) and row.fate is Fate.DROPPED]
    assert Counter(one for row in dropped for one in row.messages) == sent - received


def story(moves):
    """Of moves such as `A>m(1,x)` for a message that A sends, `B<...` and `A:event`."""
    names = Names(messages=(MessageRule(parse("m(?id, ?body, ?tag)"), ("id",)),))
    kinds = {">": "out", "<": "in", ":": "event"}
    read = [Move(Actor(one[0]), kinds[one[1]], parse(one[2:])) for one in moves.split()]
    chart = build_chart(Trace(tuple(read)), names)
    return " | ".join(f"{rows[0].source} {'; '.join(map(str, rows))}" for rows in chart.steps)


@pytest.mark.parametrize(
    ("moves", "steps"),
    [
        ("A>x A>y B<x B<y", "A sends x and y to B (forwarded)"),
        ("A>x A>y B<y B<x",
         "A sends x; sends y to B (forwarded) | attacker forwards x from A to B"),
        ("A>x A>y B<x B:e B<y", "A sends x to B (forwarded) | B e | A sends y to B (forwarded)"),
        ("A>x B<z B<x", "A sends x | attacker forges z for B; forwards x from A to B"),
        ("A:e A:e A:f", "A e (2 times); f"),
        ("A>m(1,x,t) B<m(2,x,t) C<m(3,x,t)",
         "A sends m(1, x, t) to B (forwarded, with another id)"
         " | attacker replays m(1, x, t) from A to C, with another id"),
        ("A>m(1,x,t) B<m(1,x,u)",
         "A sends m(1, x, t) (dropped) | attacker forges m(1, x, u) for B,"
         " with the body of m(1, x, t)"),
        ("A>m(1,x,t) B<m(1,x,t) C<m(1,x,u)",
         "A sends m(1, x, t) to B (forwarded) | attacker forges m(1, x, u) for C,"
         " which replays the body of m(1, x, t)"),
        ("A>m(1,x,t) B<m(1,y,u)",
         "A sends m(1, x, t) (dropped) | attacker forges m(1, y, u) for B"),
        ("A>m(x,x,t) B<m(y,y,t)",
         "A sends m(x, x, t) (dropped) | attacker forges m(y, y, t) for B,"
         " with the tag of m(x, x, t)"),
    ],
)  # fmt: skip
def test_the_steps_say_what_the_attacker_does_with_each_message(moves, steps):
    assert story(moves) == steps


def test_a_replay_under_another_session_id_is_called_a_replay():
    workspace = Workspace.open(ROOT / "claims" / "pq-wireguard.toml", PROVERS)
    evidence = evidence_of(workspace, "pq-wireguard/original/secret-psk/replay/holds", "proverif")
    chart = chart_of(workspace, evidence, PQ_WIREGUARD_REPLAY)
    assert (chart.length, "forges" in "".join(chart.listing())) == ((12, 5), False)
    assert [str(row) for row in chart.rows[-3:-1]] == [
        "replays InitHello\N{PRIME} from initiator 2 to responder 3, with another sid_i and m1",
        "passes the timestamp 1, with 1 stored",
    ]


@pytest.mark.parametrize(
    ("events", "ending"),
    [
        ("A:Peer(b) A:Done(k)", "has no partner for k"),
        ("A:Peer(b) B:Done(other) A:Done(k)", "has no partner for k"),
        ("A:Peer(b) A:Done(k) B:Done(k)",
         "had no partner for k in time: B accepts it only afterwards"),
        ("B:Done(k) A:Done(k)", "shares k with B, but has named no peer"),
        ("A:Peer(b) B:Own(c) B:Done(k) A:Done(k)",
         "shares k with B, which is not a run of its peer b"),
        ("A:Peer(b) B:Own(b) B:Done(k) A:Done(k)", None),
    ],
)  # fmt: skip
def test_an_ending_names_only_a_fault_that_the_trace_has(events, ending):
    names = Names(
        events=(EventRule(parse("Peer(?p)"), peer="?p"), EventRule(parse("Own(?p)"), owner="?p")),
        partners=(Partnering(parse("Auth"), parse("Done(?k)"), parse("Done(?k)"), "?k"),),
    )
    moves = [
        Move(Actor(one[0]), "event", parse(one[2:]), "i" * (one[0] == "A"))
        for one in events.split()
    ]
    last = build_chart(Trace(tuple(moves)), names, parse("Auth")).rows[-1]
    assert (str(last) if last.tone is Tone.ENDING else None) == ending


@settings(max_examples=50)
@given(traces, st.text("<&\"'\0\x1b\ufffe\u202e 漢]", max_size=8).map("</text>{}".format))
def test_any_story_is_drawn_inside_a_well_formed_svg(moves, hostile):
    chart = build_chart(Trace((*moves, Move(A, "out", Term(f"{hostile}x")))), Names())
    root = ElementTree.fromstring(standalone_svg(chart, hostile, hostile))
    texts = root.findall(".//{*}text")
    assert {one.tag.split("}")[1] for one in root.iter()} <= {
        "svg", "title", "style", "rect", "text", "path", "g",
    }  # fmt: skip
    assert all(0 < int(one.get("x")) < int(root.get("width")) for one in texts)
    assert all(0 < int(one.get("y")) < int(root.get("height")) for one in texts)
    numbers = [one.text for one in texts if one.get("x") == "20"]
    assert numbers == [str(number + 1) for number in range(chart.length.steps)]


def test_chart_needs_a_trace_and_spares_its_inputs(project):
    def chart(output):
        return project.run("chart", "envelope/replay", "--output", output, env=no_provers(project))

    assert "neither the record nor the cache has a trace" in chart("a.svg").text
    plant(project, "envelope/replay", REPLAY)
    assert chart("parts/rules.spthy").status == 2
    assert "from this machine's cache" in chart("a.svg").text
    assert "PS1_pdk_sauth 2" in (project.folder / "a.svg").read_text()
    plant(project, "envelope/replay", "no graph")
    assert "cannot be drawn: this is not a graph" in chart("a.svg").text


def test_the_readmes_chart_is_what_the_recorded_trace_draws(checkout):
    claim, committed = README_CHART
    if not (checkout.folder / "claims" / "kemtls.traces.json.xz").exists():
        pytest.skip("not checked here: no attack is recorded")
    ran = checkout.run("chart", claim, "--output", "a.svg", env=no_provers(checkout))
    assert "from the record" in ran.text
    remedy = f"run ./kemproof chart {claim} --output {committed.relative_to(ROOT)}"
    assert (checkout.folder / "a.svg").read_text() == committed.read_text(), remedy


def test_included_terms_come_after_a_names_files_own(tmp_path):
    own, more = tmp_path / "own.json", tmp_path / "more.json"
    own.write_text('{"version": 1, "include": ["more.json"], "a": {"terms": {"f(_)": "own"}}}')
    with pytest.raises(InputError, match=r"include\[0\]: there is no file .*more.json"):
        load_names(own, ["a", "b"])
    more.write_text('{"version": 1, "a": {"terms": {"f(_)": "more"}}, "b": {"terms": {"g": "G"}}}')
    names = load_names(own, ["a", "b"])
    assert [name for _, name in names["a"].terms] == ["own", "more"]
    assert Naming(names["a"]).name(parse("f(x)")) == "own"
    assert Naming(names["b"]).name(parse("g")) == "G"
    more.write_text('{"version": 1, "include": []}')
    with pytest.raises(InputError, match="unknown key `include`"):
        load_names(own, ["a"])


def test_an_included_names_file_adds_to_roles_and_lists(tmp_path):
    own, more = tmp_path / "own.json", tmp_path / "more.json"
    own.write_text('{"version": 1, "include": ["more.json"], "a": {"roles": {"client": ["PC*"]}}}')
    more.write_text(
        '{"version": 1, "a": {"roles": {"server": ["S*"], "client": ["C*"]}, "quiet": ["Said"]}}'
    )
    names = load_names(own, ["a"])["a"]
    assert list(names.roles.items()) == [("client", ("PC*", "C*")), ("server", ("S*",))]
    assert names.quiet == ("Said",)
