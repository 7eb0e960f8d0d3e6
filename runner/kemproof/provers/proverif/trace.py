"""Keeps a trace that ProVerif printed, with what it takes to read it later."""

import json
import re
from collections.abc import Collection, Mapping

from kemproof.provers.proverif.rewrite import ACTOR

_LISTED = re.compile(rf"^( *)(?:\)|else|\{{(\d+)\}}(?:new {ACTOR}(\w[\w']*))?)", re.MULTILINE)


def components_by_occurrence(stdout: str) -> dict[str, str]:
    """For each `{number}` in ProVerif's listing of the process, the component that holds it."""
    components = {}
    current, indent = "", 0
    for spaces, occurrence, component in _LISTED.findall(stdout):
        if component:
            current, indent = component, len(spaces)
        elif len(spaces) < indent or occurrence == "1":
            current, indent = "", 0
        if occurrence:
            components[occurrence] = current
    return components


def raw_trace(trace: str, components: Mapping[str, str], quiet: Collection[str]) -> str:
    """The trace as ProVerif printed it, after a line of JSON with what it takes to read it."""
    used = {at: components[at] for at in re.findall(r"\{(\d+)\}", trace) if components.get(at)}
    return f"{json.dumps({'components': used, 'quiet': sorted(quiet)})}\n{trace}"
