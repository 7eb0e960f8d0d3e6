"""Reads JSON that people may have edited, and names the place of each fault."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from kemproof.base.errors import InputError
from kemproof.base.files import LARGEST_FILE_MIB, Place, read_text, shown
from kemproof.base.text import did_you_mean


class FormatVersionError(InputError):
    """The file may be sound, but another release wrote it."""


@dataclass(frozen=True)
class JsonValue:
    value: Any
    path: Path
    where: str

    @classmethod
    def read(cls, path: Path, format_version: int, most_mib: int = LARGEST_FILE_MIB) -> Self:
        return cls.parse(read_text(path, most_mib), path, format_version)

    @classmethod
    def parse(cls, text: str | bytes, path: Path, format_version: int) -> Self:
        """Takes each format up to this one."""
        try:
            root = cls(json.loads(text), path, "")
        except json.JSONDecodeError as error:
            raise InputError(f"{Place(path, error.lineno)}: not valid JSON: {error.msg}") from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"{shown(path)}: its JSON cannot be read: {error}") from error
        version = root.entries().get("version")
        known = f"this kemproof reads format {format_version}"
        if version is None:
            raise root.error(f"it has no `version`; {known}")
        if version.value not in range(1, format_version + 1):
            found = json.dumps(version.value)
            raise FormatVersionError(f"{shown(path)}: this is format {found}; {known}")
        return root

    def error(self, cause: str) -> InputError:
        return InputError(": ".join(filter(None, (shown(self.path), self.where, cause))))

    def _expect(self, kind: type, words: str) -> None:
        if not isinstance(self.value, kind):
            raise self.error(f"expected {words}")

    def entries(self) -> dict[str, Self]:
        self._expect(dict, "an object")
        return {key: self.field(key) for key in self.value}

    def field(self, key: str) -> Self:
        self._expect(dict, "an object")
        if key not in self.value:
            raise self.error(f"`{key}` is missing")
        return type(self)(self.value[key], self.path, f"{self.where}.{key}" if self.where else key)

    def fields(self, *allowed: str, required: int = 0) -> dict[str, Self]:
        """The first `required` of the allowed keys must be there."""
        entries = self.entries()
        for key in entries:
            if key not in allowed:
                raise self.error(f"unknown key `{key}`; {did_you_mean(key, allowed)}")
        for key in allowed[:required]:
            self.field(key)
        return entries

    def items(self) -> Iterator[Self]:
        self._expect(list, "a list")
        return (type(self)(v, self.path, f"{self.where}[{n}]") for n, v in enumerate(self.value))

    def text(self) -> str:
        self._expect(str, "a string")
        return str(self.value)

    def texts(self) -> tuple[str, ...]:
        return tuple(one.text() for one in self.items())

    def flag(self) -> bool:
        self._expect(bool, "true or false")
        return bool(self.value)

    def amount(self) -> float:
        if type(self.value) not in (int, float) or not 0 <= self.value <= sys.float_info.max:
            raise self.error("expected a number from 0 up")
        return float(self.value)
