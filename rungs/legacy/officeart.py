"""The records in which PowerPoint keeps everything, and Word its drawings: [MS-PPT] and [MS-ODRAW]."""

import struct
import zlib
from collections.abc import Iterator

from msgspec import Struct

from rungs.legacy.compound import number, wide

GROUP, SHAPE, SHAPE_HEADER, STORE, STORE_ENTRY = 0xF003, 0xF004, 0xF00A, 0xF001, 0xF007
PICTURE_INDEX, ALT_TEXT, WORD_ART = 0x104, 0x381, 0xC0

_HEADER = struct.Struct("<HHI")
_CONTAINER = 0xF
_PROPERTY_TABLES = (0xF00B, 0xF121, 0xF122)
_METAFILES = {0xF01A: "emf", 0xF01B: "wmf", 0xF01C: "pict"}
_BITMAPS = {0xF01D: "jpg", 0xF01E: "png", 0xF01F: "bmp", 0xF029: "tiff", 0xF02A: "jpg"}
_LARGEST_METAFILE = 2**27
"""Bytes, when inflated. Real ones stay under a few megabytes."""


class Record(Struct):
    kind: int = 0
    instance: int = 0
    data: bytes = b""
    container: bool = False
    _children: "list[Record] | None" = None

    def children(self, kind: int | None = None) -> "list[Record]":
        if self._children is None:
            self._children = records(self.data)
        return self._children if kind is None else [record for record in self._children if record.kind == kind]

    def child(self, *path: int) -> "Record":
        """The first of each kind along the path, or an empty record."""
        found = self
        for kind in path:
            for record in found.children():
                if record.kind == kind:
                    found = record
                    break
            else:
                return Record()
        return found

    def descendants(self, kind: int) -> Iterator["Record"]:
        for record in self.children():
            if record.kind == kind:
                yield record
            elif record.container:
                yield from record.descendants(kind)


def record_at(data: bytes, offset: int) -> Record:
    if offset + _HEADER.size > len(data):
        return Record()
    version, kind, size = _HEADER.unpack_from(data, offset)
    start = offset + _HEADER.size
    return Record(kind, version >> 4, data[start : start + size], version & 0xF == _CONTAINER)


def records(data: bytes, offset: int = 0) -> list[Record]:
    found = []
    while offset + _HEADER.size <= len(data):
        found.append(record := record_at(data, offset))
        offset += _HEADER.size + len(record.data)
    return found


class Properties:
    """A shape's. A long value follows the table of properties, which holds its size."""

    def __init__(self, shape: Record) -> None:
        self.numbers: dict[int, int] = {}
        self._long: dict[int, bytes] = {}
        for table in shape.children():
            if table.kind in _PROPERTY_TABLES:
                rest = 6 * min(table.instance, len(table.data) // 6)
                for key, value in struct.iter_unpack("<HI", table.data[:rest]):
                    self.numbers[key & 0x3FFF] = value
                    if key & 0x8000:
                        size = _stored_size(table.data[rest : rest + 6], value)
                        self._long[key & 0x3FFF] = table.data[rest : rest + size]
                        rest += size

    def text(self, key: int) -> str:
        return wide(self._long.get(key, b""))


def _stored_size(head: bytes, stated: int) -> int:
    """The stated size of an array sometimes leaves out its six bytes of counts."""
    count, each = number(head, 0, 2), number(head, 4, 2)
    return stated + 6 if stated and count * (4 if each == 0xFFF0 else each) == stated else stated


def picture(entry: Record, delayed: bytes) -> tuple[str, bytes] | None:
    """The extension and bytes of an entry in a picture store, which holds them or points into `delayed`."""
    blip = entry
    if entry.kind == STORE_ENTRY:
        own = record_at(entry.data, 36 + number(entry.data, 33, 1))
        blip = own if own.kind else record_at(delayed, number(entry.data, 28))
    data = blip.data[32 if blip.instance & 1 else 16 :]
    if extension := _BITMAPS.get(blip.kind):
        return extension, bitmap_file(data[1:]) if extension == "bmp" else data[1:]
    if blip.kind not in _METAFILES:
        return None
    try:
        stored = number(data, 32, 1) != 0
        return _METAFILES[blip.kind], data[34:] if stored else zlib.decompressobj().decompress(
            data[34:], _LARGEST_METAFILE
        )
    except zlib.error:
        return None


def bitmap_file(dib: bytes) -> bytes:
    """Office keeps a bitmap without its file header."""
    depth = number(dib, 14, 2)
    colours = number(dib, 32) or (1 << depth if depth <= 8 else 0)
    pixels = min(14 + number(dib) + 4 * colours, 14 + len(dib))
    return b"BM" + struct.pack("<III", 14 + len(dib), 0, pixels) + dib
