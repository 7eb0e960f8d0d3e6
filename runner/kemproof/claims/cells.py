"""The cells of a multi-stage security table, and the properties that each one stands for."""

from dataclasses import dataclass, replace

LEVELS = ("none", "wfs1", "wfs2", "fs")
ROLES = ("client", "server")
KINDS_AT_A_STAGE = ("fs", "auth")
KINDS = ("none", "wfs1", "wfs2", *KINDS_AT_A_STAGE)

_SENTENCES = {
    "none": "Unless it is revealed, {key} is secret if the server is never corrupted"
    "{honest_hello}.",
    "wfs1": "Unless it or the ephemeral key is revealed, {key} is secret if the attacker was"
    " passive.",
    "wfs2": "Unless it is revealed, {key} is secret if the peer is never corrupted, or if the"
    " attacker was passive and the ephemeral key is not revealed.",
    "fs": "Once stage {at} accepts, {key} is secret if the attacker was passive"
    " or the peer was not corrupted before, unless that key or the ephemeral key is revealed.",
    "auth": "Once stage {at} accepts, {stage} has {partners},"
    " unless the intended peer was corrupted before.",
}


@dataclass(frozen=True)
class Property:
    """One statement about one stage. Provers prove these, and a cell needs up to three."""

    kind: str
    variant: str
    role: str
    stage: int
    at: int | None = None

    @property
    def aspect(self) -> str:
        """The last part of the claim's id, which stays when the cell's value changes."""
        return {"fs": "forward-secrecy", "auth": "authentication"}.get(self.kind, "secrecy")

    @property
    def lemma(self) -> str:
        name = f"{self.variant.replace('-', '_')}_{self.role}_{self.stage}_{self.kind}"
        return name if self.at is None else f"{name}_at_{self.at}"

    @property
    def path(self) -> str:
        """The part of a claim's id that says what it is about."""
        return f"{self.variant}/{self.role}/{self.stage}/{self.aspect}"

    @property
    def name(self) -> str:
        """What it calls the stage."""
        name = {"none": "at the level none", "auth": "authenticated"}.get(self.kind, self.kind)
        return name if self.at is None else f"{name} once stage {self.at} accepts"

    def stronger(self) -> "Property | None":
        """The next stronger property of the same aspect."""
        if self.at is not None:
            return replace(self, at=self.at - 1) if self.at > self.stage else None
        kind = {"none": "wfs1", "wfs1": "wfs2"}.get(self.kind)
        return replace(self, kind=kind) if kind else None

    def sentence(self, replayable: bool) -> str:
        owner = f"the {self.variant} {self.role}'s stage {self.stage}"
        text = _SENTENCES[self.kind].format(
            key=f"{owner} key",
            stage=owner,
            at=self.at,
            honest_hello=" and an honest client sent the hello" if self.role == "server" else "",
            partners="at least one partner" if replayable else "exactly one partner",
        )
        return text[0].upper() + text[1:]

    def fill(self, template: str) -> str:
        """The statement in a prover's language. Raises KeyError for an unknown field."""
        return template.format(
            variant=self.variant,
            variant_=self.variant.replace("-", "_"),
            Variant=self.variant.title().replace("-", ""),
            role=self.role,
            Role=self.role.title(),
            stage=self.stage,
            at=self.at,
        )


@dataclass(frozen=True)
class Cell:
    """What is claimed of one stage of one role. `None` is never."""

    protocol: str
    variant: str
    role: str
    stage: int
    level: str
    fs_at: int | None
    auth_at: int | None

    def properties(self) -> dict[str, Property]:
        """The cell's properties, by claim id. A cell that is fs on acceptance is wfs2 too."""
        where = (self.variant, self.role, self.stage)
        found = [Property("wfs2" if self.level == "fs" else self.level, *where)]
        if self.fs_at is not None:
            found.append(Property("fs", *where, self.fs_at))
        if self.auth_at is not None:
            found.append(Property("auth", *where, self.auth_at))
        return {f"{self.protocol}/{one.path}": one for one in found}

    def __str__(self) -> str:
        upgrade = f"→fs@{self.fs_at}" if self.fs_at and self.level != "fs" else ""
        return f"{self.level}{upgrade} a{self.auth_at or '-'}"
