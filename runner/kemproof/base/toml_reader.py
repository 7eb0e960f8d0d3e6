"""Typed access to a TOML file, with errors that name the line."""

import math
import re
import tomllib
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, MutableMapping
from pathlib import Path
from typing import Any, TypeVar

from kemproof.base.errors import InputError
from kemproof.base.files import Place, read_text, shown
from kemproof.base.text import did_you_mean

T = TypeVar("T")
KeyPath = tuple[str | int, ...]

_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_TOKEN = re.compile(
    r"""\#[^\n]*
      | \"\"\"(?:\\.|[^\\])*?\"{3,5} | '''.*?'{3,5}
      | "(?:\\.|[^"\\])*" | '[^']*'
      | [\w+:-]+ | \S | \n""",
    re.VERBOSE | re.DOTALL,
)


class _LineFinder:
    """Finds the line of each key and list item of a valid document, which tomllib forgets."""

    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._tokens: list[tuple[str, int]] = []
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                self._tokens.append((token, line))
            line += token.count("\n")
        self._tokens.reverse()
        self._document()

    def _take(self, token: str) -> bool:
        found = self._tokens[-1][0] == token
        if found:
            self._tokens.pop()
        return found

    def _key(self, path: KeyPath, lengths: dict[KeyPath, int]) -> KeyPath:
        while True:
            token, line = self._tokens.pop()
            path = (*path, token.strip("\"'"))
            self.lines.setdefault(path, line)
            if not self._take("."):
                return path
            if path in lengths:
                path = (*path, lengths[path] - 1)

    def _document(self) -> None:
        table: KeyPath = ()
        lengths: dict[KeyPath, int] = {}
        while self._tokens:
            line = self._tokens[-1][1]
            if self._take("\n") or self._take("]"):
                continue
            if not self._take("["):
                self._pair(table)
                continue
            repeated = self._take("[")
            table = self._key((), lengths)
            if repeated:
                lengths[table] = lengths.get(table, 0) + 1
                table = (*table, lengths[table] - 1)
            self.lines[table] = line

    def _pair(self, table: KeyPath) -> None:
        path = self._key(table, {})
        self._take("=")
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        self.lines.setdefault(path, self._tokens[-1][1])
        if self._take("["):
            index = 0
            while not self._take("]"):
                if not (self._take(",") or self._take("\n")):
                    self._value((*path, index))
                    index += 1
        elif self._take("{"):
            while not self._take("}"):
                if not (self._take(",") or self._take("\n")):
                    self._pair(path)
        else:
            while self._tokens[-1][0] not in (",", "]", "}", "\n"):
                self._tokens.pop()


