"""What a Markdown source says of its own structure, according to a CommonMark parser."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from msgspec import Struct

from rungs.document.characters import one_line
from rungs.document.reader import unpack

_FRONT_MATTER = re.compile(
    r"(?:---[ \t]*\n(?=(?:#.*\n|\n)*+[\w\"' -]+:)(?s:.*?)\n(?:---|\.\.\.)|\+\+\+[ \t]*\n(?s:.*?)\n\+\+\+)[ \t]*(?:\n|$)"
)
_TITLE_KEY = re.compile(r"""^title\s*[:=][ \t]*(["']?)(?![>|][-+]?$)(.+?)\1[ \t]*$""", re.M)
# Text copied from a web page has these, and they cannot be seen.
_NO_BREAK_AFTER_HASH = re.compile(r"^(#{1,6})\xa0", re.M)
_CONTAINERS = ("BlockQuote", "List", "FootnoteDefinition")
OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES

_Event = tuple[str, str | None, Any, Any]
"""Its name, the tag that it starts or ends, its detail and its span."""


class Heading(Struct):
    line: int
    """Counted from 0."""
    level: int
    title: str
    underlined: bool


class Outline(Struct):
    headings: list[Heading] = []
    """Those that divide the document, and so not those inside a quotation or a list."""
    stated_title: str | None = None
    """From the front matter."""
    has_images: bool = False

    @property
    def title(self) -> str | None:
        opens_with_title = self.headings and self.headings[0].level == 1
        return self.stated_title or (self.headings[0].title if opens_with_title else None)


def outline(text: str) -> Outline:
    found = Outline()
    line = 0
    if front := _FRONT_MATTER.match(text):
        title = _TITLE_KEY.search(front[0])
        found.stated_title = one_line(title[2]) if title else None
        line, text = front[0].count("\n"), text[front.end() :]
    text = _NO_BREAK_AFTER_HASH.sub(r"\1 ", text)
    data = text.encode()  # The parser's offsets are in bytes.
    events = _events(text, found)
    depth = counted = 0
    for name, tag, detail, span in events:
        if tag in _CONTAINERS:
            depth += 1 if name == "Start" else -1
        elif tag == "Heading" and (words := _heading_words(events)) and not depth:
            line, counted = line + data.count(b"\n", counted, span["start"]), span["start"]
            underlined = b"\n" in data[span["start"] : span["end"]].strip()
            found.headings.append(Heading(line, int(detail["level"][1]), words, underlined))
    return found


def _events(text: str, found: Outline) -> Iterator[_Event]:
    for event, span in pyromark.events_with_range(text, options=OPTIONS):
        name, detail = unpack(event)
        tag, detail = unpack(detail) if name in ("Start", "End") else (None, detail)
        if tag == "Image" or (name in ("Html", "InlineHtml") and "<img" in detail.lower()):
            found.has_images = True
        yield name, tag, detail, span


def _heading_words(events: Iterator[_Event]) -> str:
    """Read on to the heading's end. A badge's description is no part of a title, unless it is all there is."""
    words: list[str] = []
    described: list[str] = []
    into = words
    for name, tag, detail, _ in events:
        if tag == "Heading":
            break
        if tag == "Image":
            into = described if name == "Start" else words
        elif name in ("Text", "Code", "SoftBreak", "HardBreak"):
            into.append(detail or " ")
    return one_line("".join(words)) or one_line("".join(described))
