"""How much of one document's text is in another, to tell an edit from a different document."""

import contextlib
import heapq
import re
import zlib
from collections.abc import Iterator
from functools import cached_property

from cat.entry.entry import Entry
from cat.errors import DamagedFileError

RUN = 4
"""Words in a phrase. Unrelated texts share many shorter runs, and few this long."""
SKETCH = 64
"""Phrases sampled from a text, which gives a share to within about a tenth."""
LONG = 25
"""Phrases, or about two sentences. An edit of a shorter text may well leave none standing."""
LONGEST = 1_000_000
"""Characters compared. Two texts that agree this far are not unrelated."""

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")


class Wording:
    """An entry's words and phrases, without its markup. A dataset has its headers, an archive its members' names.

    Headings give no phrases, since all the documents of a series share them.
    """

    def __init__(self, entry: Entry) -> None:
        self.words: set[str] = set()
        self.phrases: set[int] = set()
        self._across_lines: set[int] = set()
        before: list[str] = []
        with contextlib.suppress(DamagedFileError):
            for line in lines_of(entry):
                if words := _WORD.findall(line.casefold()):
                    self.words.update(words)
                    if line.startswith("#") and entry.kind == "paged":
                        continue
                    self.phrases.update(phrases_of(words))
                    self._across_lines.update(phrases_of(before + words[: RUN - 1]) if before else ())
                    before = (before + words)[1 - RUN :]

    @cached_property
    def however_wrapped(self) -> set[int]:
        """With the phrases that run on from line to line, which another copy may have on one."""
        return self.phrases | self._across_lines

    @cached_property
    def sketch(self) -> list[int]:
        """A fair sample of the phrases' checksums, from which the text cannot be had back."""
        return heapq.nsmallest(SKETCH, self.phrases)

    def holds(self, sketch: list[int]) -> float:
        """The share of a sketched text that is in this one."""
        return sum(phrase in self.however_wrapped for phrase in sketch) / (len(sketch) or 1)


def phrases_of(words: list[str]) -> list[int]:
    return [checksum(words[start : start + RUN]) for start in range(max(1, len(words) - RUN + 1))]


def checksum(words: list[str]) -> int:
    return zlib.crc32(" ".join(words).encode())


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def lines_of(entry: Entry) -> Iterator[str]:
    for sheet in entry.description.get("sheets", []):
        yield from (f"column {name}" for name in sheet["headers"])
    for member in entry.description.get("entries", []):
        yield f"member {member['path']}"
    left = LONGEST
    for section in entry.sections:
        if left <= 0:
            return
        text = (entry.text(section) or "")[:left]
        left -= len(text)
        yield from (line for line in text.splitlines() if not line.startswith("```"))
