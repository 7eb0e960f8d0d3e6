"""`table --compare`."""

import json

import pytest

from support import Project

RUN = {"variant": "plain", "role": "client", "accepts": [2, 5], "data_stage": 2, "sends": 6}


@pytest.fixture
def table(tmp_path):
    project = Project.copy_of("table", tmp_path)
    project.edit("claims.toml", "[table]\n", '[table]\nflights = "flights.json"\n')
    project.edit("claims.toml", 'level = "wfs1" }', 'level = "wfs1", auth_at = 2 }')
    write(project, RUN)
    return project


def write(project, *runs):
    (project.folder / "flights.json").write_text(json.dumps({"version": 1, "runs": runs}))


def words(ran):
    return [" ".join(line.split()) for line in ran.text.splitlines()]


def test_a_row_that_is_not_in_the_record_is_not_shown_as_proved(table):
    ran = table.run("table", "--compare")
    assert ran.status == 0
    assert words(ran)[:5] == [
        "two/plain",
        "client may send at ? 3",
        "at the level ? wfs2",
        "fs at ? never",
        "authenticated at ? 2.5, up to stage 1",
    ]


def test_the_json_has_the_same(table):
    [role] = json.loads(table.run("table", "--compare", "two/plain", "--json").text)["roles"]
    assert (role["sends"], role["level"], role["proved_by"]) == (3, "wfs2", [])
    assert role["upgrades"] == {"fs": None, "auth": {"round_trips": 2.5, "stage": 1}}


def test_a_file_with_a_byte_order_mark_and_crlf_reads_the_same(table):
    before, path = table.run("table", "--compare").text, table.folder / "flights.json"
    text = json.dumps(json.loads(path.read_text()), indent=1)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert table.run("table", "--compare").text == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"role": "server"}, "runs[0]: the table has no row for the plain server"),
        ({"accepts": [2]}, "runs[0].accepts: expected a time for each stage up to 2"),
        ({"data_stage": 3}, "runs[0].data_stage: the table has no cell for this stage"),
        ({"sends": -1}, "runs[0].sends: expected a number from 0 up"),
    ],
)
def test_flights_that_do_not_fit_the_table_are_refused(table, change, cause):
    write(table, RUN | change)
    ran = table.run("table", "--compare")
    assert ran.status == 2
    assert cause in ran.text


@pytest.mark.parametrize(
    ("more", "cause"),
    [(["two/plane"], "did you mean `two/plain`?"), (["--latex"], "--compare has no --latex")],
)
def test_a_wrong_request_is_refused(table, more, cause):
    ran = table.run("table", "--compare", *more)
    assert ran.status == 2
    assert cause in ran.text


def test_a_table_without_flights_cannot_be_compared(tmp_path):
    ran = Project.copy_of("table", tmp_path).run("table", "--compare")
    assert ran.status == 2
    assert "no [table] of these claims names its `flights`" in ran.text