class Table:
    """One table of a TOML file."""

    def __init__(
        self, file: Path, lines: MutableMapping[KeyPath, int], path: KeyPath, values: dict[str, Any]
    ) -> None:
        self.file = file
        self._lines = lines
        self._path = path
        self._values = values

    @classmethod
    def read(cls, file: Path) -> "Table":
        return cls.parse(file, read_text(file))

    @classmethod
    def parse(cls, file: Path, text: str) -> "Table":
        try:
            values = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            at = re.search(r"at line (\d+)", str(error))
            line = int(at[1]) if at else text.rstrip("\n").count("\n") + 1
            raise InputError(f"{Place(file, line)}: not valid TOML: {error}") from error
        except ValueError as error:
            raise InputError(f"{shown(file)}: a value cannot be read: {error}") from error
        except RecursionError as error:
            raise InputError(f"{shown(file)}: values are nested too deeply") from error
        return cls(file, _LineFinder(text).lines, (), values)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def place(self, key: str | None = None) -> Place:
        own_line = self._lines.get(self._path, 1)
        return Place(self.file, self._lines.get((*self._path, key or ""), own_line))

    def error(self, key: str | None, message: str) -> InputError:
        return InputError(f"{self.place(key)}: {message}")

    def allow_only(self, *keys: str) -> None:
        for key in self._values:
            if key not in keys:
                raise self.error(key, f"unknown key `{key}`; {did_you_mean(key, keys)}")

    def _get(self, key: str, kind: type[T], default: T | None = None) -> T:
        if key not in self._values:
            if default is None:
                raise self.error(None, f"the key `{key}` is missing")
            return default
        value = self._values[key]
        if type(value) is not kind:
            raise self.error(key, f"`{key}` must be {_TYPE_NAMES[kind]}, not {value!r}")
        return value

    def text(self, key: str, default: str | None = None, *, may_be_empty: bool = False) -> str:
        value = self._get(key, str, default)
        if key in self and not may_be_empty and not value.strip():
            raise self.error(key, f"`{key}` is empty")
        return value

    def name(self, key: str, pattern: str, rule: str, default: str | None = None) -> str:
        value = self.text(key, default)
        if key in self and not re.fullmatch(pattern, value):
            raise self.error(key, f"`{key}` must be {rule}, not {value!r}")
        return value

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        value = self.text(key, default)
        if key in self and value not in choices:
            raise self.error(key, f"`{key}` cannot be `{value}`; {did_you_mean(value, choices)}")
        return value

    def positive(self, key: str, default: int | None = None) -> int:
        value = self._get(key, int, default)
        if value < 1:
            raise self.error(key, f"`{key}` must be 1 or more, not {value}")
        return value

    def amount(self, key: str) -> float | None:
        value = self._values.get(key)
        if value is not None and not (type(value) in (int, float) and 0 <= value < math.inf):
            raise self.error(key, f"`{key}` must be a number from 0 up, not {value!r}")
        return value

    def flag(self, key: str) -> bool:
        return self._get(key, bool, False)

    def words(self, key: str, pattern: str = r"\w+") -> tuple[str, ...]:
        values = self._get(key, list, [])
        for value in values:
            if not (isinstance(value, str) and re.fullmatch(pattern, value)):
                raise self.error(key, f"`{key}` must be a list of names, but holds {value!r}")
        return tuple(values)

    def existing_file(self, key: str) -> Path:
        """A file named relative to this one, with either kind of slash."""
        return self._existing(key, self.name(key, r"[^\0]+", "a path"))

    def existing_files(self, key: str) -> list[Path]:
        return [self._existing(key, name) for name in self.words(key, r"[^\0]+")]

    def _existing(self, key: str, name: str) -> Path:
        path = self.file.parent / name.replace("\\", "/")
        if not path.is_file():
            raise self.error(key, f"there is no file {shown(path)}")
        return path.resolve()

    def table(self, key: str) -> "Table":
        """The table under the key, or an empty one."""
        return Table(self.file, self._lines, (*self._path, key), self._get(key, dict, {}))

    def is_table(self, key: str) -> bool:
        return isinstance(self._values.get(key), dict)

    def over(self, defaults: "Table") -> "Table":
        """With the keys of another table of this file, where this one lacks them."""
        inherited = {(*self._path, key): defaults.place(key).line or 1 for key in defaults}
        lines = ChainMap(self._lines, inherited)
        return Table(self.file, lines, self._path, defaults._values | self._values)

    def rewritten(self, rewrite: Callable[[str, Any], Any]) -> "Table":
        """With what `rewrite` makes of each key's value."""
        values = {key: rewrite(key, value) for key, value in self._values.items()}
        return Table(self.file, self._lines, self._path, values)

    def without(self, key: str) -> "Table":
        values = {other: value for other, value in self._values.items() if other != key}
        return Table(self.file, self._lines, self._path, values)

    def tables(self, key: str) -> list["Table"]:
        """The list of tables under the key, or none."""
        values = self._values.get(key, [])
        if not (isinstance(values, list) and all(isinstance(value, dict) for value in values)):
            raise self.error(key, f"`{key}` must be a list of tables, as with [[{key}]]")
        return [
            Table(self.file, self._lines, (*self._path, key, index), value)
            for index, value in enumerate(values)
        ]
