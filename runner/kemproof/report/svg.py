"""Draws a chart as SVG."""

import re
import textwrap
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from kemproof.base.text import plain
from kemproof.traces.chart import ATTACKER_LANE, Arrow, Chart, Fate, Mark, Tone

STYLE = """\
.msc{--bg:#fff;--fg:#1f2328;--dim:#59636e;--line:#c8d1da;--box:#eef2f6;--red:#c4202b;\
--pink:#ffebe9;--gold:#8a5a00;--sand:#fff3c9;font:12px Helvetica,Arial,sans-serif}
@media(prefers-color-scheme:dark){.msc{--bg:#0d1117;--fg:#e6edf3;--dim:#9ba5b0;--line:#3d444d;\
--box:#212830;--red:#ff7b72;--pink:#3c1618;--gold:#e3b341;--sand:#342a10}}
.msc text{fill:var(--fg);text-anchor:middle}
.msc path{fill:none;stroke:var(--fg);stroke-width:1.3}
.msc rect{fill:var(--box);stroke:var(--line)}
.msc .bg{fill:var(--bg);stroke:none}
.msc .life{stroke:var(--line)}
.msc .head,.msc .ending text{font-weight:bold}
.msc .dim,.msc .dropped text{fill:var(--dim)}
.msc .left{text-anchor:start}
.msc .n{fill:var(--dim);font-size:10px;text-anchor:end}
.msc .dropped path{stroke:var(--dim)}
.msc .forged path{stroke:var(--red);stroke-width:2}
.msc .forged text,.msc .foe text{fill:var(--red)}
.msc .replayed path{stroke:var(--gold);stroke-width:2}
.msc .replayed text{fill:var(--gold)}
.msc .foe rect,.msc .ending rect{fill:var(--pink);stroke:var(--red)}
.msc .compromise rect{fill:var(--sand);stroke:var(--gold)}
.msc .fate{font-size:11px;font-style:italic}
"""
LEGEND = (
    "Relayed: delivered unchanged. Replayed: delivered again. Forged: no run sent it."
    " Intercepted: the attacker uses it, and no run receives it. Dropped: it goes unused."
    " A prime marks another value of the same kind."
)

_GUTTER = 26
_LINE = 15
_ARROW_ROW = 27
_BOX_CHARACTERS = 28
_PAD = 8
_FATE_WIDTH = 80
_NARROW, _WIDE = frozenset("fijlrtI.,:;'() \N{PRIME}"), frozenset("mwMW@…")


def text_width(text: str) -> int:
    """In pixels, a little more than any common sans-serif font takes at our size."""

    def one(character: str) -> float:
        if character in _NARROW:
            return 4.2
        if character in _WIDE or ord(character) > 0x2E7F:
            return 12.0
        return 8.6 if character.isupper() else 7.0

    return round(sum(map(one, plain(text))))


def _text(x: int, y: int, words: str, kind: str = "") -> str:
    classes = f' class="{kind}"' if kind else ""
    return f'<text x="{x}" y="{y}"{classes}>{escape(plain(words), quote=False)}</text>'


def _lines(mark: Mark) -> list[str]:
    wrapper = textwrap.TextWrapper(_BOX_CHARACTERS, break_on_hyphens=False)
    tied = (re.sub(r" (?=\d)", "\N{NO-BREAK SPACE}", line) for line in mark.lines)
    return [part for line in tied for part in wrapper.wrap(line)] or [""]


def _box_width(lines: list[str], *, bold: bool) -> int:
    return round(max(map(text_width, lines)) * (1.17 if bold else 1)) + 2 * _PAD


