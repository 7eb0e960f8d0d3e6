"""What an edit changed in the roles, from the summaries that were generated before and after it."""

from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.json_reader import JsonValue
from kemproof.claims.types import ClaimsFile, Site
from kemproof.engine.workspace import Workspace

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Difference:
    """One event of one role that is not as it was."""

    site: Site
    step: str
    event: str
    aspect: str
    """The first aspect that differs. In an event that came or went, all do."""

    @property
    def words(self) -> str:
        """What the `changes` of a rule are matched against."""
        return f"{self.event}: {self.aspect}"


@dataclass(frozen=True)
class _Event:
    site: Site
    position: int
    """Its place among the events of its role."""
    hashes: tuple[str, ...]


@dataclass(frozen=True)
class _Summary:
    aspects: tuple[str, ...]
    events: dict[tuple[str, str, str, str], _Event]
    """By variant, role, step and name."""


def sites_of(file: ClaimsFile) -> list[Site]:
    """Each variant and role, as the summary has them, or else as the claims do."""
    if file.search.steps:
        pairs = [key[:2] for key in _read(file.search.steps).events]
    else:
        claims = [one for one in file.claims.values() if one.variant]
        pairs = [(one.variant or "", one.about.role if one.about else "") for one in claims]
    return [Site(*pair) for pair in dict.fromkeys(pairs or [("", "")])]


def differences_of(earlier: list[Workspace], now: Workspace) -> dict[str, list[Difference]]:
    """By protocol."""
    before = {file.protocol: file for workspace in earlier for file in workspace.files}
    return {file.protocol: _differences(before.get(file.protocol), file) for file in now.files}


def _differences(earlier: ClaimsFile | None, now: ClaimsFile) -> list[Difference]:
    """Role by role, each in the order of its run. Without two summaries to compare, none."""
    if not (earlier and earlier.search.steps and now.search.steps):
        return []
    new = _read(now.search.steps)
    try:
        old = _read(earlier.search.steps)
    except InputError:
        return []
    if old.aspects != new.aspects:
        return []
    events = old.events | new.events
    roles = list(dict.fromkeys(key[:2] for key in events))
    found = []
    for key in sorted(events, key=lambda key: (roles.index(key[:2]), events[key].position)):
        changed = list(new.aspects)
        if key in old.events and key in new.events:
            pairs = zip(new.aspects, old.events[key].hashes, new.events[key].hashes, strict=True)
            changed = [aspect for aspect, before, after in pairs if before != after]
        if changed:
            found.append(Difference(events[key].site, key[2], key[3], changed[0]))
    return found


def _read(path: Path) -> _Summary:
    root = JsonValue.read(path, FORMAT_VERSION)
    aspects = root.field("aspects").texts()
    events: dict[tuple[str, str, str, str], _Event] = {}
    counts: dict[tuple[str, str], int] = {}
    for one in root.field("events").items():
        variant, role, step, event = (
            one.field(name).text() for name in ("variant", "role", "step", "event")
        )
        stage, hashes = one.field("stage"), one.field("hashes").texts()
        if len(hashes) != len(aspects):
            raise one.error(f"it has {len(hashes)} hashes for {len(aspects)} aspects")
        site = Site(variant, role, None if stage.value is None else int(stage.amount()))
        counts[variant, role] = counts.get((variant, role), 0) + 1
        events[variant, role, step, event] = _Event(site, counts[variant, role], hashes)
    return _Summary(aspects, events)
