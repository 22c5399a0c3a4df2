"""The one writer of Markdown: GitHub's dialect, with $ around formulas."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from rungs.document import tables
from rungs.document.blocks import (
    AnyBlock,
    Code,
    Comment,
    Doubt,
    Figure,
    Footnote,
    Formula,
    Heading,
    ListItem,
    Mark,
    Origin,
    Paragraph,
    Table,
    Verbatim,
)
from rungs.document.doubts import flagged
from rungs.document.inline import address, applied, inline_edits, note_label
from rungs.document.marking import has_marks, split_marks

Piece = tuple[str, list[int]]
"""A block's Markdown, and where in it each of the block's origins falls."""

DEEPEST_HEADING = 6
_NUMBER = re.compile(r"\d{1,9}[.)]")
_BACKTICKS = re.compile(r"`{3,}")
_MAY_BE_MARKUP_IN_CELL = re.compile(r"[\\`*_~$<&\]]")


class Written(Struct):
    text: str
    origins: list[Origin]
    """With offsets into `text`."""
    starts: list[int]
    """Where each block starts."""


def markdown(blocks: Iterable[AnyBlock]) -> str:
    return write(blocks).text


def write(blocks: Iterable[AnyBlock], image_address: Callable[[Figure], str | None] = lambda _: None) -> Written:
    """`image_address` gives the file of a figure's picture, where there is one."""
    pieces: list[str] = []
    written = Written("", [], [])
    offset, lists, shown = 0, _Lists(), set[Doubt]()
    for block in blocks:
        gap = "\n\n"
        if block.doubts and (flags := _flags(block, shown)):
            gap, lists = f"{gap}{flags}{gap}", _Lists()
        if isinstance(block, ListItem):
            is_tight, lead, indent = lists.place(block)
            gap = "\n" if is_tight else gap
            text, offsets = _text(block, lead, indent)
        else:
            lists.open.clear()
            text, offsets = _piece(block, image_address)
        gap = gap if offset else gap.lstrip()
        offset += len(gap)
        written.starts.append(offset)
        written.origins += [
            Origin(offset + at, origin.page, origin.line, origin.box)
            for at, origin in zip(offsets, block.origins, strict=True)
        ]
        pieces += gap, text
        offset += len(text)
    written.text = "".join(pieces)
    return written


def _flags(block: AnyBlock, shown: set[Doubt]) -> str:
    new = [doubt for doubt in block.doubts if doubt.flag and doubt not in shown]
    shown.update(new)
    return " ".join(dict.fromkeys([flagged(doubt.flag) for doubt in new]))


class _Lists:
    """The items that are open around the next one."""

    def __init__(self) -> None:
        self.open: list[tuple[int, str]] = []
        """Each one's depth, and the indent of its content."""

    def place(self, item: ListItem) -> tuple[bool, str, str]:
        """Whether it may follow without a blank line, what leads its first line, and the indent of its others."""
        in_list = bool(self.open)
        if not item.marker:
            self.open = [outer for outer in self.open if outer[0] <= item.depth]
            indent = self.open[-1][1] if self.open else ""
            return False, indent, indent
        is_nested = in_list and self.open[-1][0] < item.depth
        # Levels that the author skipped are closed up, since a double indent reads as code.
        self.open = [outer for outer in self.open if outer[0] < item.depth]
        indent = self.open[-1][1] if self.open else ""
        sign = item.marker if _NUMBER.fullmatch(item.marker) else "-"
        self.open.append((item.depth, indent + " " * max(len(sign) + 1, 4)))
        own = "" if sign == item.marker else _inline(item.marker, [], "") + " "
        # Only a list that starts at 1 may interrupt the text above it.
        is_tight = in_list and not (is_nested and sign[:-1] not in ("", "1"))
        return is_tight, f"{indent}{sign} {own}", indent + " " * (len(sign) + 1)


def _piece(block: AnyBlock, image_address: Callable[[Figure], str | None]) -> Piece:
    match block:
        case Paragraph(quoted=True) | Comment():
            return _text(block, "> ", "> ")
        case Table():
            return _table(block)
        case Heading():
            text, offsets = _text(block, "#" * min(block.level, DEEPEST_HEADING) + " ", None)
            return re.sub(r"(?<= )#+$", r"\\\g<0>", text), offsets
        case Footnote():
            return _text(block, f"[^{note_label(block.label)}]: ", "    ")
        case Code():
            fence = "`" * (max(map(len, _BACKTICKS.findall(block.text)), default=2) + 1)
            lead = fence + re.sub(r"[^\w+#.-]", "", block.language) + "\n"
            return f"{lead}{block.text}\n{fence}", [len(lead) + origin.offset for origin in block.origins]
        case Formula():
            return f"$${' '.join(block.text.split())}$$", [0] * len(block.origins)
        case Figure():
            link = Mark("image", 0, len(block.text), image_address(block) or block.address or "#")
            inner = [mark for mark in block.marks if mark.kind not in ("link", "image", "note")]
            text = _inline(block.text, [link, *inner], None) if block.text else f"![]({address(link.target)})"
            return text, [0] * len(block.origins)
        case Verbatim():
            return block.text, [origin.offset for origin in block.origins]
    return _text(block, "", "")


def _text(block: AnyBlock, lead: str, line_start: str | None) -> Piece:
    text, offsets = block.text, [origin.offset for origin in block.origins]
    if edits := inline_edits(text, block.marks, line_start):
        text, offsets = applied(text, edits, offsets)
    if lead:
        return (lead + text).rstrip(), [offset and offset + len(lead) for offset in offsets]
    return text, offsets


def _inline(text: str, marks: list[Mark], line_start: str | None) -> str:
    return applied(text, inline_edits(text, marks, line_start))[0]


def _table(table: Table) -> Piece:
    is_flat = table.header_rows == 1 and not table.spans and not table.marks
    lines = table.text.split("\n") if is_flat else list(map("\t".join, tables.flattened(table)))
    columns = lines[0].count("\t") + 1
    for index, line in enumerate(lines):
        if table.marks or _MAY_BE_MARKUP_IN_CELL.search(line):
            line = "\t".join(map(_cell, line.split("\t")))
        lines[index] = "| " + line.replace("|", "\\|").replace("\t", " | ") + " |"
    lines[0] += "\n|" + " --- |" * columns
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    offsets: list[int] = []
    row = counted = 0
    for origin in table.origins:
        row, counted = row + table.text.count("\n", counted, origin.offset), origin.offset
        offsets.append(starts[max(row + 1 - table.header_rows, 0)] if offsets else 0)
    return "\n".join(lines), offsets


def _cell(text: str) -> str:
    if has_marks(text):
        return _inline(*split_marks(text)[:2], None)
    return _inline(text, [], None) if _MAY_BE_MARKUP_IN_CELL.search(text) else text
