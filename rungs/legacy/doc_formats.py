"""A Word 97-2003 file's styles, fonts and lists, and what a list of properties ("sprms") makes of text."""

import struct
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from rungs.legacy.compound import number, wide
from rungs.legacy.doc_file import Table, WordFile
from rungs.legacy.wordml import ListLevel, ParagraphFormat, RowFormat, Run, WordDocument

_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_SWITCHES = {0x0835: "bold", 0x0836: "italic", 0x0837: "struck", 0x2A53: "struck", 0x083C: "hidden", 0x0800: "deleted"}
_AS_IN_STYLE, _UNLIKE_STYLE = 0x80, 0x81
_SCRIPT, _SIZE, _FONT, _CHARACTER_STYLE, _SYMBOL = 0x2A48, 0x4A43, 0x4A4F, 0x4A30, 0x6A09
_INK, _NUMBERED_INK, _HIGHLIGHT, _SHADING = 0x6870, 0x2A42, 0x2A0C, 0xCA71
_NUMBERED_COLOURS = {0: "", 1: "000000", 8: "ffffff"}
"""Automatic, black and white. Any other of the sixteen is written as its number, which is like no colour."""
_DATA_OFFSET, _IS_FORM_DATA = 0x6A03, 0x0806
_IN_TABLE, _ROW_END, _TABLE_DEPTH, _INNER_CELL_END, _INNER_ROW_END = 0x2416, 0x2417, 0x6649, 0x244B, 0x244C
_LIST, _LIST_LEVEL, _OUTLINE_LEVEL, _ALIGNMENT, _OLD_ALIGNMENT, _DROP_CAP = (
    0x460B,
    0x260A,
    0x2640,
    0x2461,
    0x2403,
    0x442C,
)
_PARAGRAPH_STYLE, _MORE_IN_DATA, _ROW_DEFINITION, _HEADER_ROW = 0x4600, 0x6646, 0xD608, 0x3404
_BUILT_IN_NAMES = {62: "Title", 84: "Block Text", **{level: f"heading {level}" for level in range(1, 10)}}
"""By the identifier that a built-in style has in every language."""
_NO_STYLE = 0xFFF
_DEFAULT_HALF_POINTS = 20


class Characters(NamedTuple):
    run: Run
    symbol: tuple[int, str] | None
    data_offset: int | None
    """Of the picture or form field that the character stands for."""
    is_form_data: bool


class Paragraph(NamedTuple):
    form: ParagraphFormat
    ends_inner_cell: bool
    ends_row: RowFormat | None


class _Style(NamedTuple):
    base: int
    paragraph: bytes
    characters: bytes


