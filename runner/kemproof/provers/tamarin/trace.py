"""Saves the trace that Tamarin finds for a lemma, and lists its steps."""

import shlex
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.base.files import write_text
from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.prover import Context, RunError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.capture import Capture
from kemproof.provers.tamarin.command import order_of, proof_options, run_tamarin, theory_options
from kemproof.provers.tamarin.output import parse_summary
from kemproof.provers.tamarin.source import without_helpers


async def find_trace(context: Context, snapshot: Snapshot, evidence: Evidence, folder: Path) -> str:
    capture, drawing = Capture(context.scratch), folder / "trace.dot"
    order = order_of(evidence.depth_first)
    options = proof_options(snapshot.model, [evidence.lemma], evidence.scenario, order)
    options.append(capture.option)
    flags = [*theory_options(snapshot.model), *(f"-D={flag}" for flag in evidence.scenario)]
    tamarin, *maude = context.installation.command
    copy = snapshot.write(folder / "model")
    browse = shlex.join([tamarin, "interactive", str(copy), *maude, *flags])
    try:
        finished = await run_tamarin(
            context, snapshot, options, label=evidence.lemma, limits=evidence.limits
        )
        results = parse_summary(finished.stdout)
    except RunError as error:
        raise KemproofError(f"{error}\nTo search by hand: {browse}") from error
    verdict = results[evidence.lemma].verdict if evidence.lemma in results else Verdict.MISSING
    if not verdict.has_trace:
        unaided = without_helpers(snapshot, results)
        if unaided.files != snapshot.files:  # a false helper hides traces
            return await find_trace(context, unaided, evidence, folder)
        raise KemproofError(f"there is no trace: the verdict on `{evidence.lemma}` is `{verdict}`")
    graphs = capture.graphs([name for name, one in results.items() if one.verdict.has_trace])
    if evidence.lemma not in graphs:
        raise KemproofError(f"Tamarin wrote no graph of its trace\nTo search by hand: {browse}")
    write_text(drawing, graphs[evidence.lemma])
    return "\n".join(
        [
            f"Tamarin found this trace for {evidence.lemma}:",
            *context.steps(evidence, graphs[evidence.lemma]),
            f"To draw it, with every message:  dot -Tsvg -O {shlex.quote(str(drawing))}",
            f"To explore it in a browser:      {browse}",
        ]
    )
