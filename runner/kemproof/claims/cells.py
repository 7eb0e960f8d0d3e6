"""The cells of a multi-stage security table, and the properties that each one stands for."""

from dataclasses import dataclass, field, replace

from kemproof.claims.scale import Level, Scale, Upgrade


@dataclass(frozen=True)
class Property:
    """One statement about one stage: its level, or an upgrade `at` a stage. Provers prove these."""

    scale: Scale = field(compare=False, repr=False)
    kind: str
    variant: str
    role: str
    stage: int
    at: int | None = None

    @property
    def _definition(self) -> Level | Upgrade:
        return self.scale.kinds[self.kind]

    @property
    def aspect(self) -> str:
        """The last part of the claim's id, which stays when the cell's value changes."""
        return self._definition.aspect

    @property
    def lemma(self) -> str:
        name = f"{self.variant}_{self.role}_{self.stage}_{self.kind}".replace("-", "_")
        return name if self.at is None else f"{name}_at_{self.at}"

    @property
    def path(self) -> str:
        """The part of a claim's id that says what it is about."""
        return f"{self.variant}/{self.role}/{self.stage}/{self.aspect}"

    @property
    def name(self) -> str:
        """What it calls the stage."""
        words = self._definition.words
        return words if self.at is None else f"{words} once stage {self.at} accepts"

    def stronger(self) -> "Property | None":
        """The next stronger property of the same aspect."""
        if self.at is not None:
            return replace(self, at=self.at - 1) if self.at > self.stage else None
        kind = self.scale.level_above(self.kind)
        return replace(self, kind=kind) if kind else None

    def sentence(self, replayable: bool) -> str:
        return self.fill(self._definition.sentence(self.role, replayable=replayable))

    def fill(self, template: str) -> str:
        """The statement in a prover's language. Raises KeyError for an unknown field."""
        return template.format(
            variant=self.variant,
            variant_=self.variant.replace("-", "_"),
            Variant=self.variant.title().replace("-", ""),
            role=self.role,
            role_=self.role.replace("-", "_"),
            Role=self.role.title().replace("-", ""),
            stage=self.stage,
            at=self.at,
        )


@dataclass(frozen=True)
class Cell:
    """What is claimed of one stage of one role."""

    scale: Scale = field(compare=False, repr=False)
    protocol: str
    variant: str
    role: str
    stage: int
    level: str
    """A level, or an upgrade that the cell has as soon as it is accepted."""
    upgrades: tuple[tuple[Upgrade, int | None], ...]
    """Each of the scale's, and the stage that brings it. `None` is never."""

    def properties(self) -> dict[str, Property]:
        """The cell's properties, by claim id."""
        where = (self.variant, self.role, self.stage)
        level = next((one.level for one, _ in self.upgrades if one.name == self.level), self.level)
        found = [Property(self.scale, level, *where)]
        found += [Property(self.scale, one.name, *where, at) for one, at in self.upgrades if at]
        return {f"{self.protocol}/{one.path}": one for one in found}

    def as_json(self) -> dict[str, object]:
        plain = ("protocol", "variant", "role", "stage", "level")
        return {key: getattr(self, key) for key in plain} | {o.key: at for o, at in self.upgrades}

    def __str__(self) -> str:
        return self.level + "".join(
            one.mark.replace("{at}", str(at)) if at else one.never
            for one, at in self.upgrades
            if one.name != self.level
        )
