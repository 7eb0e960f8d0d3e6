"""Traces are captured with their verdicts, cached, and recorded beside the record."""

import json
import lzma
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.base.files import MIB
from kemproof.claims.verdict import Verdict
from kemproof.engine.last_runs import LastRuns
from kemproof.engine.outcome import Outcome
from kemproof.engine.trace_record import LARGEST_TRACES_MIB
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.tamarin.capture import graphs_by_lemma
from support import needs_proverif, needs_tamarin

TRACES = "claims.traces.json.xz"


def graph(title, body):
    return f'digraph "trace_My_Theory_SL2-AS0-CL0-A1-C1-NB_{title}" {{\n{body}\n}}\n\n'


def stored(project):
    document = json.loads(lzma.decompress((project.folder / TRACES).read_bytes()))
    texts = {row["claim"]: document["traces"][row["trace"]] for row in document["entries"]}
    return {claim: text for claim, text in texts.items() if text}


def last_found(project, claim):
    workspace = Workspace.open(project.folder / project.claims, PROVERS)
    evidence = workspace.claims[claim].evidence[0]
    return LastRuns().last(evidence, workspace.inputs(evidence))


@given(
    st.lists(st.text("ab_1", min_size=1, max_size=4), unique=True, max_size=5),
    st.sampled_from(["", "-rule-case_1", "non_empty_trace-rule"]),
)
def test_each_graph_goes_to_its_own_lemma(lemmas, path):
    text = "".join(graph(lemma + path, f"n{number};") for number, lemma in enumerate(lemmas))
    assert graphs_by_lemma(text, lemmas) == {
        lemma: f'digraph "trace" {{\nn{number};\n}}\n' for number, lemma in enumerate(lemmas)
    }


def test_a_graph_that_is_cut_off_is_no_graph():
    assert graphs_by_lemma(graph("a", "n1;")[:-4], ["a"]) == {}


def test_a_finding_is_for_its_own_inputs_alone(project):
    workspace = Workspace.open(project.folder / project.claims, PROVERS)
    evidence = workspace.claims["envelope/key"].evidence[0]
    outcome = Outcome(Verdict.ATTACK, raw_trace="é")
    LastRuns(enabled=False).note(evidence, workspace.inputs(evidence), outcome, "1")
    assert last_found(project, "envelope/key") is None
    LastRuns().note(evidence, workspace.inputs(evidence), outcome, "1")
    assert last_found(project, "envelope/key").outcome.raw_trace == "é"
    project.append("parts/rules.spthy", "functions: edited/1\n")
    assert last_found(project, "envelope/key") is None


@needs_tamarin
def test_tamarin_traces_are_cached_and_attacks_recorded(project, private_cache):
    assert project.prove("-j1").status == 0
    assert "Received" in last_found(project, "envelope/arrives").outcome.raw_trace
    assert not (project.folder / TRACES).exists()

    assert project.prove("-j1", "--update-record").sources == {"cache"}
    assert list(stored(project)) == ["envelope/replay"]
    assert stored(project)["envelope/replay"].count(": receive[") == 2
    before = (project.folder / TRACES).read_bytes()

    shutil.rmtree(private_cache / "results" / "traces")
    (project.folder / TRACES).unlink()
    again = project.prove("-j1", "--update-record")
    assert (again.rows["replay"]["source"], again.rows["key"]["source"]) == ("prover", "cache")
    assert (project.folder / TRACES).read_bytes() == before


@needs_proverif
def test_a_recorded_attack_goes_when_its_inputs_change(envelope):
    envelope.prove("-j1", "--update-record")
    assert "event" in stored(envelope)["envelope/replay"]
    envelope.append("parts/roles.pvl", "event Edited.\n")
    workspace = Workspace.open(envelope.folder / envelope.claims, PROVERS)
    evidence = workspace.claims["envelope/replay"].evidence[0]
    assert workspace.traces("envelope").trace(evidence, workspace.inputs(evidence)) == ""
    envelope.edit("claims.toml", '"envelope/replay"', '"envelope/again"')
    envelope.prove("-j1", "--update-record")
    assert "envelope/again" in stored(envelope)
    assert "envelope/replay" not in stored(envelope)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"not xz, nor any other format", "cannot unpack it"),
        (lzma.compress(b"[]")[:-8], "it is cut off"),
        (lzma.compress(b"[]"), "not a file of traces"),
        (lzma.compress(b'{"version": 3}'), "this is format 3"),
    ],
    ids=["not xz", "cut off", "not an object", "later format"],
)
def test_a_damaged_file_of_traces_is_refused_and_kept(project, data, cause):
    (project.folder / TRACES).write_bytes(data)
    ran = project.run("prove", "--update-record", env=project.without_provers())
    assert ran.status == 2
    assert TRACES in ran.text
    assert cause in ran.text
    assert (project.folder / TRACES).read_bytes() == data


def test_traces_that_unpack_past_the_limit_are_refused(project):
    packer = lzma.LZMACompressor(preset=0)
    packed = [packer.compress(b" " * MIB) for _ in range(LARGEST_TRACES_MIB + 1)]
    (project.folder / TRACES).write_bytes(b"".join([*packed, packer.flush()]))
    ran = project.run("prove", "--update-record", env=project.without_provers())
    assert ran.status == 2
    assert f"{TRACES}: it unpacks past the limit of 256 MiB" in ran.text
