"""Find what repeats a withheld document in other bytes: an edited copy, another format, an excerpt, a repacking."""

import contextlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from cat.entry.boilerplate import Text, is_all_they_share
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.likeness import LONG, SKETCH, Wording, checksum, words_of
from cat.entry.withheld import Hold, Withheld, member_digests
from cat.errors import CatError, DamagedFileError
from cat.workers.lazy import LazyWorker
from rungs.limits import Limits

NEARLY_ALL = 0.9
"""Of a text. Letters and contracts from one template may well share less."""
HALF = 0.5
"""Of a table's rows or an archive's members, which no template gives."""


class Copies(contextlib.ExitStack):
    def __init__(self, library: Library, holds: Iterable[Hold]) -> None:
        super().__init__()
        self._library, self._holds = library, list(holds)
        self._texts: dict[int, Text | None] = {}
        self._sharers: dict[int, list[Text]] = {}
        self._by_mark: defaultdict[int | str, list[int]] = defaultdict(list)
        """The holds' positions, by each checksum of their sketches and headers, or by their members' digests."""
        for position, hold in enumerate(self._holds):
            marks: list[int | str] = [*hold.phrases, *(hold.headers if hold.sketch else hold.parts)]
            for mark in marks:
                self._by_mark[mark].append(position)

    def describe(self, hold: Hold, entry: Entry) -> None:
        """Note in the hold what its copies will be known by. A table that cannot be read keeps what it had."""
        if entry.kind == "paged":
            hold.sketch, hold.headers = _spelt(Wording(entry).sketch), []
        elif entry.kind == "tabular" and (rows := self._rows(entry)):
            hold.sketch, hold.headers = _spelt(heapq.nsmallest(SKETCH, rows)), _headers(entry)

    def repeated_in(self, entry: Entry, has_changed: Callable[[Hold], bool] = lambda hold: False) -> list[Hold]:
        """Less is enough of a document that `has_changed`, since the entry may then be what it became."""
        if not self._by_mark:
            return []
        if entry.kind == "archive":
            members = set(member_digests(entry))
            return [
                hold
                for _, hold, shared in self._sharing(members)
                if shared >= HALF * min(len(members), len(hold.parts)) or has_changed(hold)
            ]
        if entry.kind == "tabular":
            rows = self._rows(entry) if self._sharing(_headers(entry)) else set()
            return [hold for _, hold, shared in self._sharing(rows) if shared > HALF * min(len(rows), _size(hold))]
        wording = Wording(entry)
        return [
            hold
            for position, hold, shared in self._sharing(wording.however_wrapped)
            if shared >= NEARLY_ALL * _size(hold)
            or (shared >= HALF * _size(hold) and has_changed(hold))
            or self._is_excerpt(wording, position)
            if not self._shares_only_boilerplate(Text(entry, wording), position)
        ]

    def _sharing(self, marks: Iterable[int | str]) -> list[tuple[int, Hold, int]]:
        shared = Counter(position for mark in marks for position in self._by_mark.get(mark, ()))
        return [(position, self._holds[position], number) for position, number in sorted(shared.items())]

    def _is_excerpt(self, wording: Wording, position: int) -> bool:
        if len(wording.phrases) < LONG or (held := self._text(position)) is None:
            return False
        return held.has(wording.phrases)

    def _shares_only_boilerplate(self, suspect: Text, position: int) -> bool:
        if (held := self._text(position)) is None:
            return False
        if position not in self._sharers:
            self._sharers[position] = [one for one in self._published() if len(one.phrases & held.phrases) >= LONG]
        return is_all_they_share(held, suspect, self._sharers[position])

    def _published(self) -> Iterator[Text]:
        withheld = Withheld(self._library)
        for entry in self._library.entries():
            with contextlib.suppress(DamagedFileError):
                if entry.kind == "paged" and not withheld.covers(entry):
                    yield Text(entry, Wording(entry))

    def _text(self, position: int) -> Text | None:
        """Of a hold's document, while that has an entry."""
        if position not in self._texts:
            hold = self._holds[position]
            folders = (home / hold.entry for home in (self._library.path, *self._library.others))
            held = (one for one in map(Entry, folders) if one.marker and one.source.get("sha256") in hold.editions)
            self._texts[position] = next((Text(one, Wording(one)) for one in held), None)
        return self._texts[position]

    @cached_property
    def _worker(self) -> LazyWorker:
        return self.enter_context(LazyWorker(Limits()))

    def _rows(self, entry: Entry) -> set[int]:
        """A checksum of each row; none if the source is not at hand, and then nothing can show its cells either."""
        from cat.entry.cells import read_rows

        try:
            rows = read_rows(self._library, entry, self._worker).rows
        except CatError:
            return set()
        return {checksum(words_of(" ".join(row.cells))) for row in rows if not row.is_header}


def _headers(entry: Entry) -> list[str]:
    sheets = entry.description.get("sheets", [])
    return sorted({_spelt([checksum(words_of(" ".join(sheet["headers"])))]) for sheet in sheets})


def _spelt(checksums: list[int]) -> str:
    return " ".join(f"{one:x}" for one in checksums)


def _size(hold: Hold) -> int:
    return hold.sketch.count(" ") + 1
