"""The one reader of Markdown: blocks back from a section, whoever wrote it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import pyromark

from rungs.document.blocks import (
    AnyBlock,
    Code,
    Figure,
    Footnote,
    Formula,
    Heading,
    ListItem,
    Mark,
    MarkKind,
    Origin,
    Paragraph,
    Table,
)

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
_FRONT_MATTER = pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
_MARKS: dict[str | None, MarkKind] = {
    "Emphasis": "emphasis",
    "Strong": "strong",
    "Strikethrough": "struck",
    "Link": "link",
    "Image": "image",
}
_HTML_MARKS: dict[str, MarkKind] = {"sup": "sup", "sub": "sub", "s": "struck", "del": "struck"}
_MARKER = re.compile(r"\s*(\d{1,9}[.)])?")
_BREAK = re.compile(r"<br\s*/?>", re.I)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")

_Run = tuple[int, int, int]
"""A stretch of a block's text: its offset in the Markdown, its offset in the text, and its length."""


def read_markdown(text: str, origins: Sequence[Origin] = ()) -> list[AnyBlock]:
    """`origins` have offsets into `text`; each block gets its own, with offsets into the block's text."""
    reader = _Reader(text, _Origins(text, [origin for origin in origins if origin.offset >= 0]))
    options = OPTIONS | _FRONT_MATTER if text.startswith("---\n") else OPTIONS
    at = _code_points(text)
    for event, span in pyromark.events_with_range(text, options=options):
        reader.take(*unpack(event), at(span["start"]), at(span["end"]))
    reader.close()
    return reader.blocks


def unpack(event: Any) -> tuple[str, Any]:
    """An event or tag is a bare name, or a name and its detail."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _code_points(text: str) -> Callable[[int], int]:
    """The parser counts in bytes."""
    if text.isascii():
        return int
    runs = list(_NOT_ASCII.finditer(text))
    extra = [0, *accumulate(len(run[0].encode(errors="replace")) - len(run[0]) for run in runs)]
    starts = [run.start() + before for run, before in zip(runs, extra, strict=False)]

    def at(offset: int) -> int:
        index = bisect_left(starts, offset)
        if index and offset < runs[index - 1].end() + extra[index]:
            run = runs[index - 1]
            return run.start() + len(run[0].encode()[: offset - starts[index - 1]].decode())
        return offset - extra[index]

    return at


class _Origins:
    def __init__(self, text: str, origins: list[Origin]) -> None:
        self._text, self._origins = text, origins
        self._offsets = [origin.offset for origin in origins]
        self._counted = (-1, 0, 0)
        """An origin's index, an offset, and the line breaks between them."""

    def of(self, runs: list[_Run]) -> list[Origin]:
        found: list[Origin] = []
        last = None
        for start, at, length in runs if self._origins else ():
            first = bisect_right(self._offsets, start) - 1
            for index in range(max(first, 0), max(bisect_left(self._offsets, start + length), first + 1)):
                origin = self._origins[index]
                line = self._line(index, start) if index == first else origin.line
                if (index, line) != last:
                    last = index, line
                    offset = at + max(origin.offset - start, 0)
                    if found and found[-1].offset == offset:
                        found.pop()
                    found.append(Origin(offset, origin.page, line, origin.box))
        return found

    def _line(self, index: int, offset: int) -> int | None:
        origin = self._origins[index]
        if origin.line is None or origin.box is not None:
            return origin.line
        known, counted, breaks = self._counted
        if known != index or offset < counted:
            counted, breaks = origin.offset, 0
        breaks += self._text.count("\n", counted, offset)
        self._counted = index, offset, breaks
        return origin.line + breaks


