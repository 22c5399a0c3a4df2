"""Where a Word 97-2003 file keeps its text and its tables of properties. Names follow [MS-DOC]."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

from rungs import decoding
from rungs.document.blocks import Doubt
from rungs.legacy.compound import FOREIGN_WORD, WESTERN, Compound, locale_codec, number
from rungs.office.xml import DamagedError
from rungs.refusal import RefusalError
from rungs.sniff import PASSWORD_PROTECTED

STORIES = ("body", "footnote", "margin", "macro", "comment", "endnote", "box", "margin box")
"""In the order in which their text follows on."""

_WORD_97, _WORD_6 = 0xC0, 0x65
_FAST_SAVED, _ENCRYPTED, _SECOND_TABLE, _WIDE_TEXT = 0x4, 0x100, 0x200, 0x1000
_ONE_BYTE_TEXT = 0x4000_0000
_MACINTOSH = 0x100
_PAGE = 512
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# A fast save stores a common one-byte property as an index. These are the ones that we read.
_SHORT_SPRMS = {
    0x0C: 0x260A,
    0x18: 0x2416,
    0x19: 0x2417,
    0x41: 0x0800,
    0x55: 0x0835,
    0x56: 0x0836,
    0x57: 0x0837,
    0x5C: 0x083C,
    0x68: 0x2A48,
    0x73: 0x2A53,
    0x75: 0x0855,
    0x78: 0x2640,
}


class Table(IntEnum):
    """Positions in the header's list of offsets and sizes."""

    STYLES = 1
    FOOTNOTE_MARKS = 2
    FOOTNOTES = 3
    COMMENT_MARKS = 4
    COMMENTS = 5
    SECTIONS = 6
    MARGINS = 11
    CHARACTER_PAGES = 12
    PARAGRAPH_PAGES = 13
    FONTS = 15
    PIECES = 33
    COMMENT_AUTHORS = 36
    SHAPE_ANCHORS = 40
    MARGIN_SHAPE_ANCHORS = 41
    ENDNOTE_MARKS = 46
    ENDNOTES = 47
    DRAWINGS = 50
    BOXES = 56
    MARGIN_BOXES = 58
    LISTS = 73
    LIST_OVERRIDES = 74


class _Piece(NamedTuple):
    start: int
    end: int
    offset: int
    width: int
    properties: bytes


def plex(data: bytes, size: int) -> tuple[tuple[int, ...], list[bytes]]:
    """Word's usual table: n + 1 positions, then n records of `size` bytes."""
    if len(data) < 4:
        return (), []
    count = (len(data) - 4) // (4 + size)
    first = 4 * (count + 1)
    return struct.unpack_from(f"<{count + 1}I", data), [
        data[first + n * size : first + (n + 1) * size] for n in range(count)
    ]


