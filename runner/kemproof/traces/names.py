"""Reads NAME.names.json, which gives traces the protocol's own names. See docs/guide/report.md."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from kemproof.base.files import shown
from kemproof.base.json_reader import JsonValue
from kemproof.traces.terms import Term, TraceError, parse, variables

FORMAT_VERSION = 1
SECRET = "secret"
SLOT = re.compile(r"([?@&])([A-Za-z]\w*)")
"""In a wording: a term by its name, as a party, or by whose it is."""


@dataclass(frozen=True)
class EventRule:
    pattern: Term
    say: str = ""
    goal: str = ""
    owner: str = ""
    peer: str = ""
    role: str = ""
    holds: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class MessageRule:
    pattern: Term
    """Its variables name the fields."""
    headers: tuple[str, ...] = ()
    """The fields that may differ between two copies of one message."""


@dataclass(frozen=True)
class Partnering:
    statement: Term
    when: Term
    accepts: Term
    of: str
    times: tuple[str, ...] = ()


@dataclass(frozen=True)
class Names:
    """One prover's vocabulary. With none, a trace keeps the model's own names."""

    roles: dict[str, tuple[str, ...]] = field(default_factory=dict)
    attacker: tuple[str, ...] = ()
    primitives: tuple[str, ...] = ()
    terms: tuple[tuple[Term, str], ...] = ()
    events: tuple[EventRule, ...] = ()
    quiet: tuple[str, ...] = ()
    partners: tuple[Partnering, ...] = ()
    secrets: tuple[tuple[Term, Term], ...] = ()
    """A statement, and the event that binds its secret."""
    messages: tuple[MessageRule, ...] = ()

    def followed_by(self, more: "Names") -> "Names":
        """With the other's names after these. A role has the globs of both."""
        roles = {
            one: self.roles.get(one, ()) + more.roles.get(one, ())
            for one in self.roles | more.roles
        }
        lists = {key: own + getattr(more, key) for key, own in vars(self).items() if key != "roles"}
        return Names(roles, **lists)

    def role(self, source: str) -> str | None:
        return next((role for role, globs in self.roles.items() if among(source, globs)), None)


@cache
def among(name: str, globs: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def names_path(claims_file: Path) -> Path:
    return claims_file.with_suffix(".names.json")


def load_names(path: Path, provers: Collection[str]) -> dict[str, Names]:
    """By prover. Raises InputError, with the place, for anything that is not as documented."""
    if not path.exists():
        return {}
    sections = _Value.read(path, FORMAT_VERSION).fields("version", "include", *provers)
    found = {name: _names(one) for name, one in sections.items() if name in provers}
    for entry in sections["include"].items() if "include" in sections else ():
        file = path.parent / entry.text().replace("\\", "/")
        if not os.path.isfile(file):
            raise entry.error(f"there is no file {shown(file)}")
        for name, one in _Value.read(file, FORMAT_VERSION).fields("version", *provers).items():
            if name in provers:
                found[name] = found.get(name, Names()).followed_by(_names(one))
    return found


class _Value(JsonValue):
    def pattern(self, text: str | None = None) -> Term:
        try:
            return parse(self.text() if text is None else text)
        except TraceError as error:
            raise self.error(f"not a pattern: {error}") from error

    def wording(self, *patterns: Term) -> str:
        for _, name in SLOT.findall(self.text()):
            self.bound(name, *patterns)
        return self.text()

    def bound(self, name: str, *patterns: Term) -> str:
        if not any(name in variables(pattern) for pattern in patterns):
            raise self.error(f"the pattern has no `?{name}`")
        return name


def _names(section: _Value) -> Names:
    fields = section.fields(*Names.__annotations__)

    def optional(key: str, empty: object) -> _Value:
        return fields.get(key) or _Value(empty, section.path, key)

    return Names(
        {role: globs.texts() for role, globs in optional("roles", {}).entries().items()},
        optional("attacker", []).texts(),
        optional("primitives", []).texts(),
        tuple(_term(text, one) for text, one in optional("terms", {}).entries().items()),
        tuple(map(_event, optional("events", []).items())),
        optional("quiet", []).texts(),
        tuple(map(_partnering, optional("partners", []).items())),
        tuple(map(_secret, optional("secrets", []).items())),
        tuple(map(_message, optional("messages", []).items())),
    )


def _term(text: str, name: _Value) -> tuple[Term, str]:
    pattern = name.pattern(text)
    whole = pattern.args if pattern.head == "=" else (pattern,)
    for sign, slot in SLOT.findall(name.wording(pattern)):
        if sign != "@" and Term(f"?{slot}") in whole:
            raise name.error(f"`?{slot}` is the term itself, which cannot be part of its own name")
    return pattern, name.text()


def _event(entry: _Value) -> EventRule:
    fields = entry.fields("match", "say", "goal", "owner", "peer", "role", "holds", required=1)
    pattern = fields.pop("match").pattern()
    held = fields.pop("holds").entries() if "holds" in fields else {}
    holds = {
        one.bound(name.removeprefix("?"), pattern): one.wording(pattern)
        for name, one in held.items()
    }
    wordings = {key: one.wording(pattern) for key, one in fields.items()}
    return EventRule(pattern, holds=holds, **wordings)


def _message(entry: _Value) -> MessageRule:
    fields = entry.fields("match", "headers", required=1)
    pattern = fields["match"].pattern()
    headers = fields["headers"].items() if "headers" in fields else ()
    return MessageRule(
        pattern, tuple(one.bound(one.text().removeprefix("?"), pattern) for one in headers)
    )


def _secret(entry: _Value) -> tuple[Term, Term]:
    fields = entry.fields("statement", "event", required=2)
    event = fields["event"].pattern()
    fields["event"].bound(SECRET, event)
    return fields["statement"].pattern(), event


def _partnering(entry: _Value) -> Partnering:
    fields = entry.fields("statement", "when", "accepts", "of", "times", required=4)
    statement, when, accepts = (fields[key].pattern() for key in ("statement", "when", "accepts"))
    times = fields["times"].texts() if "times" in fields else ()
    of = fields["of"].wording(statement, when, accepts)
    return Partnering(statement, when, accepts, of, times)
