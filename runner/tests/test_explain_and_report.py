"""`explain` and `report` say where each verdict comes from, and need no prover."""

import base64
import gzip
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from kemproof.claims.verdict import Verdict
from kemproof.engine.last_runs import LastRuns
from kemproof.engine.outcome import Outcome
from kemproof.engine.selection import Selection
from kemproof.engine.status import Origin, status_of
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from samples import REPLAY, SAMPLES, no_provers, plant, record_all
from support import Project, needs_tamarin

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>&#60;"


class Page(HTMLParser):
    def __init__(self, project):
        super().__init__()
        ran = project.run("report", env=no_provers(project))
        assert ran.status == 0, ran.text
        self.source = (project.folder / "report.html").read_text()
        self.tags, self.text = [], ""
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, key):
        return [attributes[key] for _, attributes in self.tags if key in attributes]

    def count(self, name):
        return sum(tag == name for tag, _ in self.tags)


def explain(project, claim):
    return project.run("explain", claim, env=no_provers(project)).text


def test_explain_gives_each_provers_definition_and_assumptions(checkout):
    text = explain(checkout, "kemtls/mutant/wfs2") + explain(checkout, "kemtls/mutual/server/3")
    for part in (
        "LevelWfs2(variant, role, stage) <=>",
        "def AuthenticatedAt(variant, role, stage, later, Accept) {",
        "Definition SecretIf v as_role stage",
        "corrupt_party: [ !SecretKey($A, ~sk) ]",
        "open(key, seal(key, message)) = message",
        "unsealed(key, sealed(key, message)) = message",
        "no_party_is_corrupted:",
        "server.spthy: hash('empty')), ss_S)  ->  hash('empty')), '0')",
        "Why kemtls/mutual/server/3 is no stronger than wfs1→fs@5 a5",
        "kemtls/tight/mutual/server/3/secrecy",
    ):
        assert part in text
    assert "LevelNone" not in text


def test_explain_shows_a_mutated_definition_and_a_helper(project):
    assert "key_is_secret, which must be proved too" in explain(project, "envelope/message")
    project.edit(
        "model.spthy",
        "// more lemmas",
        "predicate: Quiet(x) <=> All #i. Sent(x) @ #i ==> F\nlemma q: \"Quiet('a')\"",
    )
    project.append(
        "claims.toml",
        """
        [[mutants.m.edits]]
        file = "model.spthy"
        old = "Sent(x)"
        new = "Received(x)"
        [[claim]]
        id = "envelope/q"
        sentence = "Quiet."
        expected = "attack"
        tamarin = { lemma = "q", mutant = "m" }""",
    )
    assert "Quiet(x) <=> All #i. Received(x) @ #i ==> F\n" in explain(project, "envelope/q")


def test_a_recorded_attack_is_shown_until_the_model_changes(project):
    record_all(project)
    text = explain(project, "envelope/replay")
    assert "tamarin's attack, from the record: checked on 2001-02-03" in text
    assert "replays" in text
    page = Page(project)
    assert (page.count("svg"), "4 of 4 claims" in page.text) == (1, True)
    [link] = [href for href in page.values("href") if href.startswith("data:")]
    assert gzip.decompress(base64.b64decode(link.split(",")[1])).decode() == REPLAY

    project.append("parts/rules.spthy", "functions: edited/1\n")
    assert "replays" not in explain(project, "envelope/replay")
    page = Page(project)
    assert (page.count("svg"), "✓" in page.text) == (0, False)
    assert "Stale: 4 checks in tamarin" in page.text


def test_a_record_with_no_traces_is_fine(project):
    record_all(project)
    (project.folder / "claims.traces.json.xz").unlink()
    assert "No trace of this attack is stored." in Page(project).text


def test_a_failure_comes_first_and_is_called_cached(project):
    record_all(project)
    project.append("parts/rules.spthy", "functions: edited/1\n")
    plant(project, "envelope/key", "", verdict=Verdict.TIMEOUT)
    plant(project, "envelope/arrives", "", verdict=Verdict.REACHABLE)
    plant(project, "envelope/message", REPLAY)
    assert "FAILS: `attack`, from this machine's cache" in explain(project, "envelope/message")
    page = Page(project)
    assert page.values("id")[:4] == ["failing", "envelope/message", "raw-1", "envelope/key"]
    assert page.source.index("<svg") < page.source.index('id="envelope/key"')
    assert "✓ reachable, cached" in page.text


def test_only_a_failure_counts_from_a_run_of_one_variant(checkout):
    checkout.append("models/tamarin/kemtls/primitives.spthy", "functions: edited/1\n")
    workspace = Workspace.open(checkout.folder / checkout.claims, PROVERS)
    filters = (("tamarin",), ("kemtls/sauth/client/3/secrecy",))
    [whole], [alone] = (Selection(*filters, v).matching(workspace) for v in (None, "sauth"))
    LastRuns().note(alone, workspace.inputs(alone), Outcome(Verdict.PROVED), "1")
    assert status_of(workspace, whole).origin is Origin.STALE
    LastRuns().note(alone, workspace.inputs(alone), Outcome(Verdict.ATTACK), "1")
    assert status_of(workspace, whole).provenance.endswith("with sauth alone")


