"""Writing a file loses nothing, and a full or closed output is told plainly."""

import json
import os
import resource
import signal
import stat
import subprocess

import pytest

from support import Project, needs_coq

needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
WRITERS = [
    ("prove", "--json"),
    ("prove", "--junit"),
    ("prove", "--verdicts"),
    ("report", "--output"),
]


def write(project, writer, name):
    return project.run(*writer, name, env=project.without_provers())


def run(project, *words, **options):
    done = subprocess.run(
        project.command(*words),
        cwd=project.folder,
        stderr=subprocess.PIPE,
        text=True,
        timeout=900,
        **options,
    )
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture
def proofs(tmp_path):
    return Project.copy_of("coq", tmp_path)


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_written_through(project, writer, link):
    target = project.folder / "target"
    target.touch()
    link(target, project.folder / "link")
    write(project, writer, "link")
    assert target.samefile(project.folder / "link")
    assert target.read_text()


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_of_the_same_kind_is_replaced_and_keeps_its_mode(project, writer, mode):
    output = project.folder / "output"
    status = write(project, writer, "output").status
    project.append("output", "old")
    output.chmod(mode)
    assert write(project, writer, "output").status == status != 2
    assert not output.read_text().endswith("old")
    assert stat.S_IMODE(output.stat().st_mode) == mode


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("text", ["theory Mine begin end", '{"version": 1}', "<!doctype html>"])
def test_a_file_of_another_kind_is_kept(project, writer, text):
    (project.folder / "mine").write_text(text)
    ran = write(project, writer, "mine")
    assert (ran.status, (project.folder / "mine").read_text()) == (2, text)
    assert "mine exists, and is not" in ran.text


def test_a_chart_replaces_only_a_chart(checkout):
    chart = ("chart", "kemtls/replay/pdk-sauth", "--output")
    assert [write(checkout, chart, "chart.svg").status for _ in range(2)] == [0, 0]
    (checkout.folder / "logo.svg").write_text("<svg/>")
    assert write(checkout, chart, "logo.svg").status == 2


@needs_coq
def test_json_on_standard_output_is_alone_there(proofs):
    done = run(proofs, "prove", "--json", "/dev/stdout", stdout=subprocess.PIPE)
    assert json.loads(done.stdout)["exit_status"] == done.returncode == 0
    assert "OK: 3 as claimed" in done.stderr


@needs_coq
def test_a_linked_record_stays_linked(proofs, tmp_path):
    assert proofs.prove("--update-record", "--only", "double/four").status == 0
    proofs.record.symlink_to(proofs.record.rename(tmp_path / "elsewhere.json"))
    assert proofs.prove("--update-record").status == 0
    assert len(json.loads((tmp_path / "elsewhere.json").read_text())["entries"]) == 3


@needs_coq
def test_a_closed_pipe_does_not_cost_the_files(proofs):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(proofs, "prove", "--json", "out.json", "--update-record", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(json.loads((proofs.folder / "out.json").read_text())["results"]) == 3
    assert proofs.record.exists()


@needs_full_device
@pytest.mark.parametrize("command", ["prove", "table", "list", "doctor"])
def test_a_full_standard_output_is_an_error(checkout, command):
    with open("/dev/full", "w") as full:
        done = run(checkout, command, stdout=full, env=checkout.without_provers())
    assert done.returncode == 2
    assert "cannot write to standard output: No space left" in done.stderr


@needs_full_device
def test_a_report_that_cannot_be_written_does_not_cost_the_other(project):
    ran = write(project, ("prove", "--json", "out.json", "--junit"), "/dev/full")
    assert ran.status == 2
    assert "/dev/full: cannot write it: No space left" in ran.text
    assert json.loads((project.folder / "out.json").read_text())["results"]


@needs_coq
def test_a_temporary_folder_with_no_room_is_named(proofs):
    def allow_tiny_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

    done = run(proofs, "prove", stdout=subprocess.PIPE, preexec_fn=allow_tiny_files)
    assert done.returncode == 2
    assert "cannot write in the temporary folder" in done.stderr


@pytest.mark.parametrize("name", ["claims.toml", "claims.record.json", "parts/rules.spthy"])
def test_a_file_past_the_limit_is_refused(project, name):
    with (project.folder / name).open("ab") as file:
        file.truncate(1 << 32)
    ran = project.run("doctor")
    assert ran.status == 2
    assert f"{name}: it is larger than the limit of 16 MiB" in ran.text
