"""Draws a chart as a TikZ picture, for `\\input` in a figure."""

from kemproof.report.drawing import COLOURS, Box, Drawing, Layout, Shape, Text
from kemproof.report.latex import escaped, fitted
from kemproof.traces.chart import Chart

_FIRST_LINE = r"% A chart of kemproof. It needs \usepackage{tikz}."
_POINTS_PER_PIXEL = 2 / 3
_FONT, _SMALL_FONT = r"\fontsize{8}{10}\selectfont", r"\fontsize{7}{9}\selectfont"
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_STYLES = {
    "": "",
    "bold": r"\bfseries ",
    "small": f"{_SMALL_FONT} ",
    "aside": rf"{_SMALL_FONT}\slshape ",
}


def _command(shape: Shape) -> str:
    if isinstance(shape, Text):
        look = f"anchor={_ANCHORS[shape.anchor]},text=msc-{shape.colour}"
        words = _STYLES[shape.style] + escaped(shape.words)
        return rf"\node[{look}] at ({shape.x},{shape.y}) {{{words}}};"
    if isinstance(shape, Box):
        corners = f"rounded corners={shape.radius * _POINTS_PER_PIXEL:.0f}pt"
        place = f"({shape.x},{shape.y}) rectangle +({shape.width},{shape.height})"
        return rf"\path[fill=msc-{shape.fill},draw=msc-{shape.stroke},{corners}] {place};"
    path = " ".join(" -- ".join(f"({x},{y})" for x, y in points) for points in shape.strokes)
    return rf"\draw[msc-{shape.colour},{'very thick' if shape.thick else 'semithick'}] {path};"


def tikz_picture(chart: Chart, title: str, caption: str, warning: str = "") -> str:
    """A paper has captions of its own, so only the warning is printed. The rest is in comments."""
    layout = Layout(chart)
    drawing = Drawing(layout.width)
    drawing.add_paragraph(warning, "red", "bold")
    drawing.height += 8 if warning else 0
    layout.add_to(drawing)
    drawing.add_paragraph(" ".join(chart.omissions), "dim")
    unit = f"{_POINTS_PER_PIXEL:.4f}pt"
    picture = [
        rf"\begin{{tikzpicture}}[x={unit},y=-{unit},inner sep=0pt,font=\sffamily{_FONT}]",
        *(rf"\definecolor{{msc-{n}}}{{HTML}}{{{c.upper()}}}" for n, (c, _) in COLOURS.items()),
        *map(_command, drawing.shapes),
        r"\end{tikzpicture}",
    ]
    comments = [_FIRST_LINE, f"% {escaped(title)}", rf"% \caption{{{escaped(caption)}}}"]
    return "\n".join([*comments, *fitted(picture), ""])
