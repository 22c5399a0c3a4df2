"""A section's Markdown as HTML in which nothing of the document can load or run, and as plain text.

Every tag is written here. The document's own HTML, links and images become text.
"""

import re
from collections import deque
from collections.abc import Sequence
from html import escape
from typing import Any

import pyromark
from msgspec import Struct

from rungs.commonmark import OPTIONS
from rungs.document.reader import unpack

_BLOCKS = {
    "Paragraph": ('<p dir="auto">', "</p>"),
    # The page's outline is the entry's sections, so a heading within one only looks like a heading.
    "Heading": ('<p class="subhead" dir="auto">', "</p>"),
    "BlockQuote": ("<blockquote>", "</blockquote>"),
    "CodeBlock": ("<pre>", "</pre>"),
    "HtmlBlock": ('<p class="verbatim">', "</p>"),
    "Table": ('<div class="scroll" tabindex="0" role="group" aria-label="Table"><table>', "</table></div>"),
    "TableHead": ("<thead><tr>", "</tr></thead>"),
    "TableRow": ("<tr>", "</tr>"),
}
_STYLES = {"Emphasis": "em", "Strong": "strong"}
_INLINE = {*_STYLES, "Link", "Image"}
_CONTAINERS = {"BlockQuote", "Item", "FootnoteDefinition"}
# How ingest writes raised, lowered and struck words. They hold nothing that could hide the closing tag.
_SET_OFF = re.compile(rb"<(sup|sub|s)>[^<>\n|`\\(]*(?=</\1>)")
_SET_OFF_IN_PLAIN = {"<sup>": "^", "</sup>": "", "<sub>": "_", "</sub>": ""}
_NUMBER = re.compile(rb"\s*(\d+)[.)]")
_LINE_OPENING = re.compile(rb"(?:\A|\n)[ >]*(?:(?:[-*+]|\d+[.)]) +)?\Z")
_LINE_OPENING_BYTES = 64


class Rendered(Struct):
    html: str
    stretches: list[str]
    """The plain text before the first mark, then after each."""


def caption_start(html: str, title: str) -> int | None:
    """Where the paragraph starts that has `title` just after its first words, as a caption has."""
    start = rf'<p dir="auto">(?:<span[^>]*></span>)?[^<]{{0,24}}?{re.escape(escape(title[:40], quote=False))}'
    return found.start() if title and (found := re.search(start, html)) else None


def render(text: str, marks: Sequence[tuple[int, str]] = (), styled: bool = True) -> Rendered:
    """Each mark is an offset in `text` and HTML to put there.

    Unless `styled`, only the blocks are Markdown: 2*3*4 keeps its asterisks, and a[i](x) its brackets.
    """
    writer = _Writer(text, marks, styled)
    for event, span in pyromark.events_with_range(text, options=OPTIONS):
        writer.take(*unpack(event), span["start"], span["end"])
    return writer.finish()


