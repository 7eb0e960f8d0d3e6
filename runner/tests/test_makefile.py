"""The front door."""

import subprocess

import pytest

from support import ROOT


@pytest.mark.parametrize(
    ("version", "refused"),
    [("1.63.0", True), ("1.9.0", True), ("1.89.0", False), ("1.100.1", False)],
)
def test_an_old_rust_is_named(version, refused):
    cargo = f"CARGO=echo cargo {version}"
    done = subprocess.run(["make", "rust", cargo], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode != 0) == refused
    assert (f"needs Rust 1.89 or newer, and found {version}" in done.stderr) == refused
