"""Lays a chart out as texts, boxes and lines, in pixels from the top left. SVG and TikZ draw it."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from kemproof.base.text import plain
from kemproof.traces.chart import ATTACKER_LANE, Arrow, Chart, Fate, Mark, Tone

COLOURS = {
    "paper": ("ffffff", "0d1117"),
    "ink": ("1f2328", "e6edf3"),
    "dim": ("59636e", "9ba5b0"),
    "line": ("c8d1da", "3d444d"),
    "box": ("eef2f6", "212830"),
    "red": ("c4202b", "ff7b72"),
    "pink": ("ffebe9", "3c1618"),
    "gold": ("8a5a00", "e3b341"),
    "sand": ("fff3c9", "342a10"),
}
"""On a light page, and on a dark one."""
FONT_SIZE, SMALL_FONT_SIZE = 12, 11
LEGEND = (
    "Forwarded: the attacker delivers it. Replayed: it delivers it again. Forged: no run sent it."
    " Intercepted: the attacker uses it, and no run receives it. Dropped: it goes unused."
    " A prime marks another value of the same kind."
)

_GUTTER = 26
_LINE = 15
_BOX_CHARACTERS = 28
_PAD = 8
_FATE_WIDTH = 80
_NARROW, _WIDE = frozenset("fijlrtI.,:;'() \N{PRIME}"), frozenset("mwMW@…")
_FATE_COLOURS = {Fate.DROPPED: "dim", Fate.FORGED: "red", Fate.REPLAYED: "gold"}
_BOX_COLOURS = {
    Tone.EVENT: ("box", "line"),
    Tone.COMPROMISE: ("sand", "gold"),
    Tone.ENDING: ("pink", "red"),
}


@dataclass(frozen=True, slots=True)
class Text:
    x: int
    y: int
    """Of the baseline."""
    words: str
    colour: str = "ink"
    anchor: str = "middle"
    """`start`, `middle` or `end`."""
    style: str = ""
    """`bold`, `small`, or `aside` for small italics."""


@dataclass(frozen=True, slots=True)
class Box:
    x: int
    y: int
    width: int
    height: int
    radius: int
    fill: str
    stroke: str


@dataclass(frozen=True, slots=True)
class Lines:
    strokes: tuple[tuple[tuple[int, int], ...], ...]
    """The points of each."""
    colour: str
    thick: bool = False


Shape = Text | Box | Lines


@dataclass
class Drawing:
    width: int
    height: int = 0
    shapes: tuple[Shape, ...] = ()

    def add_paragraph(self, words: str, colour: str = "ink", style: str = "") -> None:
        for line in textwrap.wrap(words, (self.width - 24) * 10 // (76 if style else 67)):
            self.height += _LINE
            self.shapes += (Text(12, self.height, line, colour, "start", style),)


@cache
def _text_width(text: str) -> int:
    """In pixels, a little more than any common sans-serif font takes at our size."""

    def one(character: str) -> float:
        if character in _NARROW:
            return 4.2
        if character in _WIDE or ord(character) > 0x2E7F:
            return 12.0
        return 8.6 if character.isupper() else 7.0

    return round(sum(map(one, plain(text))))


@cache
def _wrapped(text: str) -> list[str]:
    tied = re.sub(r" (?=\d)", "\N{NO-BREAK SPACE}", text)
    return textwrap.wrap(tied, _BOX_CHARACTERS, break_on_hyphens=False)


def _lines(mark: Mark) -> list[str]:
    return [line for clause in mark.clauses for line in _wrapped(clause)] or [""]


def _box_width(lines: list[str], *, bold: bool = False) -> int:
    return round(max(map(_text_width, lines)) * (1.17 if bold else 1)) + 2 * _PAD


class Layout:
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
                labels[gap] = max(labels[gap], _box_width([*row.messages, *_wrapped(row.detail)]))
        halves[ATTACKER_LANE] = max(halves[ATTACKER_LANE], _FATE_WIDTH)
        self._x = {self._order[0]: _GUTTER + halves[self._order[0]]}
        for gap, (left, right) in enumerate(pairwise(self._order)):
            room = max(labels[gap], max(halves[left], halves[right]) + 2 * _PAD, 130)
            self._x[right] = self._x[left] + room
        self.width = max(self._x[name] + halves[name] for name in self._order) + _PAD

    def _gap(self, arrow: Arrow) -> int:
        """The space that holds the arrow's label, beside the run that it starts or ends at."""
        near, far = arrow.source, arrow.target
        near, far = (far, near) if near == ATTACKER_LANE else (near, far)
        index = self._order.index(near)
        return index if self._order.index(far) >= index else index - 1

    def add_to(self, drawing: Drawing) -> Drawing:
        top = drawing.height
        y = top + 44
        shapes: list[Shape] = []
        for number, rows in enumerate(self._chart.steps, 1):
            shapes.append(Text(_GUTTER - 6, y + 18, str(number), "dim", "end", "small"))
            for row in rows:
                if isinstance(row, Mark):
                    shapes += self._mark(row, y + 4)
                    y += len(_lines(row)) * _LINE + 14
                else:
                    y += len(row.messages) * _LINE + 5
                    shapes += self._arrow(row, y)
                    y += len(_asides(row)) * (_LINE - 2) + 7
        lives = Lines(tuple(((x, top + 20), (x, y + 6)) for x in self._x.values()), "line")
        drawing.shapes += (lives, *self._heads(top + 2), *shapes)
        drawing.height = y + 10
        return drawing

    def _heads(self, y: int) -> Iterator[Shape]:
        for lane in self._chart.lanes:
            x, width = self._x[lane.name], _box_width([lane.name, lane.owner], bold=True)
            foe = lane.name == ATTACKER_LANE
            colours = _BOX_COLOURS[Tone.ENDING if foe else Tone.EVENT]
            yield Box(x - width // 2, y, width, 36, 4, *colours)
            baseline = y + (15 if lane.owner else 22)
            yield Text(x, baseline, lane.name, "red" if foe else "ink", style="bold")
            if lane.owner:
                yield Text(x, y + 29, lane.owner, "dim")

    def _mark(self, mark: Mark, y: int) -> Iterator[Shape]:
        lines, bold = _lines(mark), mark.tone is Tone.ENDING
        x, width = self._x[mark.source], _box_width(lines, bold=bold)
        yield Box(x - width // 2, y, width, len(lines) * _LINE + 6, 9, *_BOX_COLOURS[mark.tone])
        for number, line in enumerate(lines, 1):
            yield Text(x, y + number * _LINE - 1, line, style="bold" if bold else "")

    def _arrow(self, arrow: Arrow, y: int) -> Iterator[Shape]:
        start, end, foe = self._x[arrow.source], self._x[arrow.target], self._x[ATTACKER_LANE]
        back = end - 7 if end >= start else end + 7
        cross = (((end - 4, y - 4), (end + 4, y + 4)), ((end - 4, y + 4), (end + 4, y - 4)))
        head = cross if arrow.fate is Fate.DROPPED else (((back, y - 4), (end, y), (back, y + 4)),)
        colour = _FATE_COLOURS.get(arrow.fate, "ink")
        thick = arrow.fate in (Fate.FORGED, Fate.REPLAYED)
        yield Lines((((start, y), (end, y)), *head), colour, thick)
        gap = self._gap(arrow)
        middle = sum(self._x[name] for name in self._order[gap : gap + 2]) // 2
        for above, message in enumerate(arrow.messages, 1 - len(arrow.messages)):
            yield Text(middle, y - 5 + above * _LINE, message, colour)
        for below, line in enumerate(_asides(arrow), 1):
            yield Text(middle, y + below * (_LINE - 2), line, colour, style="aside")
        if arrow.fate not in (Fate.SENT, Fate.PRIVATE):
            # The word stands by the attacker's lane, on the side that the label leaves free.
            x, anchor = (foe + _PAD, "start") if middle < foe else (foe - _PAD, "end")
            through = ATTACKER_LANE not in arrow.lanes
            yield Text(x, y + (-5 if through else 4), arrow.fate, colour, anchor, "aside")


def _asides(arrow: Arrow) -> list[str]:
    return [arrow.fate] if arrow.fate is Fate.PRIVATE else _wrapped(arrow.detail)