class _Writer:
    """Positions are in UTF-8 bytes, as the parser gives them."""

    def __init__(self, text: str, marks: Sequence[tuple[int, str]], styled: bool) -> None:
        self._source, self._styled = text.encode(), styled
        self._marks: deque[tuple[int, str]] = deque()
        position = previous = 0
        for offset, mark in marks:
            position, previous = position + len(text[previous:offset].encode()), offset
            self._marks.append((position, mark))
        self._html: list[str] = []
        self._plain: list[list[str]] = [[]]
        self._open: list[tuple[str, str, str]] = []
        """Each open element's name, and the text and the HTML that end it."""
        self._read = 0
        self._closing_tag_at: int | None = None

    def take(self, kind: str, value: Any, start: int, end: int) -> None:
        if kind == "Start":
            self._start(*unpack(value), start, end)
            return
        if kind == "End":
            self._end(end)
        elif kind == "Text" and not self._styled and self._open[-1][0] != "CodeBlock":
            self._literal(start, end)
        elif kind == "InlineHtml" and not self._styled:
            self._tag(value, start, end)
        elif kind in ("Text", "Html", "InlineHtml"):
            self._text(value, start, end)
        elif kind == "Code" and self._styled:
            self._wrapped("code", value)
        elif kind == "Code":
            self._text(self._source[start:end].decode(), start, end)
        elif kind == "FootnoteReference":
            self._wrapped("sup", value, apart=True)
        elif kind == "Rule":
            self._definitions(start)
            self._html.append("<hr>")
        else:
            self._say("\\\n" if self._source.startswith(b"\\", start) and not self._styled else "\n")
        self._read = max(self._read, end)

    def finish(self) -> Rendered:
        self._definitions(len(self._source))
        while self._marks:
            self._mark()
        return Rendered("".join(self._html), [" ".join("".join(words).split()) for words in self._plain])

    def _start(self, name: str, detail: Any, start: int, end: int) -> None:
        if name in _INLINE:
            self._inline(name, detail, start, end)
            return
        if not self._open or self._open[-1][0] in _CONTAINERS:
            self._definitions(start)
        opening, closing = self._tags(name, detail, start, end)
        self._html.append(opening)
        self._plain[-1].append(" ")
        self._open.append((name, "", closing))
        if name == "FootnoteDefinition":
            self._wrapped("sup", detail, apart=True)
            self._read = self._source.index(b"]:", start) + 2

    def _tags(self, name: str, detail: Any, start: int, end: int) -> tuple[str, str]:
        if name == "List":
            return ("<ul>", "</ul>") if detail is None else ("<ol>", "</ol>")
        if name == "Item":
            # The number as printed: a browser would count on from the first.
            number = _NUMBER.match(self._source, start)
            return (f'<li value="{int(number[1])}">' if number else "<li>"), "</li>"
        if name == "TableCell":
            heads = self._open[-1][0] == "TableHead" and self._source[start:end].strip()
            return ('<th scope="col">', "</th>") if heads else ("<td>", "</td>")
        return ('<div class="footnote">', "</div>") if name == "FootnoteDefinition" else _BLOCKS[name]

    def _inline(self, name: str, detail: Any, start: int, end: int) -> None:
        if name in _STYLES and self._styled:
            self._html.append(f"<{_STYLES[name]}>")
            self._open.append((name, "", f"</{_STYLES[name]}>"))
        elif name in _STYLES:
            delimiter = chr(self._source[start]) * (2 if name == "Strong" else 1)
            self._say(delimiter)
            self._open.append((name, delimiter, ""))
        elif not self._styled and detail["link_type"] == "Inline":
            self._say("![" if name == "Image" else "[")
            tail = self._source[start:end].decode().rpartition("](")
            self._open.append((name, tail[1] + tail[2], ""))
        elif name == "Image":
            self._html.append('<span class="address">[image: ')
            self._open.append((name, "", "]</span>"))
        elif detail["link_type"] == "Inline":
            self._open.append((name, "", f' <span class="address">({escape(detail["dest_url"])})</span>'))
        else:
            opening, closing = "<>" if detail["link_type"] in ("Autolink", "Email") else "[]"
            label = f"[{detail['id']}]" if detail["link_type"] == "Reference" else ""
            self._say(opening)
            self._open.append((name, closing + label, ""))

    def _end(self, end: int) -> None:
        name, words, closing = self._open.pop()
        if name in _CONTAINERS:
            self._definitions(end)
        self._say(words)
        self._html.append(closing)
        if name not in _INLINE:
            self._plain[-1].append(" ")

    def _definitions(self, until: int) -> None:
        """The parser passes over a line such as `[1]: Ibid.` as a link's definition, but it is text to us."""
        skipped = self._source[self._read : until]
        if b"]:" in skipped and b"[" in skipped:
            self._html.append("<p>")
            self._say(f" {skipped[skipped.index(b'[') :].decode().strip()} ")
            self._html.append("</p>")
        self._read = max(self._read, until)

    def _literal(self, start: int, end: int) -> None:
        """Keep entities and backslashes, but for the one that ingest puts at a line's start or before a cell's bar."""
        if start > self._read and self._source.startswith(b"\\", start - 1):
            before = self._source[max(start - _LINE_OPENING_BYTES, 0) : start - 1]
            escaped = self._source[start]
            is_ours = escaped in b"|" or (escaped in b"#>`~-=_*" and _LINE_OPENING.search(before))
            start -= not is_ours
        self._text(self._source[start:end].decode(), start, end)

    def _tag(self, tag: str, start: int, end: int) -> None:
        if opening := _SET_OFF.match(self._source, start):
            self._closing_tag_at = opening.end()
        if opening or start == self._closing_tag_at:
            self._html.append(tag)
            self._plain[-1].append(_SET_OFF_IN_PLAIN.get(tag, tag))
        else:
            self._text(tag, start, end)

    def _text(self, text: str, start: int, end: int) -> None:
        while self._marks and (at := self._marks[0][0]) < end:
            if at > start and text.encode() == self._source[start:end]:
                self._say(self._source[start:at].decode())
                text, start = self._source[at:end].decode(), at
            self._mark()
        self._say(text)

    def _mark(self) -> None:
        self._html.append(self._marks.popleft()[1])
        self._plain.append([])

    def _wrapped(self, tag: str, text: str, apart: bool = False) -> None:
        self._html.append(f"<{tag}>{escape(text)}</{tag}>")
        self._plain[-1].append(f" [{text}] " if apart else text)

    def _say(self, text: str) -> None:
        self._html.append(escape(text, quote=False))
        self._plain[-1].append(text)