class _Layout:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._order = [lane.name for lane in chart.lanes]
        halves = {
            lane.name: _box_width([lane.name, lane.owner], bold=True) // 2 for lane in chart.lanes
        }
        labels = [0] * len(self._order)
        for row in chart.rows:
            if isinstance(row, Mark):
                half = _box_width(_lines(row), bold=row.tone is Tone.ENDING) // 2
                halves[row.source] = max(halves[row.source], half)
            else:
                gap = self._gap(row)
                labels[gap] = max(labels[gap], text_width(row.message) + 2 * _PAD)
        halves[ATTACKER_LANE] = max(halves[ATTACKER_LANE], _FATE_WIDTH)
        self._x = {self._order[0]: _GUTTER + halves[self._order[0]]}
        for gap, (left, right) in enumerate(pairwise(self._order)):
            room = max(labels[gap], max(halves[left], halves[right]) + 2 * _PAD, 130)
            self._x[right] = self._x[left] + room
        self.width = max(self._x[name] + halves[name] for name in self._order) + _PAD
        self.height = 0

    def _gap(self, arrow: Arrow) -> int:
        """The space that holds the arrow's label, beside the run that it starts or ends at."""
        near, far = arrow.source, arrow.target
        near, far = (far, near) if near == ATTACKER_LANE else (near, far)
        index = self._order.index(near)
        return index if self._order.index(far) >= index else index - 1

    def draw(self, top: int) -> str:
        y = top + 44
        rows = []
        for number, row in enumerate(self._chart.rows, 1):
            if isinstance(row, Mark):
                lines = _lines(row)
                rows += [
                    _text(_GUTTER - 6, y + 19, str(number), "n"),
                    self._mark(row, lines, y + 4),
                ]
                y += len(lines) * _LINE + 14
            else:
                rows += [_text(_GUTTER - 6, y + 23, str(number), "n"), self._arrow(row, y + 20)]
                y += _ARROW_ROW
        self.height = y + 10
        lives = "".join(f"M{x} {top + 20}V{y + 6}" for x in self._x.values())
        return "\n".join([f'<path class="life" d="{lives}"/>', *self._heads(top + 2), *rows])

    def _heads(self, y: int) -> Iterator[str]:
        for lane in self._chart.lanes:
            x, width = self._x[lane.name], _box_width([lane.name, lane.owner], bold=True)
            yield (
                ('<g class="foe">' if lane.name == ATTACKER_LANE else "<g>")
                + f'<rect x="{x - width // 2}" y="{y}" width="{width}" height="36" rx="4"/>'
                + _text(x, y + (15 if lane.owner else 22), lane.name, "head")
                + (_text(x, y + 29, lane.owner, "dim") if lane.owner else "")
                + "</g>"
            )

    def _mark(self, mark: Mark, lines: list[str], y: int) -> str:
        x, width = self._x[mark.source], _box_width(lines, bold=mark.tone is Tone.ENDING)
        size = f'width="{width}" height="{len(lines) * _LINE + 6}"'
        texts = "".join(_text(x, y + (n + 1) * _LINE - 1, line) for n, line in enumerate(lines))
        box = f'<rect x="{x - width // 2}" y="{y}" {size} rx="9"/>'
        return f'<g class="{mark.tone}">{box}{texts}</g>'

    def _arrow(self, arrow: Arrow, y: int) -> str:
        start, end, foe = self._x[arrow.source], self._x[arrow.target], self._x[ATTACKER_LANE]
        way = 1 if end >= start else -1
        path = f"M{start} {y}H{end}"
        if arrow.fate is Fate.DROPPED:
            path += "m-4 -4l8 8m0 -8l-8 8"
        else:
            path += f"m{-7 * way} -4l{7 * way} 4l{-7 * way} 4"
        gap = self._gap(arrow)
        middle = sum(self._x[name] for name in self._order[gap : gap + 2]) // 2
        label = _text(middle, y - 5, arrow.message)
        if arrow.fate is Fate.PRIVATE:
            label += _text(middle, y + 11, arrow.fate, "fate")
        elif arrow.fate is not Fate.SENT:
            # The word stands by the attacker's lane, on the side that the label leaves free.
            side = 1 if middle < foe else -1
            through = ATTACKER_LANE not in (arrow.source, arrow.target)
            x = foe + side * (text_width(arrow.fate) // 2 + _PAD)
            label += _text(x, y + (-5 if through else 4), arrow.fate, "fate")
        return f'<g class="{arrow.fate}"><path d="{path}"/>{label}</g>'


def inline_svg(chart: Chart, label: str) -> str:
    """For a page that holds STYLE. On a phone, three lanes shrink to fit, and more scroll."""
    layout = _Layout(chart)
    body = layout.draw(0)
    return (
        f'<svg class="msc" role="img" aria-label="{escape(plain(label))}" width="{layout.width}"'
        f' viewBox="0 0 {layout.width} {layout.height}"'
        f' style="min-width:{layout.width * 11 // 20}px">'
        f"{body}</svg>"
    )


def standalone_svg(chart: Chart, title: str, caption: str) -> str:
    """A whole file. It has a background of its own, so it is legible on any page."""
    layout = _Layout(chart)
    width = max(layout.width, 480)

    def paragraph(words: str, top: int, kind: str) -> tuple[list[str], int]:
        lines = textwrap.wrap(words, (width - 24) * 10 // (76 if "head" in kind else 67))
        texts = [_text(12, top + (n + 1) * _LINE, line, kind) for n, line in enumerate(lines)]
        return texts, top + len(lines) * _LINE

    heading, top = paragraph(title, 6, "left head")
    sentence, top = paragraph(caption, top + 2, "left")
    body = layout.draw(top + 12)
    legend, bottom = paragraph(" ".join([LEGEND, *chart.omissions]), layout.height, "left dim")
    size = f'width="{width}" height="{bottom + 12}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="msc" role="img" {size}'
            f' viewBox="0 0 {width} {bottom + 12}">',
            f"<title>{escape(plain(title), quote=False)}</title>",
            f"<style>\n{STYLE}</style>",
            f'<rect class="bg" {size} rx="6"/>',
            *heading,
            *sentence,
            body,
            *legend,
            "</svg>\n",
        ]
    )
