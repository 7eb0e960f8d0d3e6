"""Has Tamarin write the graphs of its traces, and tells whose each one is.

The graphs are taken as Graphviz text. Tamarin's JSON holds the same graph, but spells out every
subterm of every term, which takes megabytes and can take longer than the proof.
"""

import re
import tempfile
from collections.abc import Collection
from pathlib import Path

_TITLE = re.compile(r'^digraph "trace_\w+?_SL\d(?:-[A-Z]+\d*)+_(\w+)[^"\n]*" \{$', re.MULTILINE)


class Capture:
    """The graphs of one run of Tamarin."""

    def __init__(self, scratch: Path) -> None:
        self._file = Path(tempfile.mkdtemp(dir=scratch)) / "traces.dot"
        self.option = f"--output-dot={self._file}"

    def graphs(self, lemmas: Collection[str]) -> dict[str, str]:
        """`lemmas` are all those for which the run has a trace."""
        try:
            return graphs_by_lemma(self._file.read_text("utf-8", "replace"), lemmas)
        except OSError:
            return {}


def graphs_by_lemma(text: str, lemmas: Collection[str]) -> dict[str, str]:
    """Each lemma's smallest graph, less its title, so that equal traces have equal text."""
    graphs: dict[str, str] = {}
    _, *parts = _TITLE.split(text)
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        # Tamarin joins the name of the proof's first case, if it has one, to that of the lemma.
        owners = [lemma for lemma in lemmas if title.startswith(lemma)]
        if owners and body.rstrip().endswith("}"):
            owner, graph = max(owners, key=len), f'digraph "trace" {{{body.rstrip()}\n'
            graphs[owner] = min(graphs.get(owner, graph), graph, key=len)
    return graphs
