"""Stored Markdown that knows where its pages turn and its tables stand, and so can be cut anywhere."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Self

from msgspec import Struct

from cat.browse.pieces import pieces
from cat.browse.places import page_turns
from cat.browse.plain import BETWEEN_BLOCKS, PlainText, joined, with_waypoints
from cat.browse.texts import source_text
from cat.entry.content import Content
from cat.entry.entry import SectionInfo
from rungs.document.blocks import AnyBlock, Origin, Table
from rungs.document.doubts import flagged
from rungs.document.writer import write


class Turn(Struct, gc=False):
    """Where a page or slide begins in a text."""

    offset: int
    page: int
    label: str | None


class TableSpan(Struct, gc=False):
    start: int
    end: int
    header: str
    """Its first two lines: the headings and the rule."""


class PagedText(Struct):
    body: PlainText
    tables: list[TableSpan] = []

    @classmethod
    def of_section(cls, content: Content, section: SectionInfo) -> Self:
        text = source_text(content.entry, section)
        blocks = content.blocks(section, text)
        flags = {
            block.span[0]: start for before, block in pairwise(blocks) if block.span and (start := _flag(before, block))
        }
        origins = [
            Origin(flags.get(one.offset, one.offset), one.page, one.line, one.box)
            for one in content.locator.origins(section)
            if 0 <= one.offset < len(text)
        ]
        spans = [(block, *block.span) for block in blocks if block.span]
        doubts = [(flags.get(start, start), end, doubt) for block, start, end in spans for doubt in block.doubts]
        tables = [_table_span(text, start, end) for block, start, end in spans if isinstance(block, Table)]
        return cls(PlainText(text, with_waypoints(text, origins), doubts), tables)

    @classmethod
    def of_block(cls, block: AnyBlock) -> Self:
        written = write([block])
        start, end = written.starts[0], len(written.text)
        body = PlainText(written.text, written.origins, [(0, end, doubt) for doubt in block.doubts])
        return cls(body, [_table_span(written.text, start, end)] if isinstance(block, Table) else [])

    @classmethod
    def of_parts(cls, parts: Sequence["PagedText"]) -> Self:
        tables, at = [], 0
        for part in parts:
            tables += [TableSpan(at + one.start, at + one.end, one.header) for one in part.tables]
            at += len(part.body.text) + len(BETWEEN_BLOCKS)
        return cls(joined(part.body for part in parts), tables)

    def turns(self, labels: dict[int, str]) -> list[Turn]:
        found = [Turn(one.offset, one.page, labels.get(one.page)) for one in page_turns(self.body.origins) if one.page]
        for first in found[:1]:
            first.offset = 0
        return found

    def table_at(self, offset: int) -> TableSpan | None:
        """The table that has begun before `offset` and goes on after it."""
        before = bisect_right(self.tables, offset - 1, key=lambda table: table.start)
        return self.tables[before - 1] if before and offset < self.tables[before - 1].end else None

    def header_over(self, offset: int, limit: int | None = None) -> str | None:
        """What to put before a part that starts here, unless it would take up over half of `limit`."""
        table = self.table_at(offset)
        if table is None or offset <= table.start + len(table.header):
            return None
        return table.header if limit is None or len(table.header) < limit // 2 else None

    def part(self, start: int, end: int, limit: int | None = None) -> "PagedText":
        """Rows that are cut off from their table's header are put under it again."""
        body, shift = self.body.between(start, end), -start
        if header := self.header_over(start, limit):
            body, shift = joined([PlainText(header, body.origins[:1]), body], "\n"), len(header) + 1 - start
        first = bisect_right(self.tables, start, key=lambda table: table.end)
        last = bisect_right(self.tables, end - 1, key=lambda table: table.start)
        tables = [
            TableSpan(0 if one.start < start else one.start + shift, min(one.end, end) + shift, one.header)
            for one in self.tables[first:last]
        ]
        return PagedText(body, tables)

    def cuts(self, limit: int, start: int = 0) -> Iterator[tuple[int, int]]:
        """The start and end of each part of at most `limit` characters. A table that fits in one is not cut."""
        position = start
        while piece := next(pieces(self.body.text, limit, position), None):
            first, position = piece
            if header := self.header_over(first, limit):
                first, position = next(pieces(self.body.text, limit - len(header) - 1, first))
            table = self.table_at(position)
            starts_well = table and table.end - table.start > limit and position > table.start + len(table.header)
            if table and not starts_well and (lead := self.body.text[first : table.start].rstrip()):
                position = first + len(lead)
            yield first, position

    def on_pages(self, first: int, last: int) -> Iterator["PagedText"]:
        """A part for each run of it that lies on one of those pages."""
        turns = self.turns({})
        for turn, end in zip(turns, [*(one.offset for one in turns[1:]), len(self.body.text)], strict=False):
            if first <= turn.page <= last:
                yield self.part(turn.offset, turn.offset + len(self.body.text[turn.offset : end].rstrip()))


def _table_span(text: str, start: int, end: int) -> TableSpan:
    rule_end = text.find("\n", text.find("\n", start, end) + 1, end)
    return TableSpan(start, end, text[start : end if rule_end < 0 else rule_end])


def _flag(before: AnyBlock, block: AnyBlock) -> int | None:
    """Where the mark of a doubt starts, which must go with the block that it stands before."""
    is_flag = any(doubt.flag and before.text.startswith(flagged(doubt.flag)) for doubt in block.doubts)
    return before.span[0] if is_flag and before.span else None
