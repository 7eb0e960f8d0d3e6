"""A table as bars: a panel for each column, with the quartiles as whiskers."""

from collections.abc import Iterator

from kemproof.report.benchmarks.results import Table, figure
from kemproof.report.markup import Html, markup, tag

_WIDTH = 560
_LABELS = 236
_LONGEST_BAR = 220
_LINE = 19
_COLOURS = {"ours": "#2f81f7", "peer": "#8b949e", "published": "#c69026"}


def _text(words: str, x: float, y: int, **attributes: str) -> Html:
    return tag("text", words, x=f"{x:.0f}", y=str(y), **attributes)


def _panel(table: Table, at: int, top: int) -> Iterator[Html]:
    column = table.columns[at]
    better = ", more is better" if column.more_is_better else ""
    yield _text(f"{column.name} ({column.unit}{better})", 4, top + 16, **{"font-weight": "bold"})
    cells = [(row, cell) for row in table.rows if (cell := row.cells[at])]
    scale = _LONGEST_BAR / (max(max(cell.high, cell.median) for _, cell in cells) or 1)
    for number, (row, cell) in enumerate(cells, 1):
        y = top + number * _LINE + 16
        low, high = (_LABELS + scale * end for end in (cell.low, cell.high))
        yield _text(row.name, _LABELS - 6, y, **{"text-anchor": "end"})
        bar = f"M{_LABELS} {y - 11}h{max(1, scale * cell.median):.1f}v13H{_LABELS}z"
        yield tag("path", d=bar, fill=_COLOURS[row.kind])
        if cell.high > cell.low:
            whisker = f"M{low:.1f} {y - 8}v7m0 -3.5H{high:.1f}m0 -3.5v7"
            yield tag("path", d=whisker, stroke="currentColor", fill="none")
        ratio = table.to_best_peer(row, at)
        yield _text(figure(cell.median) + (f" ({ratio:.2f}x)" if ratio else ""), high + 5, y)


def plot(table: Table, *, standalone: bool = False) -> Html:
    panels, top = [], 0
    for at in range(len(table.columns)):
        if bars := sum(bool(row.cells[at]) for row in table.rows):
            panels.append(list(_panel(table, at, top)))
            top += (bars + 1) * _LINE + 10
    paper = tag("rect", width="100%", height="100%", fill="#fff") if standalone else None
    return tag(
        "svg",
        tag("title", table.title),
        paper,
        panels,
        xmlns="http://www.w3.org/2000/svg",
        role="img",
        width=str(_WIDTH),
        viewBox=f"0 0 {_WIDTH} {top}",
        fill="currentColor",
        style="font:12px sans-serif",
    )


def standalone_plot(table: Table) -> str:
    return markup(plot(table, standalone=True)) + "\n"
