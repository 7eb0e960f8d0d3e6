"""From samples to ratios, files and the report. No test here times anything."""

import json
import sys
from html import escape
from xml.etree import ElementTree

import pytest
from hypothesis import given

from damage import damaged
from kembench import __main__ as driver
from kembench.instructions import counts_in
from kembench.tables import tables_of
from kembench.targets import targets_of
from kembench.text import lines_of
from kemproof.base.errors import InputError
from kemproof.report.benchmarks.plot import standalone_plot
from kemproof.report.benchmarks.results import Results, Spread, load_results

HOSTILE = "<script>alert(1)</script> & \x1b[2J"
ML_DSA = "rustls, ML-KEM-768, ML-DSA-65"

# The machine is twice as slow in the second round, and three times in the third.
COSTS = {
    "ml-kem-768": {
        "ours, fast": [10, 10, 5],
        "quick to generate": [1, 15, 15],
        HOSTILE: [20, 10, 10],
    },
    "dagger": {"ours, AVX2": [20, 20, 22]},
    "handshake": {"ours, sauth": [20, 80, 6000, 2000], ML_DSA: [100, 90, 9000, 1000]},
}
SAMPLES = {
    table: {name: [[pace * x for x in row] for pace in (1, 2, 3)] for name, row in rows.items()}
    for table, rows in COSTS.items()
}
RESULTS = Results("2026-01-01", HOSTILE, False, tables_of(SAMPLES), targets_of(SAMPLES))


def test_a_ratio_is_taken_within_each_round_and_against_the_cheapest_peer():
    found = [(one.outcome, one.ratio, one.against) for one in RESULTS.targets if one.ratio]
    assert found == [
        ("met", Spread(0.2, 0.2, 0.2), ""),
        ("met", Spread(1, 1, 1), HOSTILE),
        ("met", Spread(40 / 60, 40 / 60, 40 / 60), HOSTILE),
        ("missed", Spread(2, 2, 2), "quick to generate"),
    ]


def test_a_target_that_was_not_measured_is_not_met():
    lines = list(lines_of(RESULTS))
    assert lines[-1].strip() == "3 of 10 targets met"
    assert sum(line.strip().startswith("not measured") for line in lines) == 6


def test_the_ring_lwe_target_needs_the_authors_code_and_takes_its_fastest_build():
    rows = {"ours": [[1, 2, 1]]}
    assert targets_of({"ring-lwe": rows})[-1].outcome == "not measured"
    rows |= {"rlwekex, slow.so": [[9, 9, 9]], "rlwekex, fast.so": [[2, 2, 1]]}
    target = targets_of({"ring-lwe": rows})[-1]
    assert (target.outcome, target.against) == ("missed", "rlwekex, fast.so")


def test_a_table_has_the_median_the_quartiles_and_the_ratio_to_the_best_peer():
    table = RESULTS.tables[0]
    ours, peer, _ = table.rows
    assert ours.cells[0] == Spread(20, 15, 25)
    assert [table.to_best_peer(ours, column) for column in range(3)] == [10, 1, 0.5]
    assert table.to_best_peer(peer, 0) is None


def test_a_published_figure_is_no_peer_and_a_higher_rate_is_better():
    near, loopback = tables_of(
        {
            "near": {"ours, sauth": [[1, 2, 3]]},
            "loopback": {"ours": [[8] * 5], "slow": [[2] * 5], "fast": [[4] * 5]},
        }
    )
    assert {row.kind for row in near.rows[1:]} == {"published"}
    assert near.to_best_peer(near.rows[0], 0) is None
    assert loopback.to_best_peer(loopback.rows[0], 0) == 2


def test_a_published_row_follows_ours_and_a_size_that_differs_is_named():
    rows = {
        "ours, KKDD sauth": [[5556, 5556, 6000, 30, 90]],
        "ours, NNFF sauth": [[3485, 3450, 4000, 30, 90]],
    }
    (table,) = tables_of({"paper": rows})
    names = ["ours, KKDD sauth", "published: KKDD sauth", "ours, NNFF sauth"]
    assert [row.name for row in table.rows[:3]] == names
    same, others = table.note.split(" 1 of 21 rows have the papers' size; not ")
    assert "690" in same
    assert "NNFF sauth or" in others
    assert "KKDD sauth or" not in others