class WordFile:
    def __init__(self, compound: Compound) -> None:
        self.main = main = compound.stream("WordDocument")
        version, flags = number(main, 2, 2), number(main, 10, 2)
        if number(main, 1, 1) not in (0xA5, 0xA6, 0x80, 0x81) or version < _WORD_6:
            raise DamagedError("it has no Word header")
        if flags & _ENCRYPTED:
            raise RefusalError(PASSWORD_PROTECTED)
        self.before_97 = version < _WORD_97
        self.data = compound.stream("Data")
        self.tables = main if self.before_97 else compound.stream("1Table" if flags & _SECOND_TABLE else "0Table")
        self._directory = 0x58 if self.before_97 else 0x9A
        lengths = struct.unpack_from("<8I", main, 0x34 if self.before_97 else 0x4C)
        self.stories = dict(zip(STORIES, pairwise(accumulate(lengths, initial=0)), strict=True))
        self.encoding = WESTERN
        if self.before_97:
            self.encoding = "mac-roman" if number(main, 0x14, 2) == _MACINTOSH else locale_codec(number(main, 6, 2))
        if self.before_97 and not flags & _FAST_SAVED:
            self._pieces = [_Piece(0, sum(lengths), number(main, 0x18), 2 if flags & _WIDE_TEXT else 1, b"")]
        else:
            self._pieces = self._read_pieces(wide=bool(flags & _WIDE_TEXT))
        self.doubts = self._guess_alphabet() if self.before_97 and self.encoding == WESTERN else []
        self._piece_ends = [piece.end for piece in self._pieces]
        self.text = "".join(map(self._text_of, self._pieces))
        """One character for each of Word's positions."""
        if len(self.text) < lengths[0]:
            raise DamagedError("its text is cut short")
        self._characters = self._property_pages(Table.CHARACTER_PAGES)
        self._paragraphs = self._property_pages(Table.PARAGRAPH_PAGES)

    def _guess_alphabet(self) -> list[Doubt]:
        """A Western edition of Word 6 wrote other alphabets by changing the font alone."""
        narrow = [piece for piece in self._pieces if piece.width == 1]
        sample = b" ".join([self.main[piece.offset : piece.offset + piece.end - piece.start] for piece in narrow])
        if not FOREIGN_WORD.search(sample):
            return []
        self.encoding = decoding.encoding_of(re.sub(rb"[\0-\x1f]+", b" ", sample)) or WESTERN
        return [
            Doubt("glyph", f"The code page was guessed as {self.encoding}; if letters are wrong, save it as .docx.")
        ]

    def offset(self, table: Table) -> int:
        return number(self.main, self._directory + 8 * table)

    def table(self, table: Table) -> bytes:
        if self.before_97 and table not in (Table.PIECES, Table.FOOTNOTE_MARKS, Table.FOOTNOTES):
            return b""
        start = self.offset(table)
        return self.tables[start : start + number(self.main, self._directory + 8 * table + 4)]

    def runs(self, start: int, end: int) -> Iterator[tuple[int, int, bytes]]:
        """The stretches between two positions that each have one list of character properties."""
        while start < end:
            piece, offset = self._locate(start)
            stop, properties = _look_up(self._characters, offset)
            stop = min(end, piece.end, start + max((stop - offset) // piece.width, 1))
            yield start, stop, properties + piece.properties
            start = stop

    def paragraph(self, mark: int) -> bytes:
        """The style's number and the properties of the paragraph that ends at this position."""
        piece, offset = self._locate(mark)
        return (_look_up(self._paragraphs, offset)[1] or b"\0\0") + piece.properties

    def _locate(self, position: int) -> tuple[_Piece, int]:
        piece = self._pieces[bisect_right(self._piece_ends, position)]
        return piece, piece.offset + (position - piece.start) * piece.width

    def _read_pieces(self, wide: bool) -> list[_Piece]:
        data, at, edits = self.table(Table.PIECES), 0, []
        while data[at : at + 1] == b"\1":
            size = number(data, at + 1, 2)
            edits.append(data[at + 3 : at + 3 + size])
            at += 3 + size
        positions, entries = plex(data[at + 5 : at + 5 + number(data, at + 1)], 8)
        if not entries or positions[0] or list(positions) != sorted(positions) or positions[-1] > len(self.main):
            raise DamagedError("the table that orders its text is missing or out of order")
        pieces = []
        for (start, end), entry in zip(pairwise(positions), entries, strict=True):
            offset, edit = number(entry, 2), number(entry, 6, 2)
            if self.before_97:
                pieces.append(_Piece(start, end, offset, 2 if wide else 1, b""))
            elif offset & _ONE_BYTE_TEXT:
                pieces.append(_Piece(start, end, (offset - _ONE_BYTE_TEXT) // 2, 1, _edit(edit, edits)))
            else:
                pieces.append(_Piece(start, end, offset, 2, _edit(edit, edits)))
        return pieces

    def _text_of(self, piece: _Piece) -> str:
        size = (piece.end - piece.start) * piece.width
        if len(data := self.main[piece.offset : piece.offset + size]) < size:
            raise DamagedError("its text is cut short")
        if piece.width == 2:
            return _ASTRAL.sub(_surrogates, data.decode("utf-16-le", "surrogatepass"))
        if len(text := data.decode(self.encoding, "replace")) == size:
            return text
        # A two-byte character takes two positions. The filler is dropped with the other control characters.
        return "".join(c.ljust(len(c.encode(self.encoding, "replace")), "\0") for c in text).ljust(size, "\0")[:size]

    def _property_pages(self, table: Table) -> tuple[list[int], list[bytes]]:
        """Where each stretch of the file ends, and its properties."""
        ends: list[int] = []
        found: list[bytes] = []
        step = 1 if table == Table.CHARACTER_PAGES else 13
        for entry in plex(self.table(table), 4)[1]:
            page = self.main[(start := (number(entry) & 0x3FFFFF) * _PAGE) : start + _PAGE]
            count = number(page, _PAGE - 1, 1)
            ends += struct.unpack_from(f"<{count}I", page, 4)
            for index in range(count):
                at = 2 * number(page, 4 * (count + 1) + step * index, 1)
                size = number(page, at, 1)
                if step > 1:
                    at, size = (at, 2 * size - 1) if size else (at + 1, 2 * number(page, at + 1, 1))
                found.append(page[at + 1 : at + 1 + size] if at > 1 else b"")
        return ends, found


def _look_up(pages: tuple[list[int], list[bytes]], offset: int) -> tuple[int, bytes]:
    ends, properties = pages
    index = bisect_right(ends, offset)
    return (ends[index], properties[index]) if index < len(ends) else (2**32, b"")


def _edit(code: int, edits: list[bytes]) -> bytes:
    if code & 1:
        return edits[code >> 1] if code >> 1 < len(edits) else b""
    sprm = _SHORT_SPRMS.get(code >> 1 & 0x7F)
    return struct.pack("<HB", sprm, code >> 8) if sprm else b""


def _surrogates(found: re.Match[str]) -> str:
    return "".join(map(chr, struct.unpack("<2H", found[0].encode("utf-16-le"))))
