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
from kemproof.report.page import report_page
from kemproof.report.page_evidence import gather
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
        self.feed(self._whole(self.source, self.unpacked("html")))

    def unpacked(self, name):
        packed = re.search(f'id="packed-{name}">([^<]*)', self.source)[1]
        return json.loads(gzip.decompress(base64.b64decode(packed)))

    def _whole(self, html, parts):
        placeholder = r'<div data-packed="(\w+)"></div>'
        return re.sub(placeholder, lambda found: self._whole(parts[found[1]], parts), html)

    def cells(self):
        """The kind and the words of each cell of the tables."""
        found = re.findall(r'<td class="(\w+)"><a href="#(?:cell|formula):(.*?)</td>', self.source)
        return [(kind, " ".join(re.findall(">([^<]+)", html))) for kind, html in found]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, key):
        return [attributes[key] for _, attributes in self.tags if key in attributes]

    def count(self, name):
        return sum(tag == name for tag, _ in self.tags)


def explain(project, claim):
    return project.run("explain", claim, "--full", env=no_provers(project)).text


def test_explain_gives_each_provers_definition_and_assumptions(checkout):
    text = explain(checkout, "kemtls/mutant/wfs2") + explain(checkout, "kemtls/mutual/server/3")
    text += explain(checkout, "kemtls/mutant/nonce-as-shared-secret")
    for part in (
        "LevelWfs2(variant, role, stage) <=>",
        "def AuthenticatedAt(variant, role, stage, later, Accept) {",
        "Definition SecretIf v as_role stage",
        "corrupt_party: [ !SecretKey($A, ~sk) ]",
        "open(key, seal(key, message)) = message",
        "unsealed(key, sealed(key, message)) = message",
        "no_party_is_corrupted:",
        "mutant       secret/ss_S-in-AHS",
        "server.spthy: <'ServerHello', ~server_nonce,  ->  <'ServerHello', ~ss_e,",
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
    packed = page.unpacked("files")
    [lines] = (packed["files"][key] for key in page.values("data-file"))
    assert "\n".join(packed["lines"][number] for number in lines) == REPLAY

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
    assert page.values("id")[:3] == ["failing", "envelope/message", "envelope/key"]
    assert page.source.index("<svg") < page.source.index('id="envelope/key"')
    assert "✓ reachable in tamarin; cached on" in page.text


def test_only_a_failure_counts_from_a_run_of_one_variant(checkout):
    checkout.append("models/tamarin/tls/primitives.spthy", "functions: edited/1\n")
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
    links = page.values("href")
    assert {href.removeprefix("#") for href in links} <= set(ids)
    assert sum(href.startswith("#cell:") for href in links) == len(workspace.files[0].cells)
    assert not page.values("src")
    assert str(checkout.folder) not in page.source + page.text


def test_the_page_is_the_same_from_any_number_of_processes(checkout):
    workspace = Workspace.open(checkout.folder / checkout.claims, PROVERS)
    assert report_page(workspace, gather(workspace, 1)) == report_page(
        workspace, gather(workspace, 3)
    )


def test_a_cell_has_only_its_value_unless_it_is_not_recorded_as_proved(tmp_path):
    project = Project.copy_of("table", tmp_path)
    assert Page(project).cells()[0] == ("warn", "? wfs1 a- not checked")
    plant(project, "two/plain/client/1/secrecy", "", verdict=Verdict.PROVED)
    page = Page(project)
    assert page.cells()[0] == ("good", "✓ wfs1 a- cached")
    assert "0 of 2 cells recorded as proved" in page.text
    record_all(project)
    page = Page(project)
    assert page.cells() == [("good", "✓ wfs1 a-"), ("good", "✓ wfs2 a-")]
    assert "No prover ran to make this page." in page.text
    assert "2 of 2 cells recorded as proved by tamarin" in page.text
    project.edit("model.spthy", "\nend", "\nrule more: [] --> []\nend")
    plant(project, "two/plain/client/2/secrecy", REPLAY)
    assert Page(project).cells() == [("warn", "? wfs1 a- stale"), ("bad", "✗ wfs2 a- fails")]


def hostile(project):
    project.edit("claims.toml", 'A message can be replayed."', f'{HOSTILE}"\nsource = "{HOSTILE}"')
    names = {"version": 1, "tamarin": {"roles": {HOSTILE: ["PC*"]}, "terms": {"<_, _>": HOSTILE}}}
    (project.folder / "claims.names.json").write_text(json.dumps(names))
    plant(project, "envelope/replay", REPLAY.replace("Owner(", r"Owner( '\</svg\>\<b\>',"))
    return Page(project)


def test_users_text_stays_text(project):
    page = hostile(project)
    assert (page.count("script"), page.count("img"), page.count("svg")) == (3, 0, 1)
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


PROBE = """<iframe width=375 height=700 src="report.html"></iframe><pre></pre><script>
const until = async test => { while (!test()) await new Promise(go => setTimeout(go, 20)) };
onload = async () => {
  const page = frames[0].document, body = page.getElementById("%s"), found = [];
  const seen = node => node.checkVisibility(), panel = body.closest(".panel");
  const fits = node => node.scrollWidth <= node.clientWidth;
  found.push(!seen(panel), fits(page.documentElement));
  page.querySelector(`td a[href="#${panel.id}"]`).click();
  await until(() => seen(panel));
  found.push(seen(body.previousSibling), !body.querySelector("svg"));
  frames[0].location.hash = body.id;
  await until(() => body.querySelector("svg"));
  const chart = body.querySelector("svg"), width = chart.viewBox.baseVal.width;
  const texts = [...chart.querySelectorAll("text")].map(text => text.getBBox());
  found.push(seen(chart), texts.every(text => text.x >= 0 && text.x + text.width <= width));
  for (const fold of body.querySelectorAll("details")) fold.open = true;
  found.push(fits(panel.lastChild), !page.images.length);
  let saved;
  frames[0].URL.createObjectURL = blob => (saved = blob, "#closed");
  frames[0].HTMLAnchorElement.prototype.click = () => {};
  body.querySelector("button").click();
  await until(() => saved);
  frames[0].dispatchEvent(new KeyboardEvent("keydown", {key: "Escape"}));
  await until(() => !seen(panel));
  document.querySelector("pre").textContent = `found ${found.map(Number).join("")} ${saved.size}`;
};
</script>"""


@pytest.mark.skipif(CHROMIUM is None, reason="not checked here: no Chromium")
def test_in_a_browser_at_phone_width_a_cell_opens_to_its_chart_and_its_trace(checkout, tmp_path):
    claim = "kemtls/tight/mutual/server/3/secrecy"
    raw = SAMPLES["tamarin", "kemtls/over-claim/3/stage-6"]
    checkout.edit(checkout.claims, "stage 3 key is not wfs2", HOSTILE + "x" * 200)
    plant(checkout, claim, raw)
    checkout.record.unlink()
    Page(checkout)
    probe = checkout.folder / "probe.html"
    probe.write_text(PROBE % claim)
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files"]
    options += ["--disable-background-networking", f"--user-data-dir={tmp_path / 'profile'}"]
    done = subprocess.run(
        [CHROMIUM, *options, "--virtual-time-budget=86400000", "--dump-dom", probe.as_uri()],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert f"found 11111111 {len(raw.encode())}<" in done.stdout, done.stdout + done.stderr
