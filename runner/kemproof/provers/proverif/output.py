"""Parses what ProVerif prints. Its exit status says nothing of its verdicts."""

import re
from dataclasses import dataclass
from enum import StrEnum

from kemproof.claims.types import Assumption
from kemproof.engine.prover import OutputError
from kemproof.provers.proverif.queries import MARK
from kemproof.provers.proverif.soundness import UNCHECKED_EQUATIONS

_WORDS = "is true|is false|cannot be proved"
# A line such as "RESULT (but ... is true.)" is about a weaker query, and ends with a bracket.
_RESULT = re.compile(rf"^RESULT (.*) ({_WORDS})\.\n", re.MULTILINE)
_MARK = re.compile(rf"not event\({MARK}(\d+)\)")
_SUMMARY = re.compile(r"^-{20,}\nVerification summary:\n(.*)^-{20,}\n", re.MULTILINE | re.DOTALL)
_SUMMARY_LINE = re.compile(rf"^(?! - (?:Lemma|Restriction) ).* ({_WORDS})\.$", re.MULTILINE)
_FAILED_HELPER = re.compile(r"^ - (Lemma .*?),? (?:and [^,]*)?\bERRORS?\b", re.MULTILINE)
_TRACE_START = "  set traceDisplay = long.\n"
_TRACE_END = "\nA trace has been found.\n"
_DOUBTS = ("I could not confirm", "We could not verify")
_ATTACKER_TEST = re.compile(r"^The attacker tests whether", re.MULTILINE)
_UNCHECKED_EQUATIONS = "Warning: the following equations"


class Said(StrEnum):
    TRUE = "is true"
    FALSE = "is false"
    UNKNOWN = "cannot be proved"


@dataclass(frozen=True)
class Answer:
    """What ProVerif said of one query."""

    said: Said
    trace: str | None = None
    """A trace against the query, if ProVerif replayed one with no assumption and no doubt."""


def confirmed_traces(text: str) -> list[str]:
    traces = []
    for attempt in text.split(_TRACE_START)[1:]:
        trace, found, rest = attempt.partition(_TRACE_END)
        if found and not any(doubt in rest.partition("RESULT ")[0] for doubt in _DOUBTS):
            traces.append(trace)
    return traces


def merged_answers(stdout: str) -> list[list[Answer]]:
    """The answers after each mark that was reached. The output may be cut off."""
    blocks: list[list[Answer]] = []
    position = 0
    for result in _RESULT.finditer(stdout):
        section, position = stdout[position : result.start()], result.end()
        if mark := _MARK.fullmatch(result[1]):
            if int(mark[1]) != len(blocks):
                raise OutputError("ProVerif answered the queries in another order than asked")
            blocks.append([])
        elif blocks:
            said = Said(result[2])
            traces = confirmed_traces(section) if said is Said.FALSE else []
            blocks[-1].append(Answer(said, traces[-1] if traces else None))
    return blocks


def lone_answers(stdout: str, *, equivalence: bool) -> list[Answer]:
    """The answers of a whole run on one lemma. Only its summary is final."""
    traces = _distinguishing_traces(stdout) if equivalence else _falsifying_traces(stdout)
    answers = []
    for said in map(Said, _SUMMARY_LINE.findall(summary(stdout))):
        broken = said is Said.FALSE or (equivalence and said is Said.UNKNOWN)
        answers.append(Answer(said, traces[-1] if broken and traces else None))
    return answers


def _falsifying_traces(stdout: str) -> list[str]:
    traces, position = [], 0
    for result in _RESULT.finditer(stdout):
        if result[2] == Said.FALSE:
            traces += confirmed_traces(stdout[position : result.start()])
        position = result.end()
    return traces


def _distinguishing_traces(stdout: str) -> list[str]:
    """Where only a process's own test differs, the attacker may see nothing of it."""
    return [trace for trace in confirmed_traces(stdout) if _ATTACKER_TEST.search(trace)]


def summary(stdout: str) -> str:
    found = _SUMMARY.search(stdout)
    if found is None:
        raise OutputError(f"ProVerif's output is {'cut off' if stdout.strip() else 'empty'}")
    return found[1]


def failed_helper(stdout: str) -> str | None:
    """The `lemma` declaration at which ProVerif gave up, if it did."""
    found = _FAILED_HELPER.search(summary(stdout))
    return found[1] if found else None


def assumptions(stdout: str) -> dict[Assumption, str]:
    """Those that only a run shows."""
    cause = (
        "ProVerif cannot show that the equations marked [convergent] terminate,"
        " and its verdicts rest on that"
    )
    return {UNCHECKED_EQUATIONS: cause} if _UNCHECKED_EQUATIONS in stdout else {}


def actions(stdout: str) -> set[str]:
    """Each `event NAME` and `insert NAME` in ProVerif's listing of the process, in which all
    macros are written out."""
    return set(re.findall(r"\{\d+\}((?:event|insert) [^\s(;\[]+)", stdout))
