"""The text that `kemproof init` adds to a claims file."""

import re
from collections.abc import Collection, Mapping

from kemproof.base import toml_writer
from kemproof.base.toml_writer import Value
from kemproof.claims.reader import FORMAT_VERSION
from kemproof.claims.types import Assumption
from kemproof.claims.verdict import Verdict

_LONGEST_NAME = 60
_LONGEST_SENTENCE = 400
_SENTENCES = {
    Verdict.PROVED: "{} holds.",
    Verdict.ATTACK: "{} is false: there is an attack.",
    Verdict.REACHABLE: "{} has a run.",
    Verdict.UNREACHABLE: "{} has no run.",
    Verdict.UNDECIDED: "{} is not decided.",
}
_AGAINST_THE_COMMENT = {
    Verdict.ATTACK: " (An attack breaks this lemma.)",
    Verdict.UNREACHABLE: " (There is no such run.)",
}


def new_name(words: str, taken: Collection[str] = ()) -> str:
    """Fit for an id, and not among those taken."""
    name = re.sub(r"[^A-Za-z0-9._]+", "-", words.replace("'", "-prime"))
    name = name[:_LONGEST_NAME].lstrip("-._").rstrip("-") or "unnamed"
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 2))
    return next(one for one in (name, *numbered) if one not in taken)


def sentence(subject: str, comment: str, expected: Verdict) -> str:
    """A comment says what its lemma states, which is not what is claimed of a false one."""
    if not comment:
        return _SENTENCES[expected].format(_shortened(subject))
    return _shortened(comment) + _AGAINST_THE_COMMENT.get(expected, "")


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SENTENCE else f"{text[:_LONGEST_SENTENCE].rstrip()}…"


def heading(protocol: str) -> str:
    return toml_writer.table(
        "# What each lemma should come to. `kemproof prove --claims` with this file checks it.",
        {"version": FORMAT_VERSION, "protocol": protocol},
    )


def model(name: str, settings: Mapping[str, Value]) -> str:
    return toml_writer.table(f'[models."{name}"]' if "." in name else f"[models.{name}]", settings)


def assumption(one: Assumption, model_name: str, prover: str) -> str:
    """It holds for the model of this name, or with none for all of the prover's."""
    scope = {"model": model_name} if model_name else {"prover": prover}
    text = toml_writer.folded(one.text)
    return toml_writer.table("[[assumption]]", {**scope, "name": one.name, "text": text})


def claim(
    claim_id: str, words: str, expected: Verdict, prover: str, evidence: Mapping[str, Value]
) -> str:
    own = {f"{prover}.{key}": value for key, value in evidence.items()}
    values = {"id": claim_id, "sentence": words, "expected": str(expected), **own}
    return toml_writer.table("[[claim]]", values)
