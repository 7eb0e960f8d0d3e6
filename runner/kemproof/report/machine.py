"""A run as JSON and as JUnit XML."""

from dataclasses import asdict
from xml.etree import ElementTree

from kemproof.base.errors import Exit
from kemproof.base.files import json_text, shown
from kemproof.base.text import plain
from kemproof.claims.verdict import Verdict
from kemproof.engine.attacks import plain_steps
from kemproof.engine.results import NOT_CHECKED, Result, Run
from kemproof.engine.workspace import Workspace
from kemproof.report.summary import failure, known_bugs_of

FORMAT_VERSION = 1


def run_json(workspace: Workspace, run: Run) -> str:
    return json_text(
        {
            "version": FORMAT_VERSION,
            "exit_status": run.status,
            "variant": run.variant,
            "seconds": round(run.seconds, 1),
            "peak_memory_mib": run.peak_memory_mib,
            "provers": {name: one.version for name, one in run.installations.items()},
            "absent": run.absent,
            "edited": [shown(path) for path in run.edited],
            "results": [_result_json(workspace, run, result) for result in run.results],
            "unlisted": [
                {
                    "prover": one.prover,
                    "lemma": one.lemma,
                    "file": shown(one.place.file),
                    "line": one.place.line,
                }
                for one in run.unlisted
            ],
            "mutant_faults": run.mutant_faults,
            "recorded_and_not_claimed": [
                {"claim": entry.claim, "prover": entry.prover} for entry in run.orphans
            ],
        }
    )


def _result_json(workspace: Workspace, run: Run, result: Result) -> dict[str, object]:
    evidence, outcome = result.evidence, result.outcome
    place = workspace.place(evidence)
    steps = outcome and plain_steps(workspace, evidence, outcome.raw_trace)
    return {
        "claim": evidence.claim,
        "sentence": workspace.claims[evidence.claim].sentence,
        "prover": evidence.prover,
        "lemma": evidence.lemma,
        "file": shown(place.file),
        "line": place.line,
        "expected": evidence.expected,
        "status": _status(result),
        "verdict": outcome and outcome.verdict,
        "queries": (outcome and outcome.queries) or None,
        "detail": outcome and outcome.detail,
        "source": outcome and ("cache" if outcome.cached_on else "prover"),
        "seconds": outcome and round(outcome.seconds, 2),
        "stale": result.stale,
        "edited": [shown(path) for path in workspace.edited(evidence)],
        "assumptions": [one._asdict() for one in result.assumptions],
        "unaccepted": [one._asdict() for one in (outcome.unaccepted if outcome else ())],
        "known_bugs": known_bugs_of(workspace, run, result),
        "trace": [asdict(step) for step in steps] if steps else None,
    }


def _status(result: Result) -> str:
    if result.undecided:
        return Verdict.UNDECIDED
    return "passed" if result.passed else "failed" if result.failed else NOT_CHECKED


def run_junit(workspace: Workspace, run: Run) -> str:
    """Whatever makes the exit status nonzero is a failure here too."""
    suite = ElementTree.Element("testsuite", name="kemproof", time=f"{run.seconds:.1f}")

    def case(group: str, name: str, seconds: float = 0.0) -> ElementTree.Element:
        return ElementTree.SubElement(
            suite, "testcase", classname=group, name=plain(name), time=f"{seconds:.2f}"
        )

    def note(parent: ElementTree.Element, tag: str, message: str, text: str = "") -> None:
        ElementTree.SubElement(parent, tag, message=plain(message)).text = plain(text)

    for result in run.results:
        evidence, outcome = result.evidence, result.outcome
        element = case(evidence.prover, evidence.claim, outcome.seconds if outcome else 0.0)
        if result.failed:
            note(element, "failure", result.words, "\n".join(failure(workspace, result)))
        elif result.stale and not run.what_if:
            note(element, "failure", "stale record", result.stale)
        elif result.undecided:
            note(element, "skipped", Verdict.UNDECIDED, result.words)
        elif outcome is None:
            note(element, "skipped", result.words)
        if result.assumptions:
            lines = (f"assuming {name}: {text}" for name, text in result.assumptions)
            ElementTree.SubElement(element, "system-out").text = plain("\n".join(lines))
    for one in run.unlisted:
        note(case(one.prover, one.lemma), "failure", Verdict.UNLISTED, str(one.place))
    for entry in [] if run.what_if else run.orphans:
        note(case(entry.prover, entry.claim), "failure", "stale record", "recorded and not claimed")
    if run.fails_for_mutants:
        faults = "\n".join(run.mutant_faults)
        note(case("kemproof", "the claims fit the mutants"), "failure", "they do not", faults)
    for prover in sorted(run.required & run.absent.keys()):
        note(case(prover, "the prover is installed"), "failure", "absent", run.absent[prover])
    for path in run.edited:
        note(case("kemproof", f"{shown(path)} is as generated"), "failure", "not the specification")
    if run.status is Exit.NOT_CHECKED and not (run.lacks_a_prover or run.edited):
        note(case("kemproof", "something is checked"), "failure", "nothing checked")
    if run.status is Exit.INTERRUPTED:
        note(case("kemproof", "the run ends"), "failure", "interrupted")

    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
        suite.set(attribute, str(len(list(suite.iter(tag)))))
    suites = ElementTree.Element("testsuites")
    suites.append(suite)
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, encoding="unicode", xml_declaration=True) + "\n"
