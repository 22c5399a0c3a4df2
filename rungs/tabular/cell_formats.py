"""How a workbook shows its numbers: 15% for 0.15, 00417 for 417. Calamine gives only the stored values."""

import re
import struct
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from math import isfinite
from posixpath import normpath

from lxml import etree

from rungs.office import xml
from rungs.office.xml import attribute, child, children, integer, name
from rungs.request import Request
from rungs.tabular.cells import Formatted
from rungs.tabular.number_formats import BUILT_IN, formatter

Show = Callable[[float], str]
Cell = tuple[int, int, Show]
"""A formatted cell's row and column, from 0."""

_CHUNK_BYTES = 2**20
_NO_VALUE = re.compile(rb'<c (?![^>]*\bt="str")[^>]*><f\b[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
"""A formula that gave an empty text has the type "str"."""
_BIFF_FORMAT, _BIFF_XF, _BIFF_SHEET, _BIFF_END, _BIFF_MULRK = 0x41E, 0xE0, 0x85, 0x0A, 0xBD
_BIFF_NUMBERS = (0x203, 0x27E, 0x06)
"""Number, RK and Formula records, which all start with a row, a column and a style: [MS-XLS] 2.4."""


class Formats(ABC):
    @abstractmethod
    def cells(self, sheet: str) -> Iterator[Cell]:
        """In the order of their rows."""

    def rows(self, sheet: str, rows: Iterable[Sequence[object]], first_column: int) -> Iterator[Sequence[object]]:
        cells = self.cells(sheet)
        waiting = next(cells, None)
        for index, row in enumerate(map(list, rows)):
            while waiting and waiting[0] <= index:
                column = waiting[1] - first_column
                number = row[column] if waiting[0] == index and 0 <= column < len(row) else None
                # A format may hide a value altogether, but it is still in the sheet.
                if isinstance(number, float | int) and not isinstance(number, bool) and isfinite(number):
                    row[column] = Formatted.of(number, text) if (text := waiting[2](number)) else number
                waiting = next(cells, None)
            yield row


def _by_style(codes: dict[int, str], styles: Iterable[int]) -> dict[int, Show]:
    shows = (formatter(codes.get(code) or BUILT_IN.get(code, "")) for code in styles)
    return {style: show for style, show in enumerate(shows) if show}


class Xlsx(Formats):
    def __init__(self, request: Request) -> None:
        self._request = request

    def _xml(self, part: str) -> xml.Element | None:
        with zipfile.ZipFile(self._request.path) as package:
            return xml.parse(package.read(part), part, self._request.limits) if part in package.namelist() else None

    @cached_property
    def _shows(self) -> dict[int, Show]:
        styles = self._xml("xl/styles.xml")
        stated = children(child(styles, "numFmts"))
        codes = {integer(attribute(entry, "numFmtId")): attribute(entry, "formatCode") for entry in stated}
        return _by_style(codes, (integer(attribute(xf, "numFmtId")) for xf in children(child(styles, "cellXfs"))))

    @cached_property
    def _parts(self) -> dict[str, str]:
        links = children(self._xml("xl/_rels/workbook.xml.rels"))
        targets = {attribute(link, "Id"): attribute(link, "Target") for link in links}
        sheets = children(child(self._xml("xl/workbook.xml"), "sheets"))
        paths = {attribute(sheet, "name"): targets.get(attribute(sheet, "id"), "") for sheet in sheets}
        return {sheet: normpath(path if path[:1] == "/" else f"/xl/{path}")[1:] for sheet, path in paths.items()}

    def cells(self, sheet: str) -> Iterator[Cell]:
        """Found by pattern, since parsing the sheet a second time would cost several times as much as reading it."""
        if not self._shows:
            return
        styles = "|".join(map(str, self._shows))
        pattern = re.compile(rf'<(?:\w+:)?c (?=[^>]*?\bs="({styles})")[^>]*?\br="([A-Z]+)(\d+)"'.encode())
        for piece in self._pieces(sheet, b"<"):
            for style, column, row in pattern.findall(piece):
                yield int(row) - 1, _column(column), self._shows[int(style)]

    def uncalculated(self) -> dict[str, int]:
        """By sheet, how many formulas have no saved value, as when a program wrote the workbook."""
        with zipfile.ZipFile(self._request.path) as package:
            if "xl/calcChain.xml" in package.namelist():
                return {}  # Excel calculated it.
        counts = {
            sheet: sum(len(_NO_VALUE.findall(piece)) for piece in self._pieces(sheet, b"<c ") if b"</f>" in piece)
            for sheet in self._parts
        }
        return {sheet: count for sheet, count in counts.items() if count}

    def _pieces(self, sheet: str, boundary: bytes) -> Iterator[bytes]:
        """Its XML, cut only before `boundary`."""
        with zipfile.ZipFile(self._request.path) as package:
            if self._parts.get(sheet) not in package.namelist():
                return
            with package.open(self._parts[sheet]) as stream:
                rest = b""
                while chunk := stream.read(_CHUNK_BYTES):
                    rest += chunk
                    cut = rest.rfind(boundary)
                    yield rest[: cut if cut > 0 else None]
                    rest = rest[cut:] if cut > 0 else b""
                yield rest


@lru_cache(maxsize=2**14)
def _column(letters: bytes) -> int:
    return (_column(letters[:-1]) + 1) * 26 + letters[-1] - ord("A") if letters else -1


class Xls(Formats):
    """Excel 97 and later. The numbers of older files stay as stored."""

    def __init__(self, request: Request) -> None:
        import olefile

        with olefile.OleFileIO(str(request.path)) as container:
            self._data = container.openstream("Workbook").read() if container.exists("Workbook") else b""
        codes, styles, self._starts = {}, [], {}
        for kind, body in self._records(0):
            if kind == _BIFF_FORMAT:
                codes[int.from_bytes(body[:2], "little")] = _biff_text(body[4:])
            elif kind == _BIFF_XF:
                styles.append(int.from_bytes(body[2:4], "little"))
            elif kind == _BIFF_SHEET:
                self._starts[_biff_text(body[7:])] = int.from_bytes(body[:4], "little")
        self._shows = _by_style(codes, styles)

    def _records(self, at: int) -> Iterator[tuple[int, bytes]]:
        while at + 4 <= len(self._data):
            kind, size = struct.unpack_from("<HH", self._data, at)
            if kind == _BIFF_END:
                return
            yield kind, self._data[at + 4 : at + 4 + size]
            at += 4 + size

    def cells(self, sheet: str) -> Iterator[Cell]:
        for kind, body in self._records(self._starts.get(sheet, len(self._data))):
            if (kind in _BIFF_NUMBERS or kind == _BIFF_MULRK) and len(body) >= 6:
                row, first = struct.unpack_from("<HH", body)
                for column, at in enumerate(range(4, len(body) - 2, 6) if kind == _BIFF_MULRK else [4], first):
                    if show := self._shows.get(int.from_bytes(body[at : at + 2], "little")):
                        yield row, column, show


def _biff_text(data: bytes) -> str:
    return data[1:].decode("utf-16-le" if data[:1] == b"\1" else "latin-1", "replace")


class Ods(Formats):
    """OpenDocument stores the shown text beside each value. Sheets are asked for in order, so one pass serves all."""

    def __init__(self, request: Request) -> None:
        self._events = self._parse(request)

    @staticmethod
    def _parse(request: Request) -> Iterator[xml.Element]:
        with zipfile.ZipFile(request.path) as package, package.open("content.xml") as stream:
            tags = ("{*}table-row", "{*}table")
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, huge_tree=True, recover=True):
                yield element
                element.clear()

    def cells(self, sheet: str) -> Iterator[Cell]:
        row = 0
        for element in self._events:
            table = element if name(element) == "table" else next(element.iterancestors("{*}table"), None)
            if attribute(table, "name") != sheet:
                continue
            if table is element:
                return
            repeats = integer(attribute(element, "number-rows-repeated"), 1)
            if shown := list(_shown_cells(element)):
                yield from ((row + down, column, show) for down in range(repeats) for column, show in shown)
            row += repeats


def _shown_cells(row: xml.Element) -> Iterator[tuple[int, Show]]:
    column = 0
    for cell in row:
        repeats = integer(attribute(cell, "number-columns-repeated"), 1)
        if attribute(cell, "value-type") in ("float", "percentage", "currency"):
            text = " ".join(xml.text_of(child(cell, "p")).split())
            # A column too narrow for its number is saved as ###.
            if text.strip("#") and text != attribute(cell, "value"):
                yield from ((column + across, lambda _, text=text: text) for across in range(repeats))
        column += repeats


READERS: dict[str, Callable[[Request], Formats]] = {"xlsx": Xlsx, "xls": Xls, "ods": Ods}
