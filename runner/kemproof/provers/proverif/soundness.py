"""Finds the declarations under which ProVerif's "true" is not a proof by itself."""

from functools import lru_cache

from kemproof.claims.types import Assumption
from kemproof.provers.proverif.queries import RESERVED
from kemproof.provers.proverif.syntax import Item, SourceError

# These choose the attacker and the semantics. Like a restriction, they are part of the model.
MODELLING = ("attacker", "ignoreTypes", "allowDiffPatterns")
# These can lose a proof or a trace, and cannot make one up.
_SEARCH = """
    preciseActions preciseLetExpand movenew movelet expandSimplifyIfCst eqInNames
    maxDepth maxHyp maxInequalityChain selFun stopTerm redundancyElim redundantHypElim
    nounifIgnoreAFewTimes nounifIgnoreNtimes removeEventsForLemma inductionLemmas
    saturationApplication verificationApplication simpEqAll simpEqFinal symbOrder
    simplifyProcess rejectChoiceTrueFalse rejectNoSimplif swapping
    reconstructTrace reconstructDerivation simplifyDerivation unifyDerivation traceBacktracking
    feature featureFuns featureNames featurePredicates featureEvents featureTables featureDepth
    featureWidth cleanupThreshold unifyTrieTermMaxDepth
"""
_DISPLAY = """
    color traceDisplay displayDerivation explainDerivation abbreviateDerivation abbreviateClauses
    removeUselessClausesBeforeDisplay verboseBase verboseClauses verboseCompleted verboseDestructors
    verboseEq verboseGoalReachable verboseLemmas verboseRedundant verboseRules verboseStatistics
    verboseTerm
"""
_ALLOWED = frozenset([*MODELLING, *_SEARCH.split(), *_DISPLAY.split()])
_REASONS = {
    "eqTreatment": "it turns on a treatment of equations that is not proved correct",
    "inductionQueries": "it ties the verdicts of queries together",
    "keyCompromise": "it replaces the process, and no trace can then be confirmed",
    "predicatesImplementable": "it switches off a check on predicates",
    "privateCommOnPublicTerms": "it leaves out runs in which the attacker does not see a message",
}


UNCHECKED_EQUATIONS = Assumption("convergent", "the equations marked [convergent] terminate")


@lru_cache(maxsize=1 << 14)
def assumptions_of(item: Item) -> dict[Assumption, str]:
    """What the declaration assumes, with the words for it. Raises SourceError for one that no
    claims file can accept."""
    words = item.words
    if item.keyword == "set" and "interactive" in words:
        cause = f"the setting `{words[0]}` is refused: nobody is there to answer ProVerif"
        raise SourceError(item.place, cause)
    if any(word.startswith(RESERVED) for word in words):
        raise SourceError(item.place, f"names that start with `{RESERVED}` are the runner's own")
    assumption = Assumption(item.keyword, item.text)
    if item.keyword == "axiom":
        cause = "ProVerif assumes an axiom without proof, and would prove a `lemma`"
    elif item.keyword == "elimtrue":
        cause = "ProVerif takes an `elimtrue` fact on trust, unlike one that `clauses` define"
    elif item.keyword == "clauses" and {"<->", "<=>"} & set(words):
        cause = "ProVerif takes an equivalence between facts on trust, unlike `->` clauses"
    elif item.keyword == "set" and words and words[0] not in _ALLOWED:
        reason = _REASONS.get(words[0], "it is not known to keep proofs sound")
        cause = f"the setting `{words[0]}` is an assumption: {reason}"
        assumption = Assumption(words[0], f"set {item.text}")
    else:
        return {}
    return {assumption: f"{item.place}: {cause}"}
