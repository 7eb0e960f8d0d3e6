"""Reads the steps of a tutorial from its Markdown, and carries them out in a copy of the checkout.

A `diff` block is an edit. In a `console` block, a line that starts with `$` is a command, which
must succeed unless it ends in `# fails`. The lines below it are whole lines of its output, in
order, with `...` for any text. An `sh` block is not run.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass

from support import ROOT

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FOLDERS = (
    "hacspec",
    "extracted",
    "vectors",
    "claims",
    "models",
    "proofs",
    "runner/kemproof",
    "docs",
)
FILES = (".gitignore", "Makefile", "Cargo.toml", "Cargo.lock", "kemproof")


def shell(folder, command, given=""):
    # Run from a git hook or from make, this would inherit their repository and their options.
    inherited = ("GIT_", "MAKE", "ARGS", "PROTOCOL", "VARIANT", "CARGO_TARGET_DIR")
    env = {name: value for name, value in os.environ.items() if not name.startswith(inherited)}
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=env | {"CARGO_TERM_COLOR": "never"},
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
    )


@dataclass(frozen=True)
class Edit:
    patch: str

    def carry_out(self, folder):
        done = shell(folder, "git apply --unidiff-zero", self.patch)
        assert done.returncode == 0, done.stdout


@dataclass(frozen=True)
class Command:
    line: str
    quoted: tuple[str, ...] = ()

    def carry_out(self, folder):
        done = shell(folder, self.line)
        shown = f"$ {self.line}\n{done.stdout}"
        assert "Traceback" not in done.stdout, shown
        assert (done.returncode != 0) == self.line.endswith("# fails"), shown
        unread = iter(done.stdout.splitlines())
        for quote in self.quoted:
            pattern = ".*".join(map(re.escape, quote.strip().split("...")))
            found = any(re.fullmatch(pattern, line.strip()) for line in unread)
            assert found, f"the page quotes {quote!r}, but got:\n{shown}"


def steps_in(markdown):
    steps = []
    for kind, text in FENCE.findall(markdown):
        assert kind in ("diff", "console", "sh"), f"a block of the unknown kind {kind!r}"
        if kind == "diff":
            steps.append(Edit(text))
        elif kind == "console":
            before, *commands = re.split(r"^\$ ", text, flags=re.MULTILINE)
            assert not before, f"output with no command: {before!r}"
            for command in commands:
                line, *quoted = command.splitlines()
                steps.append(Command(line, tuple(quoted)))
    return steps


def commit(folder):
    author = "-c user.name=test -c user.email=test@example.org"
    options = "--quiet --allow-empty --no-gpg-sign --no-verify --message Save"
    Command(f"git add --all && git {author} commit {options}").carry_out(folder)


def clone_into(folder):
    """A repository whose one commit is the checkout as it now stands."""
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name)
    for name in FILES:
        shutil.copy(ROOT / name, folder)
    Command("git init --quiet").carry_out(folder)
    commit(folder)


def borrow_dependencies(folder):
    """Copies what Cargo has built of other people's crates. Ours are built from the copy."""
    ours = shutil.ignore_patterns(
        *("*kemtls*", "*kem?spec*", "*pop*", "*tls*spec*", "*pqwg*", "*message?fields*"),
        *("*enrolment*", "*bcns15*", "*ring?lwe*"),
    )

    def needless(parent, names):
        programs = [name for name in names if "." not in name and parent.endswith("deps")]
        return {*ours(parent, names), *programs}

    for name in ("target/debug/.fingerprint", "target/debug/build", "target/debug/deps"):
        if (ROOT / name).is_dir():
            shutil.copytree(str(ROOT / name), folder / name, ignore=needless)
