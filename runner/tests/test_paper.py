"""Charts and tables go into a paper: the real programs draw them, and the result is read back."""

import re
import shutil
import struct
import subprocess
import zlib
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.report.latex import escaped
from samples import REPLAY, no_provers, plant, record_all
from support import ROOT, Project


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"not checked here: no {program}")


CONVERTERS = [
    pytest.param(["rsvg-convert", "-o"], marks=needs("rsvg-convert"), id="rsvg-convert"),
    pytest.param(["inkscape", "-o"], marks=needs("inkscape"), id="inkscape"),
]
HOSTILE = r"}\undefined{ 100% $x^2_#&~ [a] <|> --- é λ 漢" + "\n\n\\end{document}"
PRINTED = "undefined"


def pixels(png):
    """The rows of an 8-bit picture, with each pixel as `rrggbb`."""
    width, height, depth, kind = struct.unpack(">IIBB", png[16:26])
    assert (depth, kind) in ((8, 2), (8, 6))
    size, packed, at = 3 if kind == 2 else 4, b"", 8
    while at < len(png):
        length, name = struct.unpack(">I4s", png[at : at + 8])
        packed += png[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += length + 12
    data, stride = zlib.decompress(packed), width * size + 1
    rows, above = [], bytes(stride - 1 + size)
    for start in range(0, height * stride, stride):
        row = bytearray(size) + data[start + 1 : start + stride]
        for n in range(size, len(row)) if data[start] else ():
            a, b, c = row[n - size], above[n], above[n - size]
            nearest = data[start] == 4 and min((a, b, c), key=lambda one: abs(a + b - c - one))
            row[n] = (row[n] + (a, b, (a + b) // 2, nearest)[data[start] - 1]) % 256
        rows.append([row[n : n + 3].hex() for n in range(size, len(row), size)])
        above = row
    return rows


@pytest.mark.parametrize("converter", CONVERTERS)
def test_a_converter_draws_the_paper_the_boxes_the_words_and_the_arrows(project, converter):
    plant(project, "envelope/replay", REPLAY)
    names = (ROOT / "claims/kemtls.names.json").read_text()
    (project.folder / "claims.names.json").write_text(re.sub(r'"include".*', "", names))
    project.run("chart", "envelope/replay", "--output", "a.svg", env=no_provers(project))
    subprocess.run([*converter, "a.png", "a.svg"], cwd=project.folder, check=True, timeout=300)
    rows = pixels((project.folder / "a.png").read_bytes())
    colours = Counter(pixel for row in rows for pixel in row)
    assert colours["ffffff"] > 0.7 * colours.total()
    root = ElementTree.parse(project.folder / "a.svg")
    _, *boxes = root.findall("{*}rect")
    assert len(boxes) > 6
    for box in boxes:
        x, y, width, height = (int(box.get(key)) for key in ("x", "y", "width", "height"))
        inside = Counter(
            one for row in rows[y + 2 : y + height - 2] for one in row[x + 4 : x + width - 4]
        )
        assert inside.most_common(1)[0][0] in ("eef2f6", "ffebe9")
        assert any(int(one[2:4], 16) < 0x80 for one in inside), "a box has no words"
    assert max(row.count("8a5a00") for row in rows) > 100, "the replay has no arrow"


def typeset(folder, body, preamble=""):
    """The characters on the pages, from TeX's own account of them. Nothing may stick out."""
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{{preamble}}}\showoutput"
        rf"\begin{{document}}{body}\par The end.\end{{document}}"
    )
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = (folder / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall(r"(?m)^(?:Overfull|Missing character|LaTeX Warning: Float).*", log)
    assert (folder / "paper.pdf").read_bytes().startswith(b"%PDF")
    glyphs = re.findall(r"(?m)^\.+\\O\w+/\S+ (?:\S+ \(ligature (\w+)\)|(.))$", log)
    printed = "".join(ligature or one for ligature, one in glyphs)
    assert "Theend." in printed
    return printed


@needs("pdflatex")
def test_a_wide_chart_is_typeset_within_the_line_and_users_text_stays_text(project):
    project.edit("claims.toml", '"A message can be replayed."', f"'''{HOSTILE}'''")
    (project.folder / "claims.names.json").write_text(
        re.sub(r'"include".*', "", (ROOT / "claims/kemtls.names.json").read_text()).replace(
            '"accepts stage ?stage: ?key"', '"accepts }\\\\undefined{ 100% $#&~^_ é 漢 ?key"'
        )
    )
    plant(project, "envelope/replay", REPLAY)
    for _ in "a new file", "its own file":
        ran = project.run("chart", "envelope/replay", "--output", "a.tex", env=no_provers(project))
        assert ran.status == 0, ran.text
    figure = r"\begin{figure}\centering\input{a}\end{figure}"
    printed = typeset(project.folder, figure + r"\parbox{5cm}{\input{a}}", "tikz")
    for words in ("attacker", "server2", "replayed", "takesAlice", PRINTED, "100%", "[U+6F22]"):
        assert words in printed
    ran = project.run("chart", "envelope/replay", "--output", "paper.tex")
    assert (ran.status, "is not a TikZ chart" in ran.text) == (2, True)


@needs("pdflatex")
def test_our_tables_are_typeset_with_every_cell_and_formula(tmp_path):
    latex = subprocess.check_output([ROOT / "kemproof", "table", "--latex"], cwd=ROOT, text=True)
    (tmp_path / "tables.tex").write_text(latex)
    printed = typeset(tmp_path, r"\input{tables}", "booktabs,graphicx").replace("?", "")
    # TeX's account has the places of the arrow and of `and` in their font: `!` and `^`.
    assert "mutualclientwfs1!fs@6a6wfs1!fs@6a6wfs2!fs@6a6" in printed
    assert "uks-initiatorpsk^X2^X3holdsholdsholds" in printed
    assert "m1-keyattackattackpskattack" in printed
    rows = [line for line in latex.splitlines() if line.endswith(r"\\")]
    assert [row.count("&") for row in rows] == [7] * 9 + [2] + [4] * 16


@needs("pdflatex")
def test_a_table_says_what_the_record_does_not_back_and_users_text_stays_text(tmp_path):
    project = Project.copy_of("table", tmp_path)
    project.edit("claims.toml", "[table]\n", f"[table]\nlegend = '''{HOSTILE}'''\n")

    def printed():
        (project.folder / "tables.tex").write_text(project.run("table", "--latex").text)
        return typeset(project.folder, r"\input{tables}", "booktabs,graphicx")

    assert re.search(rf"client\?.*{PRINTED}.*100%.*0of\dcells.*\?stale,ornotinthe", printed())
    record_all(project)
    assert re.fullmatch(r"[^?]*(\d)of\1cellsrecordedasprovedbytamarin[^?]*", printed())


def test_claims_with_no_table_have_no_latex(project):
    ran = project.run("table", "--latex")
    assert (ran.status, "have no table" in ran.text) == (2, True)


@given(st.text())
def test_escaped_text_is_one_line_of_ascii_with_nothing_that_tex_acts_on(text):
    latex = escaped(text)
    assert latex.isascii()
    assert latex.isprintable()
    bare = re.sub(r"\\(?:[a-zA-Z]+|.)", "", latex)
    assert not set(bare) & set("\\%$#&_^")
    while "{" in bare or "}" in bare:
        bare, pairs = re.subn(r"\{([^{}]*)\}", r"\1", bare)
        assert pairs


@needs("pdflatex")
def test_each_character_up_to_the_mathematical_ones_is_typeset(tmp_path):
    codes = [*range(0x250), *range(0x370, 0x400), *range(0x2010, 0x2300)]
    lines = (rf"\noindent a{escaped(chr(code))}b\par" for code in codes)
    assert typeset(tmp_path, "\n".join(lines), "graphicx").count("a") >= len(codes)
