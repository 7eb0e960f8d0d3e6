"""Names the known kernel bugs that could touch a proof which passes the gate.

They are from upstream's dev/doc/critical-bugs.md. Left out are those that coqchk does not share,
such as all of vm_compute and native_compute, and those that need an axiom, a plugin or a forged
.vo file. Only the project's own source is searched, not the library that it uses.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from kemproof.claims.types import Evidence
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.coq.source import without_comments

Release = tuple[int, int, int]

_OLDEST: Release = (8, 16, 0)


@dataclass(frozen=True)
class _Bug:
    number: int
    """Of the upstream issue, or of the pull request where the list gives no issue."""
    fixed: Release
    since: Release = _OLDEST


@dataclass(frozen=True)
class _Feature:
    pattern: str
    what: str
    bugs: tuple[_Bug, ...]


_FEATURES = (
    _Feature(r"\S", "compares `match` terms", (_Bug(22378, (9, 2, 1)),)),
    _Feature(
        r"\b(?:Fixpoint|fix|Function|Equations)\b",
        "checks that recursion ends",
        (
            *(_Bug(number, (9, 0, 1)) for number in (20413, 20455, 20555)),
            *(_Bug(number, (9, 2, 0), (8, 20, 0)) for number in (21682, 21701, 21797)),
            _Bug(21683, (9, 2, 0), (9, 0, 1)),
            _Bug(21839, (9, 3, 0)),
            *(_Bug(number, (9, 2, 1), (8, 20, 0)) for number in (22021, 22382)),
            _Bug(22645, (9, 3, 1), (9, 3, 0)),
        ),
    ),
    _Feature(
        r"\b(?:CoFixpoint|cofix)\b",
        "checks that corecursion is guarded",
        (_Bug(22386, (9, 2, 1)), _Bug(22389, (9, 2, 1))),
    ),
    _Feature(
        r"\b(?:Polymorphi(?:c|sm)|polymorphic|[Cc]umulativ(?:e|ity))\b",
        "handles universe polymorphism",
        (
            _Bug(21688, (9, 2, 0)),
            _Bug(21697, (9, 2, 0), (8, 19, 0)),
            *(_Bug(number, (9, 2, 1), (8, 17, 0)) for number in (21972, 22380, 22391)),
            *(_Bug(number, (9, 2, 1)) for number in (22376, 22385)),
            _Bug(22675, (9, 3, 1), (9, 3, 0)),
        ),
    ),
    _Feature(
        r"\bInclude\b|\bModule\s+(?:Type\b|(?:(?:Import|Export)\s+)?[\w']+\s*[(:<])",
        "handles functors and module types",
        (
            _Bug(18503, (8, 19, 0)),
            _Bug(21051, (9, 0, 1)),
            _Bug(21685, (9, 2, 0)),
            _Bug(22387, (9, 2, 1)),
            _Bug(22618, (9, 4, 0)),
        ),
    ),
    _Feature(
        r"\b(?:PArray|PrimArray)\b|#array_",
        "handles primitive arrays",
        (
            _Bug(16829, (8, 16, 1)),
            _Bug(21698, (9, 2, 0), (8, 17, 0)),
            _Bug(22716, (9, 3, 1)),
        ),
    ),
)


def known_bugs(snapshot: Snapshot, evidence: Evidence, version: str) -> list[str]:
    """One sentence for each feature that the source uses and that has bugs in this version.

    A version that cannot be read counts as having them all.
    """
    sources = tuple(text for file, text in snapshot.files.items() if file.suffix == ".v")
    return _sentences(sources, _release(version))


@lru_cache(maxsize=8)
def _sentences(sources: tuple[str, ...], release: Release | None) -> list[str]:
    name = "Rocq" if release and release >= (9, 0, 0) else "Coq"
    sentences = []
    for feature in _FEATURES:
        bugs = [one for one in feature.bugs if not release or one.since <= release < one.fixed]
        if bugs and any(_uses(feature.pattern, text) for text in sources):
            numbers = ", ".join(map(str, sorted(one.number for one in bugs)))
            some, issues = ("a bug", "issue") if len(bugs) == 1 else ("bugs", "issues")
            sentences.append(
                f"{name}'s kernel has {some} in how it {feature.what} (upstream {issues} {numbers})"
            )
    return sentences


@lru_cache(maxsize=1024)
def _uses(pattern: str, text: str) -> bool:
    return re.search(pattern, without_comments(text)) is not None


def _release(version: str) -> Release | None:
    found = re.search(r"(\d+)\.(\d+)(?:\.(\d+))?", version)
    return (int(found[1]), int(found[2]), int(found[3] or 0)) if found else None
