"""A passage with as much of its neighbours as a quotation could reach, and the place of any stretch of that."""

import re
from itertools import accumulate
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from cat.browse.places import citation
from cat.browse.plain import STRUCK, Span, joined
from cat.browse.scope import Scope
from cat.browse.search.index import Index
from cat.browse.search.passages import Passage
from cat.entry.identity import SourceState
from cat.entry.locations import Location
from rungs.document.blocks import Box, Doubt

SOURCES_OWN = ("section", "caption", "headers", "row", "outline")
"""A summary or description is somebody's words about the source, and cannot be quoted as the source's."""

_STRUCK = re.compile(f"{STRUCK}.+?{STRUCK}", re.DOTALL)


class Line(Struct, gc=False):
    page: int
    box: Box


class Place(Struct):
    library: str
    entry: str
    title: str
    section: str | None
    heading: str | None
    citation: str
    location: Location | None
    text: str
    """The source's own words."""
    lines: list[Line]
    """Each printed line that they touch."""
    doubts: list[Doubt]
    withheld: bool
    source_state: SourceState
    folder: Path


class Surroundings:
    def __init__(self, scope: Scope, index: Index, number: int, passages: dict[int, Passage]) -> None:
        self._scope, self._index, self.number, self._passages = scope, index, number, passages
        self._whole = joined((passage.body for passage in passages.values()), "\n")
        self.text = self._whole.text
        starts = accumulate((len(passage.body.text) + 1 for passage in passages.values()), initial=0)
        self._starts = dict(zip(starts, passages, strict=False))

    @classmethod
    def of(cls, scope: Scope, index: Index, reach: int, number: int) -> Self | None:
        """None for what may not be quoted."""
        if not scope.shows(index.library, index.holder(number).entry):
            return None
        if (passage := index.current(number)).kind not in SOURCES_OWN:
            return None
        before, after = (_neighbours(index, number, passage, side, reach) for side in (0, 1))
        return cls(scope, index, number, dict([*reversed(before), (number, passage), *after]))

    def start_of(self, span: Span) -> tuple[int, int]:
        """The number of the passage in which it starts, and its offset there."""
        start = max(start for start in self._starts if start <= span[0])
        return self._starts[start], span[0] - start

    def place(self, span: Span) -> Place:
        start, end = span
        number, offset = self.start_of(span)
        first, last = self._passages[number], self._passages[self.start_of((end - 1, end))[0]]
        holder, location = self._index.holder(self.number), first.locate(offset)
        status = self._scope.status(self._index.library, holder.entry)
        cited = location
        if location and last.location and location.page and (last.location.page or 0) > location.page:
            unnumbered = location.unnumbered or last.location.unnumbered
            cited = replace(location, page_end=last.location.page, label_end=last.location.label, unnumbered=unnumbered)
        doubts = self._whole.doubts_on(start, end)
        if any(struck.start() < end and start < struck.end() for struck in _STRUCK.finditer(self.text)):
            doubts.append(
                Doubt("text", "The source strikes out some or all of these words.", location.page if location else None)
            )
        return Place(
            library=self._index.library.name,
            entry=holder.entry.slug,
            title=holder.title,
            section=first.section,
            heading=first.heading,
            citation=citation(holder.title, first.cited_heading, cited),
            location=cited,
            text=" ".join(self.text[start:end].replace("\t", " | ").split()),
            lines=[Line(one.page, one.box) for one in self._whole.lines(start, end) if one.page and one.box],
            doubts=doubts,
            withheld=status.withheld,
            source_state=status.source,
            folder=holder.entry.path,
        )


def _neighbours(index: Index, number: int, passage: Passage, side: int, reach: int) -> list[tuple[int, Passage]]:
    """Nearest first. `side` is 0 for those before it, and 1 for those after."""
    found = []
    while passage.kind == "section" and reach > 0 and (following := index.neighbours(number)[side]):
        if (neighbour := index.current(number := following)).kind != "section":
            break
        found.append((number, neighbour))
        reach -= len(neighbour.body.text)
    return found
