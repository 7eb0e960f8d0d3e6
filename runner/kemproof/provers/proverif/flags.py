"""Sets a model's flags. A flag is a declaration `letfun NAME = false.`"""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from kemproof.provers.proverif.syntax import SourceError, parse


def with_flags(files: dict[Path, str], flags: Iterable[str]) -> tuple[dict[Path, str], list[str]]:
    """The files with these flags true and all else in place, and the flags that none declares."""
    files, absent = dict(files), dict.fromkeys(flags)
    wanted = set(absent)
    for path, text in files.items() if wanted else ():
        # What is wrong with a file is told when the model is checked.
        with contextlib.suppress(SourceError):
            for item in parse(path, text).items:
                words = [token.text for token in item.tokens]
                if (
                    words[:1] == ["letfun"]
                    and words[2:] == ["=", "false", "."]
                    and words[1] in wanted
                ):
                    value, text = item.tokens[3], files[path]
                    files[path] = f"{text[: value.start]}true {text[value.end :]}"
                    absent.pop(words[1], None)
    return files, list(absent)
