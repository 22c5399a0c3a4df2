"""What linking one entry asked about the others. While the answers stay the same, so do its links."""

from collections.abc import Callable, Sequence
from typing import TypeVar
from zlib import crc32

from cat.link.documents.marks import Scan, Spot

T = TypeVar("T", bound=Scan | Spot | str)
Result = TypeVar("Result")


class Questions:
    def __init__(self) -> None:
        self.asked: set[str] = set()
        self._lookups: dict[str, Callable[[str], Sequence[Scan | Spot | str]]] = {}

    def watch(self, name: str, lookup: Callable[[str], Sequence[T]]) -> Callable[[str], Sequence[T]]:
        """`lookup`, with each call noted. An entry's links must depend on other entries through such calls alone."""
        self._lookups[name] = lookup

        def ask(key: str) -> Sequence[T]:
            self.asked.add(f"{name} {key}")
            return lookup(key)

        return ask

    def remember(self, work_out: Callable[[str], Result]) -> Callable[[str], Result]:
        """`work_out`, done once for each key. What it asked is noted again for every caller."""
        known: dict[str, tuple[Result, set[str]]] = {}

        def recall(key: str) -> Result:
            if key not in known:
                outer, self.asked = self.asked, set()
                known[key], self.asked = (work_out(key), self.asked), outer
            self.asked |= known[key][1]
            return known[key][0]

        return recall

    def answer(self, question: str) -> int:
        """A checksum, which changes with any entry that the answer comes from."""
        name, _, key = question.partition(" ")
        checksum = 0
        for found in self._lookups[name](key):
            if isinstance(found, Spot):
                version = found.mark.key + found.scan.stamp
            else:
                version = found if isinstance(found, str) else found.stamp
            checksum = crc32(version.encode(errors="replace"), checksum)
        return checksum
