"""The files that a user names for a command to write, and which files they may replace."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.files import shown, standard_stream, write_text

_HEAD_BYTES = 1024


@dataclass(frozen=True)
class Kind:
    name: str
    start: str
    """A pattern for how every such file starts."""


JSON_REPORT = Kind("a JSON report", r'\{\s*"version": \d+,\s*"exit_status"')
JUNIT_REPORT = Kind("a JUnit report", r'<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="kemproof"')
VERDICTS = Kind("a file of verdicts", r'\{\s*"version": \d+,\s*"verdicts"')
PAGE = Kind("an HTML report", r"<!doctype html>.*<title>What is proved of ")
CHART = Kind("a chart", r'<svg xmlns="[^"]*" class="msc"')
TIKZ_CHART = Kind("a TikZ chart", r"% A chart of kemproof\.")


@dataclass(frozen=True)
class Output:
    path: Path
    kind: Kind

    def refuse_other_content(self) -> None:
        """An empty file, a pipe and a device hold nothing that could be lost."""
        if self.path.is_dir():
            raise InputError(f"{shown(self.path)} is a folder; name a file for {self.kind.name}")
        if self.path.is_file() and not standard_stream(self.path):
            with self.path.open("rb") as file:
                head = file.read(_HEAD_BYTES).decode("utf-8-sig", "replace")
            if head and not re.match(self.kind.start, head, re.DOTALL):
                raise InputError(
                    f"{shown(self.path)} exists, and is not {self.kind.name} of kemproof;"
                    " name another file, or delete this one"
                )

    def write(self, text: str) -> None:
        self.refuse_other_content()
        write_text(self.path, text)


def refuse_to_overwrite(outputs: list[Output], inputs: Iterable[Path]) -> None:
    """For use before the work. The inputs need not exist yet."""
    reserved = set(map(os.path.realpath, inputs if outputs else ()))
    for output in outputs:
        if os.path.realpath(output.path) in reserved:
            raise InputError(f"{shown(output.path)} is an input; name another file for the report")
        output.refuse_other_content()
    if len({os.path.realpath(output.path) for output in outputs}) < len(outputs):
        raise InputError("two options name the same file to write")
