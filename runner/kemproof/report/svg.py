"""Draws a chart as SVG.

Attributes hold the light colours, since programs that convert or edit SVG read little CSS. The
style sheet only turns them dark in a browser.
"""

from functools import cache
from html import escape

from kemproof.base.text import plain
from kemproof.report.drawing import (
    COLOURS,
    FONT_SIZE,
    LEGEND,
    SMALL_FONT_SIZE,
    Box,
    Drawing,
    Layout,
    Shape,
    Text,
)
from kemproof.traces.chart import Chart

_DARK = "".join(
    f".fill-{name}{{fill:#{dark}}}.stroke-{name}{{stroke:#{dark}}}"
    for name, (_, dark) in COLOURS.items()
)
STYLE = f"@media (prefers-color-scheme:dark){{{_DARK}}}\n"

_FONT = f'font-family="Helvetica,Arial,sans-serif" font-size="{FONT_SIZE}"'
_STYLES = {
    "": "",
    "bold": ' font-weight="bold"',
    "small": f' font-size="{SMALL_FONT_SIZE}"',
    "aside": f' font-size="{SMALL_FONT_SIZE}" font-style="italic"',
}


@cache
def _paint(**colours: str) -> str:
    classes = " ".join(f"{part}-{name}" for part, name in colours.items())
    light = " ".join(f'{part}="#{COLOURS[name][0]}"' for part, name in colours.items())
    return f'class="{classes}" {light}'


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        look = f'{_paint(fill=shape.colour)} text-anchor="{shape.anchor}"{_STYLES[shape.style]}'
        words = escape(plain(shape.words), quote=False)
        return f'<text x="{shape.x}" y="{shape.y}" {look}>{words}</text>'
    if isinstance(shape, Box):
        size = f'width="{shape.width}" height="{shape.height}" rx="{shape.radius}"'
        look = _paint(fill=shape.fill, stroke=shape.stroke)
        return f'<rect x="{shape.x}" y="{shape.y}" {size} {look}/>'
    path = "".join("M" + "L".join(f"{x} {y}" for x, y in points) for points in shape.strokes)
    look = f'{_paint(stroke=shape.colour)} fill="none" stroke-width="{2 if shape.thick else 1.3}"'
    return f'<path d="{path}" {look}/>'


def inline_svg(chart: Chart, label: str) -> str:
    """For a page that holds STYLE. On a phone, three lanes shrink to fit, and more scroll."""
    layout = Layout(chart)
    drawing = layout.add_to(Drawing(layout.width))
    return (
        f'<svg class="msc" role="img" aria-label="{escape(plain(label))}" width="{drawing.width}"'
        f' viewBox="0 0 {drawing.width} {drawing.height}" {_FONT}'
        f' style="min-width:{drawing.width * 11 // 20}px">'
        f"{''.join(map(_element, drawing.shapes))}</svg>"
    )


def standalone_svg(chart: Chart, title: str, caption: str) -> str:
    """A whole file. It has a background of its own, so it is legible on any page."""
    layout = Layout(chart)
    drawing = Drawing(max(layout.width, 480), 6)
    drawing.add_paragraph(title, style="bold")
    drawing.height += 2
    drawing.add_paragraph(caption)
    drawing.height += 12
    layout.add_to(drawing)
    drawing.add_paragraph(" ".join([LEGEND, *chart.omissions]), "dim")
    width, height = drawing.width, drawing.height + 12
    size = f'width="{width}" height="{height}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="msc" role="img" {size}'
            f' viewBox="0 0 {width} {height}" {_FONT}>',
            f"<title>{escape(plain(title), quote=False)}</title>",
            f"<style>\n{STYLE}</style>",
            f'<rect {size} rx="6" {_paint(fill="paper")}/>',
            *map(_element, drawing.shapes),
            "</svg>\n",
        ]
    )
