"""Blocks by page: the part that lies on some pages, and marks in the Markdown where pages turn."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from rungs.document import tables
from rungs.document.blocks import AnyBlock, Code, Origin, Table, Verbatim
from rungs.document.doubts import doubts_on
from rungs.document.marking import move_marks_out, with_marks
from rungs.document.writer import Written

_RANGE = re.compile(r"(\d{1,9})(?:[-–](\d{1,9})?)?")
_WORD_END = re.compile(r"\s|$")
LAST_PAGE = 10**9


class PageRanges:
    """Such as 3-7, 12 or 40-, for the rest. Anything else is a ValueError."""

    def __init__(self, written: str) -> None:
        found = [_RANGE.fullmatch(part) for part in written.replace(" ", "").split(",")]
        self.ranges = [
            range(int(one[1]), int(one[2] or (one[1] if one[0].isdigit() else LAST_PAGE)) + 1) for one in found if one
        ]
        if len(self.ranges) < len(found) or not all(self.ranges):
            raise ValueError(f"{written!r} names no pages; write them as 3-7, 12 or 1,4,9-")

    def __contains__(self, page: object) -> bool:
        return isinstance(page, int) and any(page in pages for pages in self.ranges)


def on_pages(blocks: Iterable[AnyBlock], pages: Container[int | None]) -> Iterator[AnyBlock]:
    """A block that runs over a page's end is cut there. The rest of a table keeps its header."""
    for block in blocks:
        kept = [origin.page in pages for origin in block.origins]
        if kept and all(kept):
            yield block
        elif any(kept):
            yield from _cut(block, pages)


def _cut(block: AnyBlock, pages: Container[int | None]) -> Iterator[AnyBlock]:
    runs = [(kept, list(own)) for kept, own in groupby(block.origins, lambda origin: origin.page in pages)]
    starts = [0, *[own[0].offset for _, own in runs[1:]], len(block.text)]
    for (kept, origins), start, end in zip(runs, starts, starts[1:], strict=False):
        if kept:
            part = _rows(block, start, end) if isinstance(block, Table) else _stretch(block, origins, start, end)
            part.doubts, part.span = doubts_on(block, start, end), None
            yield part


def _stretch(block: AnyBlock, origins: list[Origin], start: int, end: int) -> AnyBlock:
    part = replace(block, text=with_marks(block.text, block.marks, start, end).rstrip(), marks=[], origins=[])
    move_marks_out(part)
    part.origins = [replace(origin, offset=max(origin.offset - start, 0)) for origin in origins]
    return part


def _rows(table: Table, start: int, end: int) -> Table:
    first, last = (max(table.text.count("\n", 0, at) - table.header_rows, 0) for at in (start, end))
    headings, *rows = tables.flattened(table)
    rows = rows[first : None if end == len(table.text) else last]
    origins = [origin for origin in table.origins if start <= origin.offset < end]
    origins = origins[:1] + origins[0 if start else table.header_rows :]
    flat = Table.of([headings, *rows], origins)
    part = replace(table, text=flat.text, origins=flat.origins, marks=[], spans=[], header_rows=1)
    move_marks_out(part)
    return part


def with_page_marks(written: Written, blocks: Sequence[AnyBlock], mark: Callable[[int], str]) -> str:
    """`written` is the Markdown of `blocks`. A page that starts within a block is marked after that word or row."""
    text, origins = written.text, iter(written.origins)
    pieces: list[str] = []
    done, page = 0, None
    for block, start in zip(blocks, written.starts, strict=True):
        for index, origin in enumerate([next(origins) for _ in block.origins]):
            if origin.page in (None, page) or (index and isinstance(block, Code | Verbatim)):
                continue
            page = origin.page or 0
            at, after = _place(text, block, origin.offset) if index else _before(text, start)
            pieces += text[done:at], after.format(mark(page))
            done = max(done, at)
    return "".join(pieces) + text[done:]


def _before(text: str, start: int) -> tuple[int, str]:
    return start, "{}\n\n" if text[max(start - 2, 0) : start] in ("", "\n\n") else "\n{}\n\n"


def _place(text: str, block: AnyBlock, offset: int) -> tuple[int, str]:
    if isinstance(block, Table):
        return offset + len("| "), "{} "
    if text[offset - 1] in " \n":
        # At the start of a line, a comment would end the paragraph.
        return len(text[max(offset - 80, 0) : offset].rstrip(" \n>")) + max(offset - 80, 0), " {}"
    end = _WORD_END.search(text, offset)
    return end.start() if end else offset, " {}"
