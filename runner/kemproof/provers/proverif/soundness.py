"""Refuses the declarations under which ProVerif's "true" is not a proof."""

from functools import lru_cache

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
    "inductionQueries": "it ties the lemmas' verdicts together; put [induction] on a query",
    "keyCompromise": "it replaces the process, and no trace can then be confirmed",
    "predicatesImplementable": "it switches off a check on predicates",
    "privateCommOnPublicTerms": "it leaves out runs in which the attacker does not see a message",
}


@lru_cache(maxsize=1 << 14)
def refuse_unsound(item: Item) -> None:
    words = item.words
    if item.keyword == "axiom":
        cause = "ProVerif assumes an axiom without proof, so this model proves nothing; use `lemma`"
    elif item.keyword == "elimtrue":
        cause = "ProVerif takes an `elimtrue` fact on trust; define it with `clauses`"
    elif item.keyword == "clauses" and {"<->", "<=>"} & set(words):
        cause = "ProVerif takes an equivalence between facts on trust; write `->` clauses"
    elif item.keyword == "set" and words and words[0] not in _ALLOWED:
        reason = _REASONS.get(words[0], "it is not known to keep proofs sound")
        cause = f"the setting `{words[0]}` is refused: {reason}"
    elif item.keyword == "set" and "interactive" in words:
        cause = f"the setting `{words[0]}` is refused: nobody is there to answer ProVerif"
    elif any(word.startswith(RESERVED) for word in words):
        cause = f"names that start with `{RESERVED}` are the runner's own"
    else:
        return
    raise SourceError(item.place, cause)
