"""The parts of the page that lie compressed in it until its script is asked for them."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kemproof.report.markup import Content, Html, markup, tag

_LEVEL = 6
_PLACEHOLDER = re.compile(r'<div data-packed="(\w+)"></div>')


@dataclass
class Packed:
    """Each distinct part is kept once, under a hash, so that several processes can gather them."""

    _html: dict[str, str] = field(default_factory=dict)
    _files: dict[str, str] = field(default_factory=dict)

    def html(self, content: Content) -> Html:
        """A placeholder, for the body of a fold or for another packed part."""
        return Html(f'<div data-packed="{_put(self._html, markup(content))}"></div>')

    def download(self, label: str, name: str, text: str) -> Html:
        return tag("button", label, name=name, **{"data-file": _put(self._files, text)})

    def unpacked(self, html: Html) -> Html:
        def part(found: re.Match[str]) -> str:
            return self.unpacked(Html(self._html[found[1]])).source

        return Html(_PLACEHOLDER.sub(part, html.source))

    def update(self, other: "Packed") -> None:
        self._html |= other._html
        self._files |= other._files

    def elements(self) -> Iterator[Html]:
        """A trace is longer than gzip's window, so the lines that traces share are numbered."""
        lines: dict[str, int] = {}
        files = {
            key: [lines.setdefault(line, len(lines)) for line in text.split("\n")]
            for key, text in self._files.items()
        }
        yield _element("packed-html", self._html)
        yield _element("packed-files", {"lines": list(lines), "files": files})


def _put(parts: dict[str, str], text: str) -> str:
    key = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:14]
    parts[key] = text
    return key


def _element(name: str, value: object) -> Html:
    packed = gzip.compress(json.dumps(value, separators=(",", ":")).encode(), _LEVEL, mtime=0)
    return tag("script", Html(base64.b64encode(packed).decode()), type="text/plain", id=name)
