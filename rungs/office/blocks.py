"""What every format is read into before it is written as Markdown."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct

from rungs.document import marking
from rungs.document.characters import one_line
from rungs.document.marking import CLOSE, SUB, SUP, marked


class Heading(Struct):
    text: str
    level: int
    number: str | None = None


class Paragraph(Struct):
    text: str
    quoted: bool = False


class Item(Struct):
    text: str
    depth: int = 0
    marker: str = "-"
    """As the reader sees it, such as "3." or "(b)"; empty for a further paragraph of the item before."""


class Code(Struct):
    text: str
    language: str = ""


class Grid(Struct):
    rows: list[list[str]]
    caption: str | None = None


class Picture(Struct):
    media: str
    """Its name in the package, or its address."""
    digest: str
    extension: str
    stored: Path | None
    alt: str
    """As found, whoever or whatever wrote it."""
    decorative: bool = False
    linked: bool = False


class Note(Struct):
    label: str
    text: str


class Link(Struct, frozen=True):
    text: str
    target: str


Block = Heading | Paragraph | Item | Code | Grid | Picture | Note | Link

SUPERSCRIPT = (SUP, CLOSE)
SUBSCRIPT = (SUB, CLOSE)
STRUCK = (marking.STRUCK, CLOSE)

_SEAM = re.compile(f"([{SUP}{SUB}])([^{SUP}{SUB}{CLOSE}]*){CLOSE}\\1")
_NEEDLESS_MARK = re.compile(
    rf"(?<=\d){SUP}(st|nd|rd|th|e|er)(\s*){CLOSE}|(?<=[^\W\d]){SUB}(\d+\s*){CLOSE}|[{SUP}{SUB}]([\s®™]*){CLOSE}"
)
"""1st and CO2 read rightly without their marks, and that is how people search for them."""
_UNSEEN = re.compile("[\u00ad\u200b]")
_SPACES = re.compile("  +")
_LINE_ENDS = re.compile(r" ?\n\s*")
_NOT_AN_ADDRESS = re.compile(r"\s*(#|$|(javascript|vbscript|data):)", re.I)


class Line:
    """A paragraph being gathered, with the notes, links, pictures and boxes that are anchored in it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.anchored: list[Block] = []

    def mark(self, start: int, marks: tuple[str, str]) -> None:
        """Wrap what was added since `parts` had the length `start`."""
        if len(self.parts) > start:
            self.parts[start] = marks[0] + self.parts[start]
            self.parts[-1] += marks[1]

    def link(self, start: int, target: str) -> None:
        if target:
            self.anchored += link("".join(self.parts[start:]), target)

    def note(self, label: str, body: list[Block]) -> None:
        text, loose = flatten(body)
        self.parts.append(marked("note", target=label))
        self.anchored += [Note(label, text), *loose]

    def text(self) -> str:
        text = "".join(self.parts)
        if not text.isascii():
            text = unicodedata.normalize("NFC", _UNSEEN.sub("", text).replace("\u00a0", " "))
        if CLOSE in text:
            while _SEAM.search(text):
                text = _SEAM.sub(r"\1\2", text)
            text = _NEEDLESS_MARK.sub(lambda found: "".join(filter(None, found.groups())), text)
        return text

    def prose(self) -> str:
        """The text without runs of spaces, which defeat grep, or the indents and blank lines that Markdown reads."""
        text = _SPACES.sub(" ", self.text().strip())
        return _LINE_ENDS.sub("\n", text) if "\n" in text else text


def plain(text: str) -> str:
    """On one line and without marks, as a title is."""
    return one_line(marking.plain(text))


def link(words: str, target: str) -> list[Block]:
    return [] if _NOT_AN_ADDRESS.match(target) else [Link(plain(words), one_line(target))]


def flatten(blocks: Iterable[Block]) -> tuple[str, list[Block]]:
    """The text as one line, for a cell or a note, and the blocks that cannot be part of a line."""
    words: list[str] = []
    loose: list[Block] = []
    for block in blocks:
        match block:
            case Paragraph(text) | Code(text):
                words.append(text)
            case Item(text, _, "-"):
                words.append(f"• {text}" if words else text)
            case Heading(text, _, marker) | Item(text, _, marker):
                words.append(f"{marker or ''} {text}")
            case Grid(rows):
                words.append("; ".join(", ".join(filter(None, row)) for row in rows))
            case _:
                loose.append(block)
    return one_line(" ".join(words)), loose


def aside(blocks: Iterable[Block]) -> list[Block]:
    """A heading in a box or margin does not head the body text that follows it."""
    return [Paragraph(flatten([block])[0]) if isinstance(block, Heading) else block for block in blocks]


def labelled(label: str, body: Iterable[Block], quoted: bool = False) -> list[Block]:
    text, loose = flatten(body)
    return [Paragraph(f"{label}: {text}", quoted), *loose] if text else loose


def comment(author: str, body: Iterable[Block]) -> list[Block]:
    return labelled(f"Comment by {one_line(author)}" if author.strip() else "Comment", body, quoted=True)


def grid(cells: list[list[list[Block]]], caption: str | None = None) -> list[Block]:
    """A table from each cell's blocks. A table of one cell is only a frame around its content."""
    if len(cells) == 1 and len(cells[0]) == 1:
        return cells[0][0]
    flat = [[flatten(cell) for cell in row] for row in cells]
    loose = [block for row in flat for _, blocks in row for block in blocks]
    rows = [texts for row in flat if any(texts := [text for text, _ in row])]
    if not rows:
        return loose
    # Rows and columns with nothing in them only space the others out.
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    return [Grid([list(row) for row in zip(*columns, strict=True)], caption), *loose]
