"""Writes text so that LaTeX prints it, in ASCII and with no package."""

import re
import unicodedata

from kemproof.base.text import plain

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
    " upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)


def _greek(command: str) -> str:
    case = "SMALL" if command.islower() else "CAPITAL"
    return unicodedata.lookup(f"GREEK {case} LETTER {command.upper().replace('MBDA', 'MDA')}")


_MATH = {
    "$": r"\mathdollar",
    "{": r"\{",
    "}": r"\}",
    "\\": r"\backslash",
    "<": "<",
    ">": ">",
    "|": "|",
    "~": r"\sim",
    "\N{PRIME}": "'",
    "\N{DOUBLE PRIME}": "''",
    "\N{TRIPLE PRIME}": "'''",
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "⊕": r"\oplus",
    "∧": r"\wedge",
    "\N{LOGICAL OR}": r"\vee",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
} | {_greek(command): f"\\{command}" for command in _GREEK.split()}
_SPELLINGS = {character: rf"\ensuremath{{{math}}}" for character, math in _MATH.items()} | {
    **{character: f"\\{character}" for character in "#%&_"},
    # These start a ligature, or an argument of the command before them.
    **{character: f"{{{character}}}" for character in "-`[]*"},
    "^": r"\^{}",
    '"': r"\texttt{\char34}",
    "\n": " ",
    "\t": " ",
    "\N{NO-BREAK SPACE}": "~",
    "\N{EN DASH}": "{--}",
    "\N{EM DASH}": "{---}",
    "\N{LEFT SINGLE QUOTATION MARK}": "{`}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "{'}",
    "“": "{``}",
    "”": "{''}",
    "…": r"\ldots{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_SPECIAL = re.compile(r"[^A-Za-z0-9 .,:;!?'()/+=@-]|-(?=-)")


def _spelling(found: re.Match[str]) -> str:
    if found[0] in _SPELLINGS:
        return _SPELLINGS[found[0]]
    parts = unicodedata.normalize("NFD", found[0])
    if re.match("[A-Za-z]", parts) and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[U+{ord(found[0]):04X}]}}"


def escaped(text: str) -> str:
    """On one line. A character that pdfLaTeX's own fonts lack is shown by its code point."""
    return _SPECIAL.sub(_spelling, unicodedata.normalize("NFC", plain(text)))


def fitted(lines: list[str]) -> list[str]:
    """The box, which shrinks if it is wider than the line or would fill the page."""
    return [
        r"\resizebox{!}{\ifdim\height>.85\textheight.85\textheight\else\height\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        *lines[:-1],
        lines[-1] + "}}%",
    ]
