"""The known soundness bugs of Tamarin 1.10.0 and 1.12.0 that a theory's source does not settle.

The numbers are those of its pull requests, none of which is in a release.
"""

import re
from functools import lru_cache

from kemproof.claims.types import Evidence
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.items import declared
from kemproof.provers.tamarin.statements import assumed_lemmas
from kemproof.provers.tamarin.terms import without_constants

_SOURCES = "a stored source may be applied to the wrong premise (pull request 948)"
_INDUCTION = "induction may misjudge the empty trace, or two steps that coincide (pull request 948)"
_SUBTERMS = "reasoning on natural numbers and subterms may lose cases (pull request 948)"
_VARIANTS = "variants of a rule that are written out need not be complete (pull request 948)"
_PROCESSES = "a process may be mistranslated where it uses a destructor (pull request 947)"
_DIFF = "under --diff, an attack may be reported before its trace is solved (pull request 949)"
_DIFF_RESTRICTIONS = "under --diff, restrictions may be misapplied to the mirror (pull request 949)"
_DIFF_MACROS = "under --diff, macros may be expanded inconsistently (pull request 949)"


def known_bugs(snapshot: Snapshot, evidence: Evidence, version: str) -> list[str]:
    lemmas = assumed_lemmas(snapshot, evidence)
    inductive = any({"use_induction", "sources"} & set(one.attributes) for one in lemmas)
    return _of_theory(snapshot, evidence.scenario, inductive, evidence.expected.is_attack)


@lru_cache(maxsize=1 << 14)
def _mentions(pattern: str, code: str) -> bool:
    return re.search(pattern, without_constants(code)) is not None


@lru_cache(maxsize=1024)
def _of_theory(
    snapshot: Snapshot, scenario: tuple[str, ...], inductive: bool, attack: bool
) -> list[str]:
    def has(pattern: str, *keywords: str) -> bool:
        items = declared(snapshot, *keywords, flags=scenario)
        return any(_mentions(pattern, item.code) for item in items)

    two_sided = has("", "diffLemma") or has(r"\bdiff\s*\(", "rule", "process", "let")
    restricted = has("", "restriction", "axiom") or has(r"\b_restrict\b", "rule")
    applies = {
        _SOURCES: True,
        _INDUCTION: inductive,
        _SUBTERMS: has("natural-numbers", "builtins")
        or has(r"⊏|[\w)>]\s*<<", "lemma", "restriction", "axiom", "predicate", "predicates")
        or has(r"_restrict.*(⊏|[\w)>]\s*<<)", "rule"),
        _VARIANTS: has(r"\bvariants\s*$", "rule"),
        _PROCESSES: has("", "process"),
        _DIFF: two_sided and attack,
        _DIFF_RESTRICTIONS: two_sided and restricted,
        _DIFF_MACROS: two_sided and has("", "macros"),
    }
    return [bug for bug, found in applies.items() if found]