def sprms(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 2 < len(data):
        sprm, at = data[at] | data[at + 1] << 8, at + 2
        size = _OPERAND_SIZES[sprm >> 13]
        if sprm == _ROW_DEFINITION:
            size, at = max(number(data, at, 2) - 1, 0), at + 2
        elif size is None:
            size, at = data[at], at + 1
        yield sprm, data[at : at + size]
        at += size


def _colour(stated: bytes) -> str:
    """From red, green, blue, and a byte that is set if the colour is automatic."""
    return "" if any(stated[3:4]) else stated[:3].hex()


class Formats:
    def __init__(self, file: WordFile, document: WordDocument) -> None:
        self._data = file.data
        self._fonts = dict(enumerate(_fonts(file.table(Table.FONTS))))
        self._styles = dict(_styles(file.table(Table.STYLES), document))
        _define_lists(file, document)
        # A document has few distinct lists of properties, and uses each many times.
        self.characters, self.paragraph = cache(self._characters), cache(self._paragraph)
        self._styled = cache(self._of_styles)

    def _lineage(self, style: int) -> list[_Style]:
        found: dict[int, _Style] = {}
        while style in self._styles and style not in found:
            found[style] = self._styles[style]
            style = found[style].base
        return list(reversed(found.values()))

    def _of_styles(self, paragraph_style: int, character_style: int) -> Run:
        run = Run(half_points=_DEFAULT_HALF_POINTS)
        for style in self._lineage(paragraph_style) + self._lineage(character_style):
            run = self._applied(run, dict(sprms(style.characters)))
        return run

    def _characters(self, paragraph_style: int, properties: bytes) -> Characters:
        own = dict(sprms(properties))
        run = self._applied(self._styled(paragraph_style, number(own.get(_CHARACTER_STYLE, b"\xff\xff"))), own)
        symbol = own.get(_SYMBOL)
        return Characters(
            run,
            (number(symbol, 2, 2), self._fonts.get(number(symbol, 0, 2), "")) if symbol else None,
            number(own[_DATA_OFFSET]) if _DATA_OFFSET in own else None,
            any(own.get(_IS_FORM_DATA, b"")),
        )

    def _applied(self, run: Run, settings: dict[int, bytes]) -> Run:
        for sprm, operand in settings.items():
            value = number(operand)
            if (switch := _SWITCHES.get(sprm)) and value != _AS_IN_STYLE:
                run = replace(run, **{switch: not getattr(run, switch) if value == _UNLIKE_STYLE else bool(value)})
            elif sprm == _SCRIPT:
                run = replace(run, script={1: "superscript", 2: "subscript"}.get(value, ""))
            elif sprm == _SIZE:
                run = replace(run, half_points=value)
            elif sprm == _FONT:
                run = replace(run, font=self._fonts.get(value, ""))
            elif sprm in (_NUMBERED_INK, _HIGHLIGHT):
                shade = _NUMBERED_COLOURS.get(value, str(value))
                run = replace(run, **{"highlight" if sprm == _HIGHLIGHT else "ink": shade})
            elif sprm == _INK:
                run = replace(run, ink=_colour(operand))
            elif sprm == _SHADING:
                run = replace(run, shading=_colour(operand[4:8]))
        return run

    def _paragraph(self, properties: bytes) -> Paragraph:
        own = dict(sprms(properties[2:]))
        if _MORE_IN_DATA in own:
            at = number(own[_MORE_IN_DATA])
            own |= sprms(self._data[at + 2 : at + 2 + number(self._data, at, 2)])
        style = number(own.get(_PARAGRAPH_STYLE, properties[:2]))
        stated = {sprm: operand for base in self._lineage(style) for sprm, operand in sprms(base.paragraph)} | own
        values = {sprm: number(operand) for sprm, operand in stated.items()}
        list_id = abs(number(stated.get(_LIST, b""), signed=True))
        form = ParagraphFormat(
            style,
            None if style in range(1, 10) else values.get(_OUTLINE_LEVEL),
            list_id,
            values.get(_LIST_LEVEL, 0),
            values.get(_ALIGNMENT, values.get(_OLD_ALIGNMENT)) == 1,
            bool(values.get(_DROP_CAP, 0) & 7),
            values.get(_TABLE_DEPTH) or int(bool(values.get(_IN_TABLE))),
        )
        ends_row = values.get(_ROW_END) or values.get(_INNER_ROW_END)
        row = _row(stated.get(_ROW_DEFINITION, b""), bool(values.get(_HEADER_ROW))) if ends_row else None
        return Paragraph(form, bool(values.get(_INNER_CELL_END)), row)


def _row(definition: bytes, header: bool) -> RowFormat:
    count = number(definition, 0, 1)
    row = RowFormat([number(definition, 1 + 2 * n, 2, signed=True) for n in range(count + 1)] if count else [])
    row.header = header
    for cell in range(count):
        flags = number(definition, 3 + 2 * count + 20 * cell, 2)
        if flags & 3 == 2:
            row.joins_left.add(cell)
        if flags & 0x20:
            (row.heads_merge if flags & 0x40 else row.joins_above).add(cell)
    return row


def _fonts(table: bytes) -> Iterator[str]:
    at = 4
    while at < len(table):
        yield wide(table[at + 40 : at + 1 + table[at]])
        at += 1 + table[at]


def _styles(table: bytes, document: WordDocument) -> Iterator[tuple[int, _Style]]:
    at, fixed = 2 + number(table, 0, 2), number(table, 4, 2)
    for index in range(number(table, 2, 2)):
        size = number(table, at, 2)
        entry, at = table[at + 2 : at + 2 + size], at + 2 + size
        if not entry:
            continue
        base, kind = divmod(number(entry, 2, 2), 16)
        place = fixed + 4 + 2 * number(entry, fixed, 2)
        name = _BUILT_IN_NAMES.get(number(entry, 0, 2) & 0xFFF) or wide(entry[fixed + 2 : place])
        first = entry[place + 2 : place + 2 + number(entry, place, 2)]
        place += 2 + len(first) + len(first) % 2
        if kind == 1:
            document.add_style(index, name, None if base == _NO_STYLE else base)
            yield index, _Style(base, first[2:], entry[place + 2 : place + 2 + number(entry, place, 2)])
        elif kind == 2:
            yield index, _Style(base, b"", first)


def _define_lists(file: WordFile, document: WordDocument) -> None:
    lists = file.table(Table.LISTS)
    count = min(number(lists, 0, 2), len(lists) // 28)
    # The levels follow the table, outside its stated size.
    at = file.offset(Table.LISTS) + 2 + 28 * count
    for entry in range(2, 2 + 28 * count, 28):
        levels = {}
        for depth in range(1 if number(lists, entry + 26, 1) & 1 else 9):
            levels[depth], at = _level(file.tables, at)
        document.define_list(number(lists, entry), levels)
    uses = file.table(Table.LIST_OVERRIDES)
    count = min(number(uses), len(uses) // 16)
    at = 4 + 16 * count
    for index in range(count):
        overrides: dict[int, tuple[int | None, ListLevel | None]] = {}
        at += 4
        for _ in range(number(uses, 4 + 16 * index + 12, 1)):
            start, flags, at = number(uses, at), number(uses, at + 4), at + 8
            level = None
            if flags & 0x20:
                level, at = _level(uses, at)
                start = level.start
            overrides[flags & 0xF] = start if flags & 0x10 else None, level
        document.add_list(index + 1, number(uses, 4 + 16 * index), overrides)


def _level(data: bytes, at: int) -> tuple[ListLevel, int]:
    start, form, flags, characters, paragraph, restart = struct.unpack(
        "<IBB18xBBBx", data[at : at + 28].ljust(28, b"\0")
    )
    at += 28 + characters + paragraph
    end = at + 2 + 2 * number(data, at, 2)
    text = data[at + 2 : end].decode("utf-16-le", "replace")
    return ListLevel(start, form, text, bool(flags & 4), restart if flags & 8 else None), end
