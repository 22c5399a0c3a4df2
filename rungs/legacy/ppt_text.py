"""One text of a PowerPoint 97-2003 file, as a DrawingML body. Names follow [MS-PPT]."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from locale import windows_locale
from typing import NamedTuple

from rungs.legacy.compound import number
from rungs.legacy.officeart import Record
from rungs.legacy.package import escaped

TEXT_HEADER, NUMBERING = 0x0F9F, 0x0FAC
TITLE_TYPES, OTHER_TYPE = (0, 6), 4

_WIDE_TEXT, _NARROW_TEXT, _STYLES, _ACTION, _ACTION_RANGE = 0x0FA0, 0x0FA8, 0x0FA1, 0x0FF2, 0x0FDF
_ACTION_DETAILS, _PROOFING = 0x0FF3, 0x0FAA
_FIELDS = (0x0FD8, 0x0FF7, 0x0FF8, 0x0FF9, 0x0FFA, 0x1015)
"""The slide number, dates, header and footer. An asterisk holds the place of each."""
_BULLETED_TYPES = (1, 7, 8)
# Each optional field's bits in the mask, and its size, in stored order. Tab stops give their own count.
_TAB_STOPS, _BULLET_FLAGS = 0x100000, 0xF
_PARAGRAPH_FIELDS = (
    *((_BULLET_FLAGS, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2)),
    *((0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2), (_TAB_STOPS, 2), (0x10000, 2), (0xE0000, 2), (0x200000, 2)),
)
_STYLE, _FONT, _SYMBOL_FONT, _SIZE, _RAISED = 0xFFFF, 0x10000, 0x800000, 0x20000, 0x80000
_CHARACTER_FIELDS = (
    *((_STYLE, 2), (_FONT, 2), (0x200000, 2), (0x400000, 2), (_SYMBOL_FONT, 2), (_SIZE, 2), (0x40000, 4), (_RAISED, 2)),
)
_IS_NUMBERED, _SCHEME = 0x2000000, 0x1000000
_LANGUAGE = 0x2
_PROOFING_FIELDS = ((0x1, 2), (_LANGUAGE, 2), (0x4, 2), (0x40, 2), (0x20, 4))
_NUMBERING_FIELDS = (
    ((0x800000, 2), (_IS_NUMBERED, 2), (_SCHEME, 4)),
    ((0x100000, 4),),
    _PROOFING_FIELDS,
)
_SCHEMES = (
    *("alphaLcPeriod", "alphaUcPeriod", "arabicParenR", "arabicPeriod", "romanLcParenBoth", "romanLcParenR"),
    *("romanLcPeriod", "romanUcPeriod", "alphaLcParenBoth", "alphaLcParenR", "alphaUcParenBoth", "alphaUcParenR"),
    *("arabicParenBoth", "arabicPlain", "romanUcParenBoth", "romanUcParenR"),
)
_PARAGRAPH = re.compile(b"(?:(?!\r\0)..)*", re.S)

Fields = dict[int, int]


class _Stretch(NamedTuple):
    end: int
    level: int
    mask: int
    fields: Fields


class Text:
    def __init__(self, header: Record) -> None:
        self.type = number(header.data)
        self.numbering = b""
        self.records: list[Record] = []
        self._units = b""
        """UTF-16, since every range counts in its units."""

    def add(self, record: Record) -> None:
        if record.kind == _WIDE_TEXT:
            self._units = record.data
        elif record.kind == _NARROW_TEXT:
            self._units = record.data.decode("cp1252", "replace").encode("utf-16-le")
        else:
            self.records.append(record)

    def body(self, fonts: dict[int, str], link: Callable[[int], str]) -> str:
        """`link` gives the element for a hyperlink's number."""
        length = len(self._units) // 2
        styles = next((record.data for record in self.records if record.kind == _STYLES), b"")
        paragraphs, at = _stretches(styles, 0, length, _PARAGRAPH_FIELDS)
        runs, _ = _stretches(styles, at, length, _CHARACTER_FIELDS)
        proofing = next((record.data for record in self.records if record.kind == _PROOFING), b"")
        languages, _ = _stretches(proofing, 0, length, _PROOFING_FIELDS)
        links = [(start, end, link(target)) for start, end, target in self._links()]
        fields = {number(record.data) for record in self.records if record.kind in _FIELDS}
        cuts = {run.end for run in runs} | {edge for *span, _ in links for edge in span} | fields
        cuts |= {field + 1 for field in fields}
        written, start = [], 0
        while start <= length and (found := _PARAGRAPH.match(self._units, 2 * start)):
            end = found.end() // 2
            content = self._bullet(_at(paragraphs, start), _at(runs, start))
            for first, last in pairwise([start, *sorted(cut for cut in cuts if start < cut < end), end]):
                address = next((element for low, high, element in links if low <= first < high), "")
                text = "" if first in fields else self._units[2 * first : 2 * last].decode("utf-16-le", "replace")
                language = _language(_at(languages, first).fields)
                opening = f"<a:r>{_run_properties(_at(runs, first).fields, fonts, address, language)}<a:t>"
                content += "<a:br/>".join(f"{opening}{escaped(line)}</a:t></a:r>" for line in text.split("\x0b"))
            written.append(f"<a:p>{content}</a:p>")
            start = end + 1
        return "".join(written)

    def _links(self) -> Iterator[tuple[int, int, int]]:
        for action, span in pairwise(self.records):
            if action.kind == _ACTION and span.kind == _ACTION_RANGE:
                yield number(span.data), number(span.data, 4), number(action.child(_ACTION_DETAILS).data, 4)

    def _bullet(self, paragraph: _Stretch, run: _Stretch) -> str:
        bulleted = paragraph.fields[_BULLET_FLAGS] & 1 if paragraph.mask & 1 else self.type in _BULLETED_TYPES
        # Numbering came later than the format. Four spare bits of a run's style say which entry applies.
        numbering = next(islice(_numbering(self.numbering), run.fields.get(_STYLE, 0) >> 10 & 0xF, None), {})
        bullet = '<a:buChar char="•"/>' if bulleted else "<a:buNone/>"
        if bulleted and numbering.get(_IS_NUMBERED):
            start, scheme = divmod(numbering.get(_SCHEME, 0x10003), 0x10000)
            bullet = f'<a:buAutoNum type="{_SCHEMES[scheme if scheme < len(_SCHEMES) else 3]}" startAt="{start}"/>'
        return f'<a:pPr lvl="{paragraph.level}">{bullet}</a:pPr>'