class _Reader:
    def __init__(self, source: str, origins: _Origins) -> None:
        self.blocks: list[AnyBlock] = []
        self._source, self._origins = source, origins
        self._quotes = self._lists = 0
        self._in_autolink = False
        self._marker: str | None = None
        self._label: str | None = None
        self._container_start: int | None = None
        self._block: AnyBlock | None = None
        self._parts: list[str] = []
        self._runs: list[_Run] = []
        self._opened: list[Mark] = []
        self._length = self._start = self._end = 0

    def take(self, name: str, detail: Any, start: int, end: int) -> None:
        match name:
            case "Text" | "Html":
                self._add(detail, start, end)
            case "Start":
                self._begin(*unpack(detail), start, end)
            case "End":
                self._finish(unpack(detail)[0], end)
            case "SoftBreak" | "HardBreak":
                self._add("\n", start, end)
            case "Code" | "InlineMath" | "DisplayMath":
                self._literal(name, detail, start, end)
            case "FootnoteReference":
                self._mark("note", start, detail)
                self._unmark("note", end)
            case "InlineHtml":
                self._tag(detail, start, end)

    def _begin(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag == "Link" and detail["link_type"] in ("Autolink", "Email"):
            self._add("<", start, start + 1)
            self._in_autolink = True
        elif tag in _MARKS:
            self._mark(_MARKS[tag], start, detail["dest_url"] if detail else "")
        elif tag in ("TableHead", "TableRow"):
            self._runs.append((start, self._length, 0))
        elif tag != "TableCell":
            self.close()
            self._begin_block(tag, detail, start)

    def _begin_block(self, tag: str, detail: Any, start: int) -> None:
        match tag:
            case "BlockQuote":
                self._quotes, self._container_start = self._quotes + 1, start
            case "List":
                self._lists += 1
            case "Item":
                number = _MARKER.match(self._source, start)
                self._marker, self._container_start = (number and number[1]) or "-", start
            case "FootnoteDefinition":
                self._label, self._container_start = detail, start
            case "Heading":
                self._open(start, Heading("", int(detail["level"][1])))
            case "CodeBlock":
                self._open(start, Code("", (unpack(detail)[1] or "").partition(" ")[0]))
            case "MetadataBlock":
                self._open(start, Code("", "yaml"))
            case "Table":
                self._open(start, Table(""))

    def _finish(self, tag: str, end: int) -> None:
        if tag == "Link" and self._in_autolink:
            self._add(">", end - 1, end)
            self._in_autolink = False
        elif tag in _MARKS:
            self._unmark(_MARKS[tag], end)
        elif tag == "TableCell":
            while self._opened:
                self._opened.pop().end = self._length
            self._parts.append("\t")
            self._length += 1
        elif tag in ("TableHead", "TableRow"):
            self._parts[-1] = "\n"
        else:
            self._end = max(self._end, end) if tag in ("Table", "CodeBlock", "MetadataBlock", "Heading") else self._end
            self.close()
            self._quotes -= tag == "BlockQuote"
            self._lists -= tag == "List"
            self._label = None if tag == "FootnoteDefinition" else self._label

    def _open(self, start: int, block: AnyBlock | None = None) -> AnyBlock:
        if self._block is None:
            self._block = self._prose() if block is None else block
            self._start = self._end = start if self._container_start is None else self._container_start
            self._container_start = None
        return self._block

    def _prose(self) -> AnyBlock:
        if self._lists:
            marker, self._marker = self._marker or "", None
            return ListItem("", self._lists - 1, marker)
        return Paragraph("", bool(self._quotes)) if self._label is None else Footnote("", self._label)

    def _add(self, text: str, start: int, end: int) -> None:
        escaped = start > 0 and self._source[start - 1] == "\\"
        if isinstance(self._open(start - escaped), Table):
            text = text.replace("\t", " ").replace("\n", " ")
        self._runs.append((start, self._length, min(len(text), end - start)))
        self._parts.append(text)
        self._length += len(text)
        self._end = end

    def _mark(self, kind: MarkKind, start: int, target: str = "") -> None:
        self._opened.append(Mark(kind, self._length, self._length, target))
        self._open(start).marks.append(self._opened[-1])

    def _unmark(self, kind: MarkKind, end: int) -> None:
        if any(mark.kind == kind for mark in self._opened):
            while (mark := self._opened.pop()).kind != kind:
                mark.end = self._length
            mark.end, self._end = self._length, end

    def _literal(self, name: str, text: str, start: int, end: int) -> None:
        if name == "InlineMath" and self._source[end : end + 1].isdigit() and not re.search(r"[\\^_{]", text):
            self._add(self._source[start:end], start, end)  # Two prices, as in US$5/US$6.
        elif name == "DisplayMath" and self._block is None and not (self._lists or self._label):
            self._open(start, Formula(""))
            self._add(text.strip(), start, end)
            self.close()
        else:
            kind: MarkKind = "code" if name == "Code" else "math"
            self._mark(kind, start)
            self._add(text.strip() or text, start + 1, end)
            self._unmark(kind, end)

    def _tag(self, html: str, start: int, end: int) -> None:
        if kind := _HTML_MARKS.get(html[1:-1].lower()):
            self._mark(kind, start)
        elif (kind := _HTML_MARKS.get(html[2:-1].lower())) and html[1] == "/":
            self._unmark(kind, end)
        else:
            self._add("\n" if _BREAK.fullmatch(html) else html, start, end)

    def close(self) -> None:
        if (block := self._block) is None:
            return
        text = "".join(self._parts)
        block.text = text.removesuffix("\n")
        for mark in self._opened:
            mark.end = len(block.text)
        block.origins = self._origins.of(self._runs or [(self._start, 0, 0)])
        block.span = self._start, self._end - (self._source[self._end - 1 : self._end] == "\n")
        if text.strip() or block.marks or isinstance(block, Table):
            self.blocks.append(_settled(block))
        self._block, self._parts, self._runs, self._opened, self._length = None, [], [], [], 0


def _settled(block: AnyBlock) -> AnyBlock:
    """An image by itself is a figure, and a table whose header is empty has none."""
    if isinstance(block, Paragraph) and block.marks:
        first = block.marks[0]
        if (first.kind, first.start, first.end) == ("image", 0, len(block.text)):
            return Figure(block.text, None, first.target, marks=block.marks[1:], origins=block.origins, span=block.span)
    if isinstance(block, Table):
        header, _, body = block.text.partition("\n")
        if body and not header.strip("\t"):
            cut = len(header) + 1
            block.text, block.header_rows = body, 0
            block.marks = [Mark(mark.kind, mark.start - cut, mark.end - cut, mark.target) for mark in block.marks]
            for origin in block.origins:
                origin.offset = max(origin.offset - cut, 0)
    return block
