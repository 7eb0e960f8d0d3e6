"""Makes a chart's rows fewer. Each run keeps the order of its own, and no event moves."""

from dataclasses import replace
from itertools import takewhile

from kemproof.traces.chart import ATTACKER_LANE, Arrow, Fate, Mark, Row


def joined(rows: list[Row]) -> list[Row]:
    rows = list(rows)
    sends = [row for row in rows if isinstance(row, Arrow) and row.fate is Fate.SENT]
    # The first of a flight can be delivered early, and then the last can be sent late.
    apart = [sent for sent in sends if not _join_to_its_delivery(rows, sent)]
    for sent in reversed(apart):
        _join_to_its_delivery(rows, sent)
    merged: list[Row] = []
    for row in rows:
        both = _as_one(merged[-1], row) if merged else None
        merged[len(merged) - bool(both) :] = [both or row]
    return merged


def _join_to_its_delivery(rows: list[Row], sent: Arrow) -> bool:
    """A forwarded message goes from run to run, if the attacker does nothing while it holds it."""
    (start, _), (end, got) = (
        (at, row)
        for at, row in enumerate(rows)
        if isinstance(row, Arrow) and row.sent_at == sent.sent_at and row.fate is not Fate.REPLAYED
    )
    between = rows[start + 1 : end]
    others = list(takewhile(lambda row: _passes(sent.source, row), between))
    own = between[len(others) :]
    alone = all(row.source == sent.source and got.target not in row.lanes for row in own)
    # The attacker may have taken a changed header from a later message of the same run.
    if not alone or got.target == sent.source or (got.detail and own):
        return False
    rows[start : end + 1] = [*others, replace(got, source=sent.source), *own]
    return True


def _passes(sender: str, row: Row) -> bool:
    """Whether the row involves neither the sender nor anything that the attacker knows."""
    if isinstance(row, Mark):
        return row.source not in (sender, ATTACKER_LANE)
    computed = row.fate in (Fate.FORGED, Fate.REPLAYED) or row.detail
    return sender not in row.lanes and not computed


def _as_one(first: Row, second: Row) -> Row | None:
    if isinstance(first, Mark) and isinstance(second, Mark):
        alike = second == replace(first, lines=second.lines)
        return replace(first, lines=first.lines + second.lines) if alike else None
    if isinstance(first, Arrow) and isinstance(second, Arrow) and not first.detail:
        alike = second == replace(first, messages=second.messages)
        return replace(first, messages=first.messages + second.messages) if alike else None
    return None
