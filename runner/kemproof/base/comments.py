"""Finds comments in source text."""

import re

_RUST = re.compile(
    r"""(?P<space> [ \t\n]+ )
      | (?P<comment> //[^\n]* | /\* )
      | [bc]? r (?P<hashes> \#* ) " .*? " (?P=hashes)
      | " (?: \\. | [^"\\] )* "
      | ' (?: \\. [^'\n]* | [^'\\] ) '
      | \w+
      | .""",
    re.VERBOSE | re.DOTALL,
)
_DOCUMENTATION = re.compile(r"//!|/\*!|///(?!/)|/\*\*(?![*/])")
# The compiler refuses these even in a comment: bytes that are not UTF-8, and changes of direction.
_REFUSED = re.compile("[\udc80-\udcff\u202a-\u202e\u2066-\u2069]")


def comment_end(text: str, start: int, opening: str, closing: str) -> int | None:
    """Where the comment that opens at `start` ends, if it does. Comments nest."""
    depth = 0
    for mark in re.compile(f"{re.escape(opening)}|{re.escape(closing)}").finditer(text, start):
        depth += 1 if mark[0] == opening else -1
        if depth == 0:
            return mark.end()
    return None


def rust_code(text: str) -> str:
    """Less comments and layout. Documentation leaves a mark, as it compiles only in some places."""
    if _REFUSED.search(text):
        return text
    pieces = [" "]
    position = 0
    while found := _RUST.match(text, position):
        end = comment_end(text, found.start(), "/*", "*/") if found[0] == "/*" else found.end()
        if end is None:
            return text
        position = end
        mark = _DOCUMENTATION.match(text, found.start()) if found["comment"] else None
        if mark:
            piece = "//!\n" if "!" in mark[0] else "///\n"
        else:
            piece = " " if found["space"] or found["comment"] else found[0]
        after_a_mark = pieces[-1] in ("//!\n", "///\n")
        if not (piece == pieces[-1] == " " or (after_a_mark and piece in (" ", pieces[-1]))):
            pieces.append(piece)
    return "".join(pieces).strip(" ")
