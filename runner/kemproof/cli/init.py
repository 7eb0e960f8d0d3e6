"""`kemproof init`: claims for the lemmas that have none."""

import contextlib
import json
import os
import re
from argparse import Namespace
from collections.abc import AsyncIterator
from pathlib import Path

from kemproof.base.console import outlasting_its_reader, say
from kemproof.base.errors import Exit, InputError
from kemproof.base.files import locked, read_bytes, read_text, shown, write_bytes, write_text
from kemproof.base.git import git
from kemproof.base.text import count, listed
from kemproof.base.toml_reader import Table
from kemproof.claims import writer
from kemproof.claims.reader import read_claims
from kemproof.claims.types import Limits
from kemproof.claims.verdict import Verdict
from kemproof.cli.init_models import Chosen, choose
from kemproof.cli.setup import set_up
from kemproof.engine.outcome import Outcome
from kemproof.engine.prove import run_interruptibly
from kemproof.engine.prover import Found
from kemproof.engine.scheduler import Scheduler, usable_cores
from kemproof.engine.survey import Survey, Tell, survey_all
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.report.command_line import command_line
from kemproof.report.draft import Draft
from kemproof.report.progress import Progress
from kemproof.report.workflow import workflow

SEARCH_SECONDS = 60
"""The default cap on a process of a prover whose search may never end."""
TOTAL_SECONDS = 900
WORKFLOW = Path(".github/workflows/kemproof.yml")
_ACTION = r"\./[\w./-]*|[\w.-]+/[\w./-]+@[\w./-]+"


def init_command(args: Namespace) -> Exit:
    _refuse_what_cannot_be_written(args)
    root = _repository(args) if args.workflow else None
    saved = read_bytes(args.output) if args.update else None
    earlier = read_claims(Table.read(args.output), PROVERS) if args.update else None
    protocol = earlier.protocol if earlier else _protocol(args)
    text = read_text(args.output) if earlier else f"{writer.heading(protocol)}\n"
    chosen = choose(args, text, earlier.evidence if earlier else [])
    draft = Draft(protocol, set(earlier.claims if earlier else ()), text, args.accept_assumptions)
    with outlasting_its_reader():
        for one, survey in zip(chosen, _surveyed(args, chosen), strict=True):
            draft.add(survey, one.table)
        for note in draft.notes:
            say(f"\n{note}")
        if draft.blocks:
            _write(args.output, saved, text, draft.blocks)
        if root and args.output.exists():
            _write_workflow(args, root)
        say(f"\n{_ending(args, draft)}")
    if draft.needs_a_person:
        return Exit.FAILED
    decided = any(verdict.decisive for verdict in draft.verdicts)
    return Exit.OK if decided or earlier else Exit.NOT_CHECKED


def _refuse_what_cannot_be_written(args: Namespace) -> None:
    output = shown(args.output)
    if not args.update and os.path.lexists(args.output):
        raise InputError(f"{output} exists; add to it with --update, or name another with --output")
    if not (args.models or args.update):
        raise InputError("name a model, or add --update for those that the claims file has")
    if args.update and args.protocol:
        raise InputError(f"--protocol is for a new file, and {output} has its own")
    target = args.output if args.update else args.output.parent
    if not os.access(target, os.W_OK):
        raise InputError(f"{shown(target)} does not exist, or cannot be written")


def _repository(args: Namespace) -> Path:
    if not re.fullmatch(_ACTION, args.workflow):
        raise InputError(
            "--workflow takes where kemproof's action is: OWNER/REPOSITORY@REF or ./PATH"
        )
    outside = f"--workflow needs {shown(args.output)} to be in a git repository"
    root = Path(git(args.output.parent, outside, "rev-parse", "--show-toplevel"))
    if os.path.lexists(root / WORKFLOW):
        raise InputError(f"{shown(root / WORKFLOW)} exists; drop --workflow, or delete that file")
    return root


