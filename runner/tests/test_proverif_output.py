"""Output of the real ProVerif, cut or reordered as a broken run might leave it."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.claims.types import Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.scheduler import Finished
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.judge import Reading
from kemproof.provers.proverif.model import outline_of
from kemproof.provers.proverif.rewrite import Task, rewrite
from kemproof.traces.terms import shortened
from proverif_models import PRELUDE
from support import PROVERIF, needs_proverif

MODEL = """(* @lemma holds *) query attacker(hidden); event(End(b)).
(* @lemma fails *) query event(Start(b)); event(End(a)).
process event Start(a); event End(a)"""
TRUE_LINE = "RESULT not event(End(b[])) is true.\n"


@pytest.fixture
def run(tmp_path):
    """What ProVerif printed, and a way to judge an edited copy of that."""
    file = tmp_path / "model.pv"
    snapshot = Snapshot(Model(file), {file: PRELUDE + MODEL})
    outline = outline_of(snapshot)
    task = Task(tuple(outline.lemmas.values()))
    file.write_text(rewrite(snapshot, outline, task).files[file])

    def verdicts(stdout, stopped=None):
        reading = Reading.of(task, Finished(0, stdout, "", 1.0, stopped))
        return [reading.outcome(lemma, Verdict.PROVED).verdict for lemma in task.lemmas]

    return subprocess.check_output([*PROVERIF.command, file], text=True, timeout=120), verdicts


@needs_proverif
def test_output_that_ends_early_by_itself_is_an_error(run):
    stdout, verdicts = run
    assert verdicts(stdout) == ["proved", "attack"]
    for end in range(stdout.rindex("-")):
        assert verdicts(stdout[:end]) == ["error", "error"]


@needs_proverif
def test_a_run_that_is_stopped_keeps_only_whole_verdicts(run):
    stdout, verdicts = run
    seen = [verdicts(stdout[:end], Outcome(Verdict.TIMEOUT)) for end in range(len(stdout))]
    assert list(dict.fromkeys(map(tuple, seen))) == [
        ("timeout", "timeout"),
        ("proved", "timeout"),
        ("proved", "attack"),
    ]
    assert seen.index(["proved", "timeout"]) == stdout.index(TRUE_LINE) + len(TRUE_LINE)


@needs_proverif
@pytest.mark.parametrize(
    ("old", "new"),
    [(TRUE_LINE, ""), (TRUE_LINE, TRUE_LINE * 2), ("mark_1)", "mark_2)"), ("mark_2)", "other)")],
)
def test_verdicts_must_match_the_queries_exactly(run, old, new):
    stdout, verdicts = run
    assert old in stdout
    assert verdicts(stdout.replace(old, new)) == ["error", "error"]


@needs_proverif
def test_false_with_no_trace_is_no_attack(run):
    stdout, verdicts = run
    assert verdicts(stdout.replace("A trace has been found.\n", "")) == ["proved", "inconclusive"]


def test_a_long_term_loses_its_innermost_arguments():
    term = "seal(pair(hash(transcript),nonce),key(secret,label))"
    assert shortened(term, 20) == "seal(pair(…),key(…))"
    assert shortened(term, 40) == "seal(pair(hash(…),nonce),key(…))"
    assert shortened(term, 45) == "seal(pair(hash(…),nonce),key(secret,label))"


terms = st.recursive(
    st.sampled_from(["a", "~M_1", "a_long_name"]),
    lambda inner: st.lists(inner, max_size=3).map(lambda parts: f"f({','.join(parts)})"),
)


@given(terms, st.integers(12, 60))
def test_a_shortened_term_fits_and_stays_balanced(term, width):
    short = shortened(term, width)
    assert len(short) <= width
    assert short.count("(") == short.count(")")
    assert (short == term) == (len(term) <= width)
