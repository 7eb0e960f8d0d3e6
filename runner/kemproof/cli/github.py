"""What `prove --github` does beyond a plain run."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

from kemproof.base.console import say
from kemproof.engine.results import Run
from kemproof.engine.workspace import Workspace
from kemproof.report.github import annotations, job_summary


@contextlib.contextmanager
def without_workflow_commands() -> Iterator[None]:
    """So that no line of a model or a claim is taken for one."""
    token = uuid.uuid4().hex
    say(f"::stop-commands::{token}")
    try:
        yield
    finally:
        say(f"::{token}::")


def tell_github(workspace: Workspace, run: Run) -> None:
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    for line in annotations(workspace, run, root):
        say(line)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as file:
            file.write(job_summary(workspace, run))
