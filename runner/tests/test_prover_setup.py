"""Finding a prover, and what is said of one that cannot start. Every program here is a mock."""

import os
import shutil
from argparse import Namespace

import pytest

from kemproof.base.errors import Exit, ProverAbsentError
from kemproof.cli.setup import setup_command
from kemproof.provers import PROVERS
from kemproof.provers.easycrypt import install as easycrypt
from kemproof.provers.tamarin import install as tamarin

SHELL, COPY = shutil.which("sh"), shutil.which("cp")
WORDS = "error while loading shared libraries: libgmp.so.10"
BROKEN = f'echo "{WORDS}" >&2; exit 127'
PROGRAMS = {"tamarin": "tamarin-prover", "proverif": "proverif", "coq": "coqc"}


class Machine:
    """A PATH that holds only mocks, each of which notes its calls."""

    def __init__(self, folder):
        self.folder, self.log = folder / "bin", folder / "calls"
        self.folder.mkdir()
        self.log.touch()

    def add(self, name, script):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!{SHELL}\necho "{name} $*" >> "{self.log}"\n{script}\n')
        path.chmod(0o755)
        return path

    def calls(self, start):
        return [line for line in self.log.read_text().splitlines() if line.startswith(start)]


@pytest.fixture
def machine(tmp_path, monkeypatch, private_cache):
    machine = Machine(tmp_path)
    monkeypatch.setenv("PATH", str(machine.folder))
    monkeypatch.setenv("KEMPROOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(tamarin.platform, "system", lambda: "Darwin")  # so nothing is downloaded
    return machine


@pytest.fixture
def failed_setup(capsys):
    """What `kemproof setup` says of a prover that it cannot provide."""

    def run(prover):
        status = setup_command(Namespace(prover=[prover], registries_only=False))
        assert status is Exit.NOT_CHECKED
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("prover", PROVERS)
def test_a_program_that_cannot_start_shows_its_own_words(machine, failed_setup, prover):
    machine.add("maude", "echo 3.5.1")
    path = machine.add(PROGRAMS.get(prover, prover), BROKEN)
    assert f"{path} does not run: exit status 127\n  {WORDS}" in failed_setup(prover)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x7fELF for no machine", "another kind of machine"),
        (b"#!/no/such/loader\n", "the loader or interpreter that it names is missing"),
        (f"#!{SHELL}\nkill -KILL $$\n".encode(), "does not run: Killed"),
        (f"#!{SHELL}\necho hello\n".encode(), "does not give its version\n  hello"),
    ],
    ids=["architecture", "loader", "signal", "another program"],
)
def test_the_reason_is_given_where_a_program_has_no_words(machine, failed_setup, content, cause):
    machine.add("proverif", "").write_bytes(content)
    assert cause in failed_setup("proverif")


def test_the_hint_for_macos_trusts_the_tap_first(machine, failed_setup):
    said = failed_setup("tamarin")
    assert said.index("brew trust tamarin-prover/tap") < said.index("brew install")


@pytest.mark.parametrize("program", ["coqc", "rocq"])
def test_apt_is_not_called_for_a_coq_that_cannot_start(machine, failed_setup, program):
    machine.add("apt-get", "")
    machine.add(program, BROKEN)
    assert WORDS in failed_setup("coq")
    assert machine.calls("apt-get") == []


def test_nix_fetches_a_broken_proverif_once(machine, failed_setup):
    package = machine.add("package/bin/proverif", BROKEN).parents[1]
    machine.add("nix", f'for link; do :; done; "{COPY}" -R "{package}" "$link"')
    for _ in range(2):
        said = failed_setup("proverif")
        assert WORDS in said
        assert "To fetch it anew, delete" in said
    assert len(machine.calls("nix")) == 1


def test_docker_fetches_a_broken_image_once(machine, failed_setup):
    run = "echo exec format error >&2; exit 255"
    machine.add("docker", f'if [ "$1" = run ]; then {run}; fi; echo sha256:1234')
    for _ in range(2):
        assert "exec format error" in failed_setup("easycrypt")
    assert len(machine.calls("docker pull")) == 1


def test_an_image_that_docker_has_lost_is_fetched_again(machine):
    machine.add("docker", "echo sha256:1234")
    easycrypt.install(registries_only=False)
    machine.add("docker", 'case "$*" in *:1234) echo No such image >&2; exit 1;; esac; echo id')
    with pytest.raises(ProverAbsentError, match="No such image"):
        easycrypt.find()
    easycrypt.install(registries_only=False)
    assert easycrypt.find().image == "id"


ROCQ = "echo 'The Rocq Prover, version 9.2'"


def test_rocq_is_found_with_or_without_coqs_names(machine):
    rocq = machine.add("rocq", ROCQ)
    machine.add("coqc", ROCQ)
    found = PROVERS["coq"].find()
    assert (found.description, found.program("coqchk")) == ("Rocq 9.2", [str(rocq), "check"])
    machine.add("coqtop", ROCQ)
    coqchk = machine.add("coqchk", ROCQ)
    assert PROVERS["coq"].find().program("coqchk") == [str(coqchk)]


@pytest.mark.parametrize("version", ["8.15.2", "8.21+alpha", "10.0"])
def test_another_coq_is_refused_and_does_not_hide_rocq(machine, version):
    machine.add("coqc", f"echo 'The Coq Proof Assistant, version {version}'")
    with pytest.raises(ProverAbsentError, match="are supported") as error:
        PROVERS["coq"].find()
    assert "brew install rocq" in str(error.value)
    machine.add("rocq", ROCQ)
    assert PROVERS["coq"].find().version == "9.2"


@pytest.mark.parametrize(
    ("known", "named", "chosen"),
    [
        ("Z3@4.13.4, Z3@4.15.3, CVC5@1.1.2, CVC5@1.3.0", "Z3 CVC5", "Z3@4.13.4 CVC5@1.1.2"),
        ("Z3@4.13.4, Z3@4.15.3, CVC5@1.1.2", "", "Z3@4.13.4 CVC5@1.1.2"),
        ("Z3@4.13.4, Z3@4.15.3", "Z3@4.15 Alt-Ergo CVC5", "Z3@4.15 Alt-Ergo CVC5"),
        ("Z3@4.15.3", "Z3", "Z3@4.15.3"),
    ],
)
def test_a_bare_solver_is_the_tested_one_where_that_is_installed(machine, known, named, chosen):
    machine.add("easycrypt", f"echo git-hash: r2026.06; echo known provers: {known} >&2")
    assert easycrypt.find().chosen(named.split()) == chosen.split()
