"""Decides what ProVerif's answers mean for each lemma of a run."""

from dataclasses import dataclass, replace
from functools import cached_property

from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import OutputError
from kemproof.engine.scheduler import Finished
from kemproof.provers.proverif import as_written, output
from kemproof.provers.proverif.lemma import Lemma
from kemproof.provers.proverif.output import Answer, Said
from kemproof.provers.proverif.rewrite import Task
from kemproof.provers.proverif.trace import components_by_occurrence, raw_trace


@dataclass(frozen=True)
class Reading:
    """What one run said of its lemmas."""

    task: Task
    finished: Finished
    answers: dict[str, list[Answer]]
    """By lemma, for those that the run got to."""
    unfinished: Outcome | None
    """The outcome of a lemma that the run did not answer in full."""
    quiet: frozenset[str] = frozenset()

    @classmethod
    def of(cls, task: Task, finished: Finished, quiet: frozenset[str] = frozenset()) -> "Reading":
        try:
            return cls(task, finished, *_answers(task, finished), quiet)
        except OutputError as error:
            return cls(task, finished, {}, error.outcome)

    @property
    def stuck_at(self) -> Lemma | None:
        """The lemma that ProVerif was working on when it was stopped."""
        if self.finished.stopped and 0 < len(self.answers) <= len(self.task.lemmas):
            return self.task.lemmas[len(self.answers) - 1]
        return None

    @property
    def held_up(self) -> list[Lemma]:
        """Of lemmas that were asked as written, those that had no turn before a cap was passed."""
        unanswered = [one for one in self.task.lemmas if one.name not in self.answers]
        stopped = self.finished.stopped
        if not (unanswered and stopped and stopped.verdict.passed_a_cap):
            return []
        stuck = min(unanswered, key=lambda one: (not one.is_helper, one.origins))
        number = stuck.origins[0].declaration
        (declaration,) = (one for one in self.task.declarations if one.number == number)
        if stuck.is_helper or not as_written.was_begun(self.finished.stdout, declaration):
            return []
        if as_written.is_saturated(self.finished.stdout, declaration):
            return [one for one in unanswered if one is not stuck]
        return [one for one in unanswered if one.origins[0].declaration != number]

    @cached_property
    def _components(self) -> dict[str, str]:
        return components_by_occurrence(self.finished.stdout)

    @cached_property
    def _actions(self) -> set[str]:
        return output.actions(self.finished.stdout)

    def unproved_part(self, lemma: Lemma) -> Lemma:
        answers = enumerate(self.answers.get(lemma.name, []))
        return lemma.without({number for number, answer in answers if answer.said is Said.TRUE})

    def outcome(self, lemma: Lemma, expected: Verdict) -> Outcome:
        seconds = self.finished.seconds / len(self.task.lemmas)
        return replace(self._judged(lemma, expected), seconds=seconds)

    def _judged(self, lemma: Lemma, expected: Verdict) -> Outcome:
        answers = self.answers.get(lemma.name, [])
        traces = [answer.trace for answer in answers if answer.trace is not None]
        true = sum(answer.said is Said.TRUE for answer in answers)
        wants_run = asks_for_a_run(lemma, expected)
        if len(traces) >= (lemma.verdicts if wants_run else 1):
            raw = raw_trace(traces[-1], self._components, self.quiet)
            verdict = Verdict.REACHABLE if wants_run else Verdict.ATTACK
            return Outcome(verdict, raw_trace=raw)
        if self.unfinished and len(answers) < lemma.verdicts:
            return self.unfinished
        if true < (1 if wants_run else lemma.verdicts):
            return Outcome(Verdict.INCONCLUSIVE, _doubt(lemma, answers))
        if self.task.scenario:
            return Outcome(Verdict.INCONCLUSIVE, "there is no trace within the scenario")
        if not wants_run:
            return self._emptiness(lemma) or Outcome(Verdict.PROVED)
        no_run = Outcome(Verdict.UNREACHABLE, _which(answers, Said.TRUE, "has no run"))
        failed_anyway = expected is Verdict.REACHABLE and lemma.item.lemma
        return no_run if failed_anyway else self._emptiness(lemma) or no_run

    def _emptiness(self, lemma: Lemma) -> Outcome | None:
        for query in (query for group in lemma.groups for query in group.queries):
            premises = [f"event {event}" for event in query.premise_events]
            premises += [f"insert {table}" for table in query.premise_tables]
            if absent := [premise for premise in premises if premise not in self._actions]:
                detail = f"it holds only because the process has no `{absent[0]}`"
                return Outcome(Verdict.ERROR, f"{lemma.item.place}: {detail}")
        return None


def asks_for_a_run(lemma: Lemma, expected: Verdict) -> bool:
    """Whether a trace makes the lemma `reachable`, and not attacked."""
    return lemma.asks_for_events if expected is Verdict.UNDECIDED else expected.is_about_a_run


def _answers_as_written(task: Task, stdout: str) -> dict[str, list[Answer]]:
    """For each lemma that has them all."""
    found = as_written.answers_in(stdout, task.declarations)
    return {
        lemma.name: [found[origin] for origin in lemma.origins]
        for lemma in task.lemmas
        if found.keys() >= set(lemma.origins)
    }


def _answers(task: Task, finished: Finished) -> tuple[dict[str, list[Answer]], Outcome | None]:
    """Raises OutputError unless each lemma has exactly as many answers as it has queries."""
    stdout, unfinished = finished.stdout, finished.stopped
    answers = _answers_as_written(task, stdout) if task.declarations else {}
    if unfinished is None and (helper := output.failed_helper(stdout)):
        return answers, Outcome(Verdict.INCONCLUSIVE, f"a helper is not proved: {helper}")
    if task.declarations:
        if unfinished is None and len(answers) < len(task.lemmas):
            raise OutputError("ProVerif did not answer each query that it was asked")
        return answers, unfinished
    counts = [lemma.verdicts for lemma in task.lemmas]
    if task.merged:
        blocks = output.merged_answers(stdout)
        counts.append(0)
    elif unfinished:
        blocks = []
    else:
        blocks = [output.lone_answers(stdout, equivalence=task.lemmas[0].is_equivalence)]
    given = [len(block) for block in blocks]
    if unfinished:
        whole = given[:-1] == counts[: len(given[:-1])] and given <= counts
    else:
        whole = given == counts
    if not whole:
        raise OutputError(
            f"ProVerif's {sum(given)} verdicts do not match the {sum(counts)} queries it was asked"
        )
    names = (lemma.name for lemma in task.lemmas)
    return dict(zip(names, blocks, strict=False)), unfinished


def _doubt(lemma: Lemma, answers: list[Answer]) -> str:
    if lemma.is_equivalence:
        return "ProVerif has no proof, and no trace in which the attacker sees a difference"
    if any(answer.said is Said.UNKNOWN for answer in answers):
        return f"ProVerif says that {_which(answers, Said.UNKNOWN, Said.UNKNOWN)}"
    return "ProVerif calls it false, with no trace that it confirms"


def _which(answers: list[Answer], said: Said, words: str) -> str:
    number = [answer.said for answer in answers].index(said) + 1
    return f"its query {number} of {len(answers)} {words}" if len(answers) > 1 else f"it {words}"
