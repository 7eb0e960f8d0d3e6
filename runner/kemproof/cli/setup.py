"""Finding and installing the provers."""

from argparse import Namespace

from kemproof.base.console import say
from kemproof.base.errors import Exit, ProverAbsentError
from kemproof.engine.prover import Installation, Prover
from kemproof.provers import PROVERS


def set_up(prover: Prover, policy: str) -> Installation:
    try:
        return prover.find()
    except ProverAbsentError:
        if policy == "never":
            raise
    prover.install(registries_only=policy == "registries")
    return prover.find()


def setup_command(args: Namespace) -> Exit:
    status = Exit.OK
    policy = "registries" if args.registries_only else "any"
    for name in args.prover or PROVERS:
        try:
            say(f"{name}: {set_up(PROVERS[name], policy).description}")
        except ProverAbsentError as error:
            say(f"{name}: absent: {error}")
            status = Exit.NOT_CHECKED if args.prover else status
    return status
