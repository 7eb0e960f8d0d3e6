"""Which evidence a run covers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from kemproof.base.errors import InputError
from kemproof.base.text import did_you_mean
from kemproof.claims.types import Evidence
from kemproof.engine.workspace import Workspace


@dataclass(frozen=True)
class Selection:
    provers: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    variant: str | None = None
    shard: tuple[int, int] | None = None
    slow: bool = False

    def matching(self, workspace: Workspace) -> list[Evidence]:
        """The evidence in both tiers. A filter that matches nothing is an error."""
        chosen = self._of_variant(workspace) if self.variant else workspace.evidence
        for prover in self.provers:
            if not any(one.prover == prover for one in chosen):
                raise InputError(f"--prover {prover}: no claim has evidence from this prover")
        chosen = [one for one in chosen if one.prover in self.provers or not self.provers]
        for pattern in self.only:
            if not any(fnmatchcase(one.claim, pattern) for one in chosen):
                of = f" with evidence from {' or '.join(self.provers)}" if self.provers else ""
                raise InputError(
                    f"--only {pattern} matches no claim{of}; `kemproof list` shows the ids"
                )
        return [one for one in chosen if self.admits(one)]

    def admits(self, evidence: Evidence) -> bool:
        """Whether it passes the filters on provers and ids."""
        named = any(fnmatchcase(evidence.claim, glob) for glob in self.only or ("*",))
        return named and (evidence.prover in self.provers or not self.provers)

    def split(
        self, workspace: Workspace, *, by_recorded_times: bool = True
    ) -> tuple[list[Evidence], list[Evidence]]:
        """The evidence to run, and the slow evidence of which only the record is checked.

        Shards that write the record cannot go by its times, as each would see other ones.
        """
        chosen = self.matching(workspace)
        # Whoever names a prover, or claims, with only slow evidence means it to run.
        quick = {one.prover for one in chosen if not one.slow}
        # Naming a cell does not ask for the whole of a general theorem that covers it.
        named = set(self.provers) | {
            one.prover for one in chosen if self.only and not one.condition
        }
        runs = {one: self.slow or not one.slow or one.prover in named - quick for one in chosen}
        to_run = [one for one in chosen if runs[one]]
        if self.shard:
            to_run = shard_of(
                to_run,
                lambda one: workspace.estimate(one).seconds if by_recorded_times else 1.0,
                *self.shard,
            )
        return to_run, [one for one in chosen if not runs[one]]

    def _of_variant(self, workspace: Workspace) -> list[Evidence]:
        """The claims about this variant or about all, in a model that holds no other.

        Evidence that needs another variant beside it, as a fallback does, has no place there.
        """
        known = sorted({claim.variant for claim in workspace.claims.values() if claim.variant})
        if self.variant not in known:
            hint = did_you_mean(str(self.variant), known)
            raise InputError(f"--variant {self.variant}: there is no such variant; {hint}")
        chosen = []
        for file in workspace.files:
            if any(claim.variant == self.variant for claim in file.claims.values()):
                for one in file.evidence:
                    by_variant = file.variant_defines.get(one.prover, {})
                    flags = by_variant.get(str(self.variant), ())
                    others = {flag for own in by_variant.values() for flag in own} - {*flags}
                    fits = others.isdisjoint((*one.model.defines, *one.scenario))
                    if fits and file.claims[one.claim].variant in (self.variant, None):
                        defines = tuple(sorted({*one.model.defines, *flags}))
                        chosen.append(replace(one, model=replace(one.model, defines=defines)))
        return chosen


def shard_of(
    evidence: list[Evidence], seconds: Callable[[Evidence], float], index: int, count: int
) -> list[Evidence]:
    """Part `index` of `count`, from 1. The parts are disjoint, whole and about as long."""
    loads = [0.0] * min(count, len(evidence))
    mine = set()
    for one in sorted(evidence, key=lambda one: (-seconds(one), one.claim, one.prover)):
        lightest = loads.index(min(loads))
        loads[lightest] += seconds(one)
        if lightest == index - 1:
            mine.add(one)
    return [one for one in evidence if one in mine]
