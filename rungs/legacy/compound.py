"""OLE compound files, which hold .doc, .ppt and .msg, and the code pages that they name."""

import codecs
import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import olefile

from rungs.office.xml import DamagedError

WESTERN = "cp1252"
FOREIGN_WORD = re.compile(rb"[\x80-\xff]{5}")
"""Western text has an accent here and there. Whole words of high bytes are some other script."""
_CODECS = {
    1200: "utf-16-le",
    936: "gb18030",
    10000: "mac-roman",
    10001: "cp932",
    10006: "mac-greek",
    10007: "mac-cyrillic",
    10029: "mac-latin2",
    20866: "koi8-r",
    21866: "koi8-u",
    28591: WESTERN,
    **{28590 + part: f"iso8859-{part}" for part in (2, 3, 4, 5, 6, 7, 8, 9, 13, 15)},
    38598: "iso8859-8",
    **dict.fromkeys((50220, 50221, 50222), "iso2022-jp-ext"),
    51932: "euc-jp",
    51949: "cp949",
    54936: "gb18030",
}
# The Windows code page of each primary language that does not use the Western one.
_LANGUAGES = {
    1250: (0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24),
    1251: (0x02, 0x19, 0x22, 0x23, 0x2F, 0x3F),
    1253: (0x08,),
    1254: (0x1F,),
    1255: (0x0D,),
    1256: (0x01, 0x20, 0x29),
    1257: (0x25, 0x26, 0x27),
    1258: (0x2A,),
    874: (0x1E,),
    932: (0x11,),
    936: (0x04,),
    949: (0x12,),
}
_LOCALES = {0x0404: 950, 0x0C04: 950, 0x1404: 950, 0x0C1A: 1251, 0x281A: 1251}
_CODE_PAGE, _TITLE, _AUTHOR = 1, 2, 4


def codec(code_page: int) -> str | None:
    try:
        return codecs.lookup(_CODECS.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return None


def locale_codec(locale: int) -> str:
    pages = (page for page, languages in _LANGUAGES.items() if locale & 0x3FF in languages)
    return codec(_LOCALES.get(locale) or next(pages, 1252)) or WESTERN


def number(data: bytes, offset: int = 0, size: int = 4, signed: bool = False) -> int:
    """A little-endian integer. What lies past the end reads as zero, as in the shorter records of older versions."""
    return int.from_bytes(data[offset : offset + size], "little", signed=signed)


def wide(data: bytes) -> str:
    return data.decode("utf-16-le", "replace").partition("\0")[0]


class _Storage(olefile.OleFileIO):  # type: ignore[type-arg]
    """olefile does both of these by searching a list, which takes seconds for a message to a thousand people."""

    def _find(self, filename: str | Sequence[str]) -> int:
        entry: Any = self.root
        for name in filename.split("/") if isinstance(filename, str) else filename:
            if (entry := entry.kids_dict.get(name.lower())) is None:
                raise OSError("file not found")
        return int(entry.sid)

    def _check_duplicate_stream(self, first_sect: int, minifat: bool = False) -> None:
        """Its finding is only ever logged."""


class Compound:
    def __init__(self, storage: "olefile.OleFileIO[str]") -> None:
        self._storage = storage

    def stream(self, *path: str) -> bytes:
        """Empty if there is none."""
        try:
            if self._storage.get_type(list(path)) != olefile.STGTY_STREAM:
                return b""
            stream = self._storage.openstream(list(path))
            data, stated = stream.read(), self._storage.get_size(list(path))
        except Exception as error:  # olefile raises whatever its arithmetic on a damaged sector table does.
            raise DamagedError("its sectors cannot be followed") from error
        if len(data) < stated:
            raise DamagedError("it is cut short")
        return data

    def paths(self) -> list[list[str]]:
        return self._storage.listdir()

    def summary(self) -> dict[str, str]:
        """The title and author, under the names that Office Open XML gives them."""
        try:
            found = self._storage.getproperties("\x05SummaryInformation")
        except Exception:  # Missing or damaged, it costs only the title.
            return {}
        page = found.get(_CODE_PAGE)
        encoding = (codec(page & 0xFFFF) if isinstance(page, int) else None) or WESTERN
        stated = {"title": found.get(_TITLE), "creator": found.get(_AUTHOR)}
        texts = {k: v.decode(encoding, "replace") if isinstance(v, bytes) else v for k, v in stated.items()}
        return {key: text.partition("\0")[0].strip() for key, text in texts.items() if isinstance(text, str)}


@contextmanager
def open_compound(path: Path) -> Iterator[Compound]:
    try:
        storage = _Storage(str(path))
    except Exception as error:
        raise DamagedError("its sectors cannot be followed") from error
    with storage:
        try:
            yield Compound(storage)
        except struct.error as error:
            raise DamagedError("a record runs past its end") from error
        except RecursionError as error:
            raise DamagedError("its records nest without end") from error
