"""Blocks as one plain string that still knows where each stretch is printed, and what is doubted about it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec import Struct

from rungs.document.blocks import AnyBlock, Doubt, ListItem, Origin
from rungs.document.doubts import touches
from rungs.document.inline import applied

Span = tuple[int, int]

RAISED, STRUCK = "^", "~~"
"""Without these two signs 10³ would read as 103, and a struck price as the price."""
BETWEEN_BLOCKS = "\n\n"
WAYPOINT = 2000
"""Characters. Lines are counted on from an origin, so a long file gets one this often."""

_ORDINAL_ENDING = re.compile("st|nd|rd|th|er|re|e|[oaºª®™]")
_OFFSET = attrgetter("offset")


class PlainText(Struct, array_like=True, gc=False):
    text: str
    origins: list[Origin] = []
    doubts: list[tuple[int, int, Doubt]] = []
    """Each with the start and end of the block that has it."""

    def origin_at(self, offset: int) -> Origin | None:
        before = bisect_right(self.origins, offset, key=_OFFSET)
        if not before:
            return None
        origin = self.origins[before - 1]
        if origin.line is None or origin.box is not None:
            return origin
        return Origin(offset, origin.page, origin.line + self.text.count("\n", origin.offset, offset))

    def lines(self, start: int, end: int) -> list[Origin]:
        """The origin of each printed line that the stretch touches."""
        first = self.origin_at(start)
        later = self.origins[
            bisect_right(self.origins, start, key=_OFFSET) : bisect_left(self.origins, end, key=_OFFSET)
        ]
        return [first, *later] if first else later

    def doubts_on(self, start: int, end: int) -> list[Doubt]:
        found = []
        for first, last, doubt in self.doubts:
            if first < max(end, start + 1) and start <= last:
                lines = self.lines(max(start, first), min(end, last))
                found += [doubt] if not lines or any(touches(doubt, line) for line in lines) else []
        return list(dict.fromkeys(found))

    def between(self, start: int, end: int) -> "PlainText":
        return PlainText(
            self.text[start:end],
            [Origin(max(one.offset - start, 0), one.page, one.line, one.box) for one in self.lines(start, end)],
            [
                (max(a, start) - start, min(b, end) - start, doubt)
                for a, b, doubt in self.doubts
                if a < end and start <= b
            ],
        )


def plain(block: AnyBlock) -> PlainText:
    """A list item keeps its number, which may be that of a clause."""
    edits = sorted(_signs(block), key=lambda edit: edit[0]) if block.marks else []
    if isinstance(block, ListItem) and block.marker not in ("", "-"):
        edits.insert(0, (0, 0, f"{block.marker} "))
    text, origins = block.text, block.origins
    if edits:
        text, offsets = applied(text, edits, [origin.offset for origin in origins])
        origins = [Origin(offset, one.page, one.line, one.box) for offset, one in zip(offsets, origins, strict=True)]
    return PlainText(text, with_waypoints(text, origins), [(0, len(text), doubt) for doubt in block.doubts])


def with_waypoints(text: str, origins: list[Origin]) -> list[Origin]:
    if len(text) <= WAYPOINT:
        return origins
    found = []
    for origin, end in zip(origins, [*map(_OFFSET, origins[1:]), len(text)], strict=False):
        found.append(origin)
        line = origin.line if origin.box is None else None
        while line is not None and (at := text.find("\n", found[-1].offset + WAYPOINT, end - 1) + 1):
            line += text.count("\n", found[-1].offset, at)
            found.append(Origin(at, origin.page, line))
    return found


def _signs(block: AnyBlock) -> Iterator[tuple[int, int, str]]:
    for mark in block.marks:
        if mark.kind == "struck":
            yield from ((mark.start, 0, STRUCK), (mark.end, 0, STRUCK))
        elif mark.kind == "sup" and not _ORDINAL_ENDING.fullmatch(block.text, mark.start, mark.end):
            yield mark.start, 0, RAISED
            if block.text[mark.end : mark.end + 1].isalnum():
                yield mark.end, 0, " "


def joined(parts: Iterable[PlainText], separator: str = BETWEEN_BLOCKS) -> PlainText:
    texts, whole, at = [], PlainText(""), 0
    for part in parts:
        texts.append(part.text)
        whole.origins += [Origin(at + one.offset, one.page, one.line, one.box) for one in part.origins]
        whole.doubts += [(at + start, at + end, doubt) for start, end, doubt in part.doubts]
        at += len(part.text) + len(separator)
    whole.text = separator.join(texts)
    return whole
