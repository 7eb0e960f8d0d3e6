"""Shares work that needs no prover among the cores."""

import contextlib
import multiprocessing
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def map_forked(work: Callable[[T], R], shares: Sequence[T]) -> list[R]:
    """The first share is done here, and each other in a copy of this process.

    A share whose copy fails is done here too, so that its error is raised as any other.
    """
    context = multiprocessing.get_context("fork")
    receivers = []
    for share in shares[1:]:
        receiver, sender = context.Pipe(duplex=False)
        with sender:
            context.Process(target=_do, args=(work, share, receiver, sender), daemon=True).start()
        receivers.append(receiver)
    results = [work(share) for share in shares[:1]]
    for share, receiver in zip(shares[1:], receivers, strict=True):
        with receiver, contextlib.suppress(EOFError, OSError):
            results.append(receiver.recv())
            continue
        results.append(work(share))
    return results


def _do(work: Callable[[T], R], share: T, receiver: Connection, sender: Connection) -> None:
    receiver.close()  # or the send would wait for ever if the first process is killed
    with contextlib.suppress(BaseException):
        sender.send(work(share))
