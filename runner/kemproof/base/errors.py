"""Exit statuses, and the errors that end a command with one."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    NOT_CHECKED = 3
    """A required prover is absent, nothing was checked, or a generated file was edited."""
    INTERRUPTED = 130


class KemproofError(Exception):
    """Ends a command with a message in place of a traceback."""

    status = Exit.FAILED


class InputError(KemproofError):
    """A file or an option is wrong. The message names the place."""

    status = Exit.BAD_INPUT


class ProverAbsentError(KemproofError):
    """A prover cannot be had. The message says why, and how to install it."""

    status = Exit.NOT_CHECKED