DUMP = """\
events: Ir
fn=main
0 1000
fn=bench::sampling::first_column'main
0 3
cfn=work'bench::sampling::first_column'main
calls=2 0
0 540
0 4
fn=work'bench::sampling::first_column'main
0 40
fn=sha2::sha256::compress256'work'bench::sampling::first_column'main
0 500
fn=work'bench::sampling::third_column'main
0 60
totals: 1607
"""


def test_instructions_count_once_and_for_the_column_that_they_are_under():
    assert counts_in(DUMP.splitlines()) == ([47, 0, 60], [500, 0, 0])
    (table,) = tables_of({"handshake-instructions": {"ours, sauth": [[1, 2, 3, 4]]}})
    assert [column.name for column in table.columns][1:3] == ["client", "server in SHA-256"]


def test_a_run_says_that_valgrind_is_absent(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    arguments = [f"--programs={tmp_path}", f"--output={tmp_path}", "--part=instructions"]
    monkeypatch.setattr(sys, "argv", ["", *arguments])
    assert driver.main() == 0
    printed = capsys.readouterr().out
    assert "Valgrind is absent" in printed
    assert printed.endswith("0 of 15 targets met\n")


def test_an_absent_prover_leaves_a_gap():
    (table,) = tables_of({"proofs": {"kemtls sauth": [[None, None, 3.0, None]]}})
    assert table.rows[0].cells == (None, None, Spread(3, 3, 3), None)
    texts = ElementTree.fromstring(standalone_plot(table)).findall(".//{*}text")
    assert [text.text for text in texts] == ["Coq (s)", "kemtls sauth", "3"]


def test_the_file_reads_back_whole(tmp_path):
    (tmp_path / "bench.json").write_text(RESULTS.as_json())
    assert load_results(tmp_path / "bench.json") == RESULTS


@given(damaged(json.loads(RESULTS.as_json())))
def test_a_damaged_file_is_refused_or_drawn(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(document))
    try:
        results = load_results(path)
    except InputError as error:
        refusal = str(error)
    else:
        refusal = None
        assert list(lines_of(results))[-1].endswith("targets met")
        for table in results.tables:
            ElementTree.fromstring(standalone_plot(table))
    assert refusal is None or "damaged.json" in refusal


def test_the_report_shows_targets_and_plots_and_keeps_text_as_text(project):
    (project.folder / "bench.json").write_text(RESULTS.as_json())
    assert project.run("report").status == 0
    assert "Benchmarks" not in (project.folder / "report.html").read_text()
    assert project.run("report", "--bench", "bench.json").status == 0
    page = (project.folder / "report.html").read_text()
    assert "3 of 10 targets met" in page
    assert page.count('<svg xmlns="http://www.w3.org/2000/svg" role="img" width="560"') == 3
    assert "<script>alert" not in page
    assert escape("<script>alert(1)</script>") in page


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--bench", "absent.json"], "absent.json: cannot read it"),
        (["--bench", "bench.json", "--output", "bench.json"], "is an input"),
    ],
)
def test_the_report_refuses_and_overwrites_nothing(project, words, complaint):
    (project.folder / "bench.json").write_text(RESULTS.as_json())
    ran = project.run("report", *words)
    assert (ran.status, complaint in ran.text) == (2, True)
    assert (project.folder / "bench.json").read_text() == RESULTS.as_json()


def test_a_measurement_that_fails_leaves_the_last_results(tmp_path, monkeypatch, capsys):
    (tmp_path / "bench.json").write_text("earlier")
    monkeypatch.setattr(sys, "argv", ["", f"--programs={tmp_path}", f"--output={tmp_path}"])
    assert driver.main() != 0
    assert "cannot run" in capsys.readouterr().err
    assert (tmp_path / "bench.json").read_text() == "earlier"
