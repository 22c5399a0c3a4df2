"""The messages of an mbox, .eml or .emlx file, one at a time, however large the file."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from rungs.sniff import MBOX_SEPARATOR

CHUNK_BYTES = 2**22
_LONGEST_SEPARATOR = 1000
"""A chunk may end within one."""
_NEXT = re.compile(rb"\n" + MBOX_SEPARATOR)
_FIRST = re.compile(MBOX_SEPARATOR)
_APPLE_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")


def raw_messages(path: Path) -> Iterator[bytes]:
    chunks = _chunks(path)
    held = bytearray(next(chunks, b"").lstrip())
    if not (first := _FIRST.match(held)):
        data = b"".join([held, *chunks])
        length = _APPLE_LENGTH.match(data)
        yield data[length.end() :][: int(length[1])] if length else data
        return
    start = searched = first.end()
    while True:
        if found := _NEXT.search(held, searched):
            yield _ESCAPED_FROM.sub(rb"\n\1", held[start : found.start()])
            start = searched = found.end()
        elif chunk := next(chunks, b""):
            del held[:start]
            start, searched = 0, max(len(held) - _LONGEST_SEPARATOR, 0)
            held += chunk
        else:
            yield _ESCAPED_FROM.sub(rb"\n\1", held[start:])
            return


def _chunks(path: Path) -> Iterator[bytes]:
    """As a mail program writes them, where Notepad or an old Mac has saved the file again."""
    with path.open("rb") as file:
        head = file.read(CHUNK_BYTES)
        wide = codecs.getincrementaldecoder("utf-16")("replace") if head[:2] in (b"\xff\xfe", b"\xfe\xff") else None
        chunk, old_mac = head.removeprefix(codecs.BOM_UTF8), b"\n" not in head
        while chunk:
            chunk = wide.decode(chunk).encode() if wide else chunk
            yield chunk.replace(b"\r", b"\n") if old_mac else chunk
            chunk = file.read(CHUNK_BYTES)