@needs_tamarin
def test_a_broken_claim_has_the_same_steps_everywhere(project):
    project.edit("parts/rules.spthy", "Out(senc(~message, ~key))", "Out(~message)")
    ran = project.prove("-j1", "--only", "envelope/message")
    steps = re.findall(r"^ +(?:\d+\. |sends ).*", ran.text, re.MULTILINE)
    assert [" ".join(step.split()) for step in steps] == [
        "1. make_key Made(~key)",
        "2. send Sent(~message)",
        "sends ~message (intercepted)",
        "3. attacker learns ~message",
    ]
    assert [step["kind"] for step in ran.rows["message"]["trace"]] == [
        "event", "event", "out", "goal",
    ]  # fmt: skip
    assert "\n".join(steps) in explain(project, "envelope/message")
    traced = project.run("trace", "envelope/message", env={"TMPDIR": str(project.folder)})
    assert "\n".join(steps) in traced.text


def test_our_page_has_each_claim_once_and_every_link_leads_somewhere(checkout):
    page = Page(checkout)
    ids = page.values("id")
    workspace = Workspace.open(checkout.folder / checkout.claims, PROVERS)
    assert len(ids) == len(set(ids))
    assert set(ids) >= workspace.claims.keys()
    links = [href for href in page.values("href") if not href.startswith("data:")]
    assert {href.removeprefix("#") for href in links} <= set(ids)
    assert sum(href.startswith("#cell:") for href in links) == len(workspace.files[0].cells)
    assert not page.values("src")
    assert str(checkout.folder) not in page.source


def hostile(project):
    project.edit("claims.toml", 'A message can be replayed."', f'{HOSTILE}"\nsource = "{HOSTILE}"')
    names = {"version": 1, "tamarin": {"roles": {HOSTILE: ["PC*"]}, "terms": {"<_, _>": HOSTILE}}}
    (project.folder / "claims.names.json").write_text(json.dumps(names))
    plant(project, "envelope/replay", REPLAY.replace("Owner(", r"Owner( '\</svg\>\<b\>',"))
    return Page(project)


def test_users_text_stays_text(project):
    page = hostile(project)
    assert (page.count("script"), page.count("img"), page.count("svg")) == (1, 0, 1)
    assert f"Source: {HOSTILE}" in page.text
    assert f"sends {HOSTILE}" in page.text
    assert "</svg><b>" in page.text


@pytest.mark.parametrize(
    "name",
    ["claims.toml", "claims.record.json", "claims.traces.json.xz", "claims.names.json", "parts",
     "parts/../model.spthy", "parts/tightness.toml"],
)  # fmt: skip
def test_the_report_never_overwrites_an_input(tmp_path, name):
    project = Project.copy_of("table", tmp_path)
    before = {path: path.read_bytes() for path in project.folder.rglob("*.*")}
    ran = project.run("report", "--output", name)
    assert ran.status == 2
    assert ("is a folder" if name == "parts" else "is an input") in ran.text
    assert {path: path.read_bytes() for path in project.folder.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"version": 1,}', ":2: not valid JSON"), ('{"version": 2}', ": this is format 2")],
)
def test_a_bad_names_file_stops_a_run_before_it_starts(project, text, cause):
    (project.folder / "claims.names.json").write_text(text)
    for command in ("prove", "report"):
        ran = project.run(command)
        assert (ran.status, f"claims.names.json{cause}" in ran.text) == (2, True)


PROBE = """<iframe width=375 height=700 src="report.html#%s"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, chart = page.getElementById("%s").querySelector("svg");
  const unfolded = chart.closest("details").open, box = chart.viewBox.baseVal;
  for (const fold of page.querySelectorAll("details")) fold.open = true;
  const outside = [...chart.querySelectorAll("text")].map(text => text.getBBox())
    .filter(text => text.x < 0 || text.x + text.width > box.width);
  const root = page.documentElement;
  document.querySelector("pre").textContent = "found " + JSON.stringify([
    unfolded, outside.length, root.scrollWidth <= root.clientWidth, page.images.length]);
};
</script>"""


@pytest.mark.skipif(CHROMIUM is None, reason="not checked here: no Chromium")
def test_in_a_browser_at_phone_width_a_link_unfolds_its_chart(checkout, tmp_path):
    claim = "kemtls/over-claim/3/stage-6"
    checkout.edit(checkout.claims, "stage 6 is not authenticated", HOSTILE + "x" * 200)
    plant(checkout, claim, SAMPLES["tamarin", claim])
    Page(checkout)
    probe = checkout.folder / "probe.html"
    probe.write_text(PROBE % (claim, claim))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files"]
    options += ["--disable-background-networking", f"--user-data-dir={tmp_path / 'profile'}"]
    done = subprocess.run(
        [CHROMIUM, *options, "--dump-dom", probe.as_uri()],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "found [true,0,true,0]" in done.stdout, done.stdout + done.stderr