def texts(records: Iterable[Record]) -> list[Text]:
    """Each text is a header and the records that follow it."""
    found: list[Text] = []
    for record in records:
        if record.kind == TEXT_HEADER:
            found.append(Text(record))
        elif found:
            found[-1].add(record)
    return found


def default_language(defaults: Record) -> str:
    return _language(_fields(defaults.data, 0, _PROOFING_FIELDS)[1])


def _language(fields: Fields) -> str:
    return windows_locale.get(fields.get(_LANGUAGE, 0), "").partition("@")[0].replace("_", "-")


def _fields(data: bytes, at: int, layout: Iterable[tuple[int, int]]) -> tuple[int, Fields, int]:
    mask, at, found = number(data, at), at + 4, {}
    for bits, size in layout:
        if mask & bits:
            found[bits] = int.from_bytes(data[at : at + size], "little")
            at += size + (4 * found[bits] if bits == _TAB_STOPS and layout is _PARAGRAPH_FIELDS else 0)
    return mask, found, at


def _stretches(data: bytes, at: int, length: int, layout: Iterable[tuple[int, int]]) -> tuple[list[_Stretch], int]:
    found, end = [], 0
    while end <= length and at < len(data):
        end += number(data, at)
        level, at = (number(data, at + 4, 2), at + 6) if layout is _PARAGRAPH_FIELDS else (0, at + 4)
        mask, fields, at = _fields(data, at, layout)
        found.append(_Stretch(end, level, mask, fields))
    return found, at


def _at(stretches: list[_Stretch], position: int) -> _Stretch:
    for stretch in stretches:
        if position < stretch.end:
            return stretch
    return _Stretch(0, 0, 0, {})


def _numbering(data: bytes) -> Iterator[Fields]:
    at = 0
    while at < len(data):
        for layout in _NUMBERING_FIELDS:
            _, fields, at = _fields(data, at, layout)
            if layout is _NUMBERING_FIELDS[0]:
                yield fields


def _run_properties(fields: Fields, fonts: dict[int, str], link: str, language: str) -> str:
    raised = fields.get(_RAISED, 0)
    raised -= 0x10000 if raised > 0x7FFF else 0
    size = f' sz="{100 * fields[_SIZE]}"' if _SIZE in fields else ""
    latin = escaped(fonts.get(fields.get(_FONT, -1), ""))
    symbol = escaped(fonts.get(fields.get(_SYMBOL_FONT, -1), "")) or latin
    faces = f'<a:latin typeface="{latin}"/><a:sym typeface="{symbol}"/>'
    settings = f'lang="{language}" b="{fields.get(_STYLE, 0) & 1}" baseline="{1000 * raised}"{size}'
    return f"<a:rPr {settings}>{faces}{link}</a:rPr>"