def _protocol(args: Namespace) -> str:
    first, *others = args.models
    default = args.output.resolve().parent.name if others else first.name.partition(".")[0]
    if args.protocol and args.protocol != writer.new_name(args.protocol):
        raise InputError("--protocol must be made of letters, digits, `.`, `_` and `-`")
    return writer.new_name(args.protocol or default)


def _surveyed(args: Namespace, chosen: list[Chosen]) -> list[Survey]:
    provers = {one.prover: None for one in chosen}
    installations = {prover: set_up(prover, args.install) for prover in provers}
    surveys = []
    for one in chosen:
        default = SEARCH_SECONDS if one.prover.finds_traces else Limits.seconds
        limits = Limits(args.timeout or default, args.memory or Limits.memory_mib)
        surveys.append(
            Survey(one.prover, installations[one.prover], one.model, limits, one.claimed)
        )
    scheduler = Scheduler(args.jobs or usable_cores())
    progress = _progress(surveys, scheduler)
    run_interruptibly(
        survey_all(surveys, scheduler, progress, seconds=args.total, use_cache=not args.no_cache)
    )
    return surveys


@contextlib.asynccontextmanager
async def _progress(surveys: list[Survey], scheduler: Scheduler) -> AsyncIterator[Tell]:
    async with Progress(lambda: sum(len(one.lemmas) for one in surveys), scheduler) as progress:

        def tell(survey: Survey, found: Found, outcome: Outcome) -> None:
            verdict = outcome.verdict
            mark = "ok" if verdict.decisive else "open" if verdict.is_open else "FAIL"
            name = f"{survey.model.file.name}: {found.label or found.lemma}"
            progress.count(mark, name, survey.prover.name, outcome)

        yield tell


def _write(path: Path, saved: bytes | None, text: str, blocks: list[str]) -> None:
    """What a person wrote stays byte for byte, and the rest follows in the same encoding."""
    addition = ("" if text.endswith("\n") else "\n") + "".join(f"\n{block}\n" for block in blocks)
    read_claims(Table.parse(path, text + addition), PROVERS)
    encoding = json.detect_encoding(saved or b"")
    start = text if saved is None else saved.decode(encoding)
    addition = addition.replace("\n", "\r\n") if "\r\n" in start else addition
    with locked(path.resolve().parent):
        if (read_bytes(path) if os.path.lexists(path) else None) != saved:
            raise InputError(
                f"{shown(path)} was saved while the provers ran; run this again with --update"
            )
        write_bytes(path, (start + addition).encode(encoding))


def _write_workflow(args: Namespace, root: Path) -> None:
    workspace = Workspace.open(args.output, PROVERS)
    checks = [one for one in workspace.evidence if not (one.slow or one.undecided)]
    seconds = sum(workspace.estimate(one).seconds for one in checks)
    claims = os.path.relpath(args.output.resolve(), root)
    write_text(_repository(args) / WORKFLOW, workflow(args.workflow, claims, seconds, len(checks)))
    say(f"\nwrote {shown(root / WORKFLOW)}")


def _ending(args: Namespace, draft: Draft) -> str:
    output, claims = shown(args.output), draft.verdicts.total()
    if not draft.blocks:
        return f"{output} is as it was" if args.update else f"{output} was not written"
    tally = f": {listed(list(draft.tally()))}" if claims else ""
    lines = [f"wrote {count(claims, 'claim')} to {output}{tally}"]
    if draft.verdicts[Verdict.ATTACK] or draft.verdicts[Verdict.UNREACHABLE]:
        lines.append(
            "Each claim expects today's verdict, a bad one too. Read them before you commit."
        )
    if draft.unconfirmed:
        lines.append(
            f"Accept each assumption in {output}, or all with --update --accept-assumptions."
        )
    return "\n".join([*lines, f"To check them: {command_line(['prove'], args.output)}"])
