"""A run for GitHub Actions: the job's summary, and marks on the lines of the diff."""

import html
import os
from collections.abc import Iterator
from pathlib import Path

from kemproof.base.files import Place
from kemproof.base.text import count, plain
from kemproof.claims.verdict import Verdict
from kemproof.engine.results import Result, Run
from kemproof.engine.workspace import Workspace
from kemproof.report.caveats import assuming
from kemproof.report.standing import MARKS
from kemproof.report.summary import failure, last_line
from kemproof.report.table import run_table

_MOST_BYTES = 900_000
"""GitHub drops a summary of more than 1 MiB."""
_MOST_UNFOLDED = 50


def annotations(workspace: Workspace, run: Run, root: Path) -> Iterator[str]:
    """Workflow commands. `root` is the repository's folder."""

    def mark(level: str, place: Place, title: str, message: str) -> str:
        where = {"file": os.path.relpath(place.file, root), "line": place.line, "title": title}
        properties = (f"{key}={_escaped(str(one), ':,')}" for key, one in where.items() if one)
        return f"::{level} {','.join(properties)}::{_escaped(message)}"

    for result in (one for one in run.results if one.failed):
        heading, *lines = failure(workspace, result)
        title = heading.removeprefix("FAIL ")
        yield mark("error", workspace.place(result.evidence), title, "\n".join(lines))
    for one in run.unlisted:
        yield mark("error", one.place, f"{one.lemma}: {Verdict.UNLISTED}", "No claim lists it.")
    for result in [] if run.what_if else run.stale:
        title = f"{result.evidence.claim}: the proof record is stale"
        yield mark("error", workspace.place(result.evidence), title, str(result.stale))
    for result in (one for one in run.results if one.undecided):
        title = f"{result.evidence.claim}: {Verdict.UNDECIDED}"
        yield mark("warning", workspace.place(result.evidence), title, "It is not proved.")


def _escaped(text: str, more: str = "") -> str:
    return "".join(f"%{ord(one):02X}" if one in f"%\n{more}" else one for one in plain(text))


def job_summary(workspace: Workspace, run: Run) -> str:
    """HTML blocks with no blank line, so that nothing in them is read as Markdown."""
    wrong = [one for one in run.results if one.failed or one.undecided or one.stale]
    others = [one for one in run.results if not (one.failed or one.undecided or one.stale)]
    unlisted = [
        _row(MARKS["bad"], one.lemma, one.prover, Verdict.UNLISTED, "No claim lists it.")
        for one in run.unlisted
    ]
    first = unlisted + [_of(workspace, one) for one in sorted(wrong, key=lambda it: not it.failed)]
    rest = [_of(workspace, one) for one in others]
    grid = "\n".join(run_table(workspace, run))
    blocks = [
        f"<h3>{_text(last_line(run))}</h3>",
        grid and f"<pre>{html.escape(plain(grid))}</pre>",
    ]
    room = _MOST_BYTES - len(grid.encode())
    if len(rest) <= _MOST_UNFOLDED:
        blocks.append(_table(first + rest, room))
    else:
        blocks.append(_table(first, room // 2))
        heading = f"<summary>{count(len(rest), 'other check')}</summary>"
        blocks.append(f"<details>{heading}\n{_table(rest, room // 2)}\n</details>")
    return "\n\n".join(filter(None, blocks)) + "\n\n"


def _of(workspace: Workspace, result: Result) -> str:
    evidence, outcome = result.evidence, result.outcome
    good = "attack" if evidence.expected.is_attack else "good"
    kind = "bad" if result.failed else good if result.passed and not result.stale else "warn"
    verdict = (
        f"{result.words}, where {evidence.expected} is claimed" if result.failed else result.words
    )
    verdict = f"{Verdict.UNDECIDED} ({verdict})" if result.undecided else verdict
    verdict += f", {assuming(result.assumptions)}" if result.assumptions else ""
    verdict += f"; cached on {outcome.cached_on}" if outcome and outcome.cached_on else ""
    verdict += f"; {result.stale}" if result.stale else ""
    sentence = workspace.claims[evidence.claim].sentence
    return _row(MARKS[kind], evidence.claim, evidence.prover, verdict, sentence)


def _text(text: str) -> str:
    return html.escape(plain(" ".join(text.split())))


def _row(mark: str, name: str, *others: str) -> str:
    cells = [mark, f"<code>{_text(name)}</code>", *map(_text, others)]
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _table(rows: list[str], room: int) -> str:
    kept = []
    for row in rows:
        room -= len(row.encode()) + 1
        if room < 0:
            break
        kept.append(row)
    heads = "".join(f"<th>{one}</th>" for one in ("", "claim", "prover", "verdict", "sentence"))
    more = [f"<p>{count(len(rows) - len(kept), 'more row')} in the log.</p>"] if room < 0 else []
    return "\n".join([f"<table><tr>{heads}</tr>", *kept, "</table>", *more]) if rows else ""
