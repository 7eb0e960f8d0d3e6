"""Models that go through m4, cpp or a command of their own."""

import shutil

import pytest

from kemproof.base.errors import KemproofError
from kemproof.base.files import Place
from kemproof.engine.preprocessing import preprocess
from small_models import LOCKER, LOCKER_VERDICTS, TICKET, TICKET_VERDICTS
from support import Project, needs_m4, needs_proverif, needs_tamarin

needs_cpp = pytest.mark.skipif(not shutil.which("cpp"), reason="not checked here: no cpp")


@pytest.mark.parametrize(
    ("program", "include"),
    [
        pytest.param("m4", "include(parts/two)", marks=needs_m4),
        pytest.param("cpp", '#include "parts/two"', marks=needs_cpp),
    ],
)
def test_each_line_is_traced_to_its_source(tmp_path, program, include):
    files = {"one": f"first\n{include}\nlast\n", "parts/two": "\ufeff\r\ninner\r\n"}
    folder = Project.of(tmp_path, files).folder
    output = preprocess((program,), folder / "one")
    origins = dict(zip(output.text.split("\n"), output.origins, strict=True))
    assert {line: place for line, place in origins.items() if line} == {
        "first": Place(folder / "one", 1),
        "inner": Place(folder / "parts/two", 2),
        "last": Place(folder / "one", 3),
    }


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("no-such-program",), "cannot be run"),
        (("sh", "-c", "echo half; echo the cause >&2; exit 3"), "status 3\nthe cause"),
        (("yes",), "more than the limit of 16 MiB"),
    ],
)
def test_a_command_that_prints_no_whole_model_is_named(tmp_path, command, cause):
    with pytest.raises(KemproofError, match=cause):
        preprocess(command, tmp_path / "model")


@needs_tamarin
@needs_m4
def test_the_sources_are_what_the_record_is_about(tmp_path):
    head, lemmas = TICKET.replace("Out(~code)", "Out(SENT)").split("\n\n", 1)
    main = f"changequote(<!,!>)\ninclude(sent.m4i)\n{head}\ninclude(lemmas.m4i)"
    files = {"ticket.spthy": main, "sent.m4i": "define(SENT, ~code)", "lemmas.m4i": lemmas}
    project = Project.of(tmp_path, files)
    assert project.run("init", "ticket.spthy").status == 0
    assert project.prove("--update-record").verdicts == TICKET_VERDICTS
    project.append("sent.m4i", "\n// a comment\n")
    assert project.run("doctor").status == 0
    project.edit("sent.m4i", "~code", "~pin")
    assert project.run("doctor").status == 1
    row = project.prove().rows["pin_is_secret"]
    assert (row["verdict"], row["file"], row["line"]) == ("attack", "lemmas.m4i", 5)
    project.edit("lemmas.m4i", "lemma punched:", "lemma punched")
    assert "lemmas.m4i:10:" in project.prove().text
    (project.folder / "sent.m4i").unlink()
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert "sent.m4i" in ran.text


@needs_proverif
@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        pytest.param("locker.mpv", "#define SENT code\n", [], marks=needs_cpp),
        pytest.param("locker.m4.pv", "", ["--preprocess", "m4 -DSENT=code"], marks=needs_m4),
        pytest.param("locker.pcv", "ifdef(`ProVerif', `define(SENT, code)')", [], marks=needs_m4),
    ],
)
def test_proverif_gets_what_the_preprocessor_prints(tmp_path, name, start, words):
    project = Project.of(tmp_path, {name: start + LOCKER.replace("net, code", "net, SENT")})
    assert project.run("init", name, *words).status == 0
    assert project.prove("--no-cache").verdicts == LOCKER_VERDICTS
    project.edit(name, "event Locked(pin)", "event Lacked(pin)")
    assert f"{name}:{12 + start.count(chr(10))}: " in project.prove().text
