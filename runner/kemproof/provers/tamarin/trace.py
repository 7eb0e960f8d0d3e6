"""Saves the trace that Tamarin finds for a lemma, and lists its steps."""

import json
import shlex
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from kemproof.claims import Evidence
from kemproof.errors import KemproofError
from kemproof.provers.base import Bench, RunError
from kemproof.provers.tamarin.command import proof_options, run_tamarin
from kemproof.provers.tamarin.output import parse_summary
from kemproof.snapshot import Snapshot
from kemproof.verdict import Verdict

_LONGEST_TERM = 24


async def find_trace(bench: Bench, snapshot: Snapshot, evidence: Evidence, folder: Path) -> str:
    graph, drawing = folder / "trace.json", folder / "trace.dot"
    options = [
        *proof_options([evidence.lemma], evidence.scenario),
        f"--output-json={graph}",
        f"--output-dot={drawing}",
    ]
    flags = [f"-D={flag}" for flag in (*snapshot.model.defines, *evidence.scenario)]
    tamarin, *maude = bench.installation.command
    copy = snapshot.write(folder / "model")
    browse = shlex.join([tamarin, "interactive", str(copy), *maude, *flags])
    try:
        finished = await run_tamarin(
            bench, snapshot, options, label=evidence.lemma, limits=evidence.limits
        )
        result = parse_summary(finished.stdout).get(evidence.lemma)
    except RunError as error:
        raise KemproofError(f"{error}\nTo search by hand: {browse}") from error
    if result is None or result.verdict not in (Verdict.ATTACK, Verdict.REACHABLE):
        verdict = result.verdict if result else Verdict.MISSING
        raise KemproofError(f"there is no trace: the verdict on `{evidence.lemma}` is `{verdict}`")
    steps = steps_of(json.loads(graph.read_bytes())["graphs"][0])
    return "\n".join(
        [
            f"Tamarin found this trace for {evidence.lemma}:",
            *(f"{number:4}. {step}" for number, step in enumerate(steps, 1)),
            f"To draw it, with every message:  dot -Tsvg -O {shlex.quote(str(drawing))}",
            f"To explore it in a browser:      {browse}",
        ]
    )


def steps_of(graph: dict[str, Any]) -> list[str]:
    """The protocol rules of one of Tamarin's graphs, in an order in which they can happen."""
    nodes = {node["jgnId"]: node for node in graph["jgNodes"]}
    order: TopologicalSorter[str] = TopologicalSorter({name: [] for name in nodes})
    for edge in graph["jgEdges"]:
        order.add(edge["jgeTarget"].split(":")[0], edge["jgeSource"].split(":")[0])
    rules = [nodes[name] for name in order.static_order() if name in nodes]
    return [_step(node) for node in rules if node["jgnType"] == "isProtocolRule"]


def _step(node: dict[str, Any]) -> str:
    actions = [
        f"{fact['jgnFactName']}({', '.join(map(_term, fact['jgnFactTerms']))})"
        for fact in node["jgnMetadata"]["jgnActs"]
    ]
    return f"{node['jgnLabel']}  {' '.join(actions)}".rstrip()


def _term(term: dict[str, str]) -> str:
    text = term.get("jgnConst") or term.get("jgnShow", "")
    return text if 0 < len(text) <= _LONGEST_TERM else "…"
