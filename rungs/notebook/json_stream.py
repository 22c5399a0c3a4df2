"""JSON read piece by piece, so that a notebook of any size takes little memory.

It accepts what Python writes into notebooks and strict parsers refuse: NaN, and half surrogates.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

_CHUNK = 2**20
_SPACE = re.compile(r"\s*")
_CHARACTERS = r'(?:[^"\\]++|\\u[dD][89abAB]\w\w(?:\\u\w{4}|(?=[^\\]|\\[^u]))|\\u(?![dD][89abAB])\w{4}|\\[^u])*+'
_STRING_PART = re.compile(_CHARACTERS)
_WHOLE_STRINGS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"\s*+,\s*+)++')
_UP_TO_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+')
_SCALAR = re.compile(r"[\w.+-]+")
_LONGEST_TOKEN = 64
"""Room for any number or pair of escapes, which must not be cut at a chunk's end."""
_decode = json.JSONDecoder(strict=False).decode


class JsonStream:
    """After each key of `members` and each step of `items`, the caller must read or skip one value."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0

    def _fill(self) -> None:
        if len(self._text) - self._at < _LONGEST_TOKEN and (more := self._file.read(_CHUNK)):
            self._text, self._at = self._text[self._at :] + more, 0

    def _match(self, pattern: re.Pattern[str]) -> str:
        self._fill()
        found = pattern.match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def peek(self) -> str:
        """The first character of the next value."""
        while self._match(_SPACE):
            pass
        if self._at == len(self._text):
            raise ValueError("it ends too soon")
        return self._text[self._at]

    def _take(self, expected: str) -> str:
        if (found := self.peek()) not in expected:
            raise ValueError(f"{found!r} stands where {expected[0]!r} should")
        self._at += 1
        return found

    def _steps(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() == closing:
            self._at += 1
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def items(self) -> Iterator[None]:
        return self._steps("[", "]")

    def members(self) -> Iterator[str]:
        for _ in self._steps("{", "}"):
            key = "".join(self._string())
            self._take(":")
            yield key

    def _string(self) -> Iterator[str]:
        self._take('"')
        while part := self._match(_STRING_PART):
            yield _decode(f'"{part}"') if "\\" in part else part
        self._take('"')

    def text(self) -> Iterator[str]:
        """The pieces of a string, or of a list of them, which is how notebooks store lines."""
        if self.peek() == '"':
            yield from self._string()
        elif self.peek() == "[":
            for _ in self.items():
                while self.peek() == '"' and (lines := self._match(_WHOLE_STRINGS)):
                    yield "".join(_decode(f'[{lines}""]'))
                yield from self.text()
        else:
            self.skip()

    def scalar(self) -> Any:
        """None for a list or an object."""
        if self.peek() == '"':
            return "".join(self._string())
        if self.peek() in "[{":
            self.skip()
            return None
        return _decode(self._match(_SCALAR))

    def skip(self) -> None:
        if self.peek() not in '[{"':
            self.scalar()
            return
        depth = 0
        while True:
            if (found := self.peek()) == '"':
                for _ in self._string():
                    pass
            elif found in "[]{}":
                depth += 1 if self._take(found) in "[{" else -1
            if not depth:
                return
            self._match(_UP_TO_BRACKET)
