"""PowerPoint 97-2003 decks. Names follow [MS-PPT]."""

import struct
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from rungs.legacy import officeart, ppt_text
from rungs.legacy.compound import Compound, number, open_compound, wide
from rungs.legacy.officeart import GROUP, SHAPE, Properties, Record
from rungs.legacy.package import Translation, escaped
from rungs.legacy.ppt_text import Text
from rungs.office.xml import DamagedError
from rungs.reading import Reading, Unread
from rungs.refusal import RefusalError
from rungs.request import Request
from rungs.sniff import PASSWORD_PROTECTED

_EDIT, _DIRECTORY, _DOCUMENT, _DOCUMENT_DETAILS, _ENVIRONMENT, _FONT = 0x0FF5, 0x1772, 0x03E8, 0x03E9, 0x03F2, 0x0FB7
_PAGE_LIST, _PAGE_ENTRY, _SLIDE_DETAILS, _SHOW_DETAILS = 0x0FF0, 0x03F3, 0x03EF, 0x03F9
_SLIDES, _MASTERS, _NOTES = range(3)
_DRAWINGS, _DRAWING, _STRING, _LATER_RECORDS, _COMMENT = 0x040B, 0x040C, 0x0FBA, 0x138B, 0x2EE0
_OBJECTS, _HYPERLINK, _HYPERLINK_ID, _OBJECT_REFERENCE, _OBJECT_DETAILS = 0x0409, 0x0FD7, 0x0FD3, 0x0BC1, 0x0FC3
_MARGINS, _MARGIN_FLAGS, _SLIDE_MARGINS, _SHOWS_FOOTER = 0x0FD9, 0x0FDA, 3, 0x20
_OUTLINE_NUMBERING, _OUTLINE_TEXT, _PLACEHOLDER = 0x0FAE, 0x0F9E, 0x0BC3
_SHAPE_TREE, _INNER_BOUNDS, _TEXT_BOX, _CHILD_ANCHOR, _ANCHOR, _CLIENT_DATA = (
    0xF002,
    0xF009,
    0xF00D,
    0xF00F,
    0xF010,
    0xF011,
)
_MARGIN_PLACEHOLDER, _PROOFING_DEFAULTS = 0x0420, 0x0FA9
_IS_TABLE, _DELETED = 0x39F, 0x8
_PLACEHOLDERS = {5: "sldImg", 7: "dt", 8: "sldNum", 9: "ftr", 10: "hdr", 11: "sldImg"}
_ENCRYPTED = 0xF3D1C4DF
_EMU_PER_UNIT = 914_400 / 576
_MAIN = "presentation.xml"

Bounds = tuple[int, int, int, int]


class _Page(NamedTuple):
    record: Record
    outline: list[Text]
    """The placeholders' texts, which older versions keep outside the page."""


def read(request: Request) -> Reading:
    from rungs.slides import pptx

    with open_compound(request.path) as compound:
        package = _Translator(compound, request).translate()
        properties = compound.summary()
    reading = package.read(request, _MAIN, properties, pptx.read_package)
    reading.facts = replace(reading.facts, format="ppt")
    return reading


def _current_records(compound: Compound) -> tuple[Record, dict[int, Record]]:
    """The document, and every page by its id. Each save appends to the file, so the newest of each counts."""
    # A file saved for both versions has PowerPoint 95's records at the top.
    data = compound.stream("PP97_DUALSTORAGE", "PowerPoint Document")
    user = compound.stream("PP97_DUALSTORAGE", "Current User") if data else compound.stream("Current User")
    data = data or compound.stream("PowerPoint Document")
    if number(user, 12) == _ENCRYPTED:
        raise RefusalError(PASSWORD_PROTECTED)
    offsets: dict[int, int] = {}
    at, seen = number(user, 16), set()
    if officeart.record_at(data, at).kind != _EDIT:
        at = max(data.rfind(struct.pack("<HHI", 0, _EDIT, 28)), 0)
    if (newest := officeart.record_at(data, at)).kind != _EDIT:
        if compound.stream("Header"):
            raise RefusalError("it is from PowerPoint 95 or earlier; open it and save it as .pptx")
        raise DamagedError("the record of its last save is missing")
    while at not in seen and (edit := officeart.record_at(data, at)).kind == _EDIT:
        seen.add(at)
        directory, place = officeart.record_at(data, number(edit.data, 12)), 0
        while directory.kind == _DIRECTORY and place < len(directory.data):
            count, first = divmod(number(directory.data, place), 1 << 20)
            for index in range(count):
                offsets.setdefault(first + index, number(directory.data, place + 4 + 4 * index))
            place += 4 + 4 * count
        at = number(edit.data, 8)
    document = officeart.record_at(data, offsets.get(number(newest.data, 16), len(data)))
    if document.kind != _DOCUMENT:
        raise DamagedError("its list of slides is missing")
    listed = {number(entry.data) for pages in document.children(_PAGE_LIST) for entry in pages.children(_PAGE_ENTRY)}
    return document, {key: officeart.record_at(data, offsets.get(key, len(data))) for key in listed}


class _Translator:
    def __init__(self, compound: Compound, request: Request) -> None:
        self._request, self._package = request, Translation()
        self._document, self._records = _current_records(compound)
        self._pictures = compound.stream("Pictures")
        document = self._document
        store = next(document.child(_DRAWINGS).descendants(officeart.STORE), Record())
        self._store = dict(enumerate(store.children(), 1))
        self._fonts = {font.instance: wide(font.data[:64]) for font in document.child(_ENVIRONMENT).descendants(_FONT)}
        objects = document.child(_OBJECTS)
        self._addresses = {
            number(one.child(_HYPERLINK_ID).data): _string(one, 1) for one in objects.children(_HYPERLINK)
        }
        self._programs = {number(one.child(_OBJECT_DETAILS).data, 8): _string(one, 2) for one in objects.children()}
        self._part = ""
        self._unplaced: dict[int, Text] = {}
        self._authors: dict[str, str] = {}
        self._footers: set[str] = set()

    def translate(self) -> Translation:
        package, slides, notes = self._package, self._pages(_SLIDES), self._pages(_NOTES)
        self._request.limits.check("pages", len(slides))
        self._number_outlines(slides)
        masters = self._pages(_MASTERS)
        for key, master in masters.items():
            self._add_page(f"master{key}.xml", "p:sldLayout", master)
        listed = ""
        for position, slide in enumerate(slides.values(), 1):
            part, details = f"slide{position}.xml", slide.record.child(_SLIDE_DETAILS).data
            if not details:
                package.unread.append(Unread(f"slide {position}", "its record is missing or damaged"))
            hidden = number(slide.record.child(_SHOW_DETAILS).data, 10, 2) & 4
            shown = f' show="{int(not hidden)}" showMasterSp="{number(details, 20, 2) & 1}"'
            self._add_page(part, "p:sld", slide, shown, self._footer(slide.record))
            self._add_comments(part, slide.record)
            if number(details, 12) in masters:
                package.relate(part, "slideLayout", f"master{number(details, 12)}.xml")
            if page := notes.get(number(details, 16)):
                self._add_page(f"notes{position}.xml", "p:notes", page)
                package.relate(part, "notesSlide", f"notes{position}.xml")
            listed += f'<p:sldId r:id="{package.relate(_MAIN, "slide", part)}"/>'
        size = self._document.child(_DOCUMENT_DETAILS).data
        area = f'<p:sldSz cx="{_emu(number(size))}" cy="{_emu(number(size, 4))}"/>'
        language = ppt_text.default_language(self._document.child(_ENVIRONMENT, _PROOFING_DEFAULTS))
        style = f'<p:defaultTextStyle><a:defPPr><a:defRPr lang="{language}"/></a:defPPr></p:defaultTextStyle>'
        package.add(_MAIN, "p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>{area}{style}")
        return package

    def _pages(self, which: int) -> dict[int, _Page]:
        listed = [
            r for pages in self._document.children(_PAGE_LIST) if pages.instance == which for r in pages.children()
        ]
        starts = [index for index, record in enumerate(listed) if record.kind == _PAGE_ENTRY]
        return {
            number(listed[start].data, 12): _Page(
                self._records[number(listed[start].data)], ppt_text.texts(listed[start + 1 : end])
            )
            for start, end in pairwise([*starts, len(listed)])
        }

    def _number_outlines(self, slides: dict[int, _Page]) -> None:
        for container in _later(self._document, _OUTLINE_NUMBERING):
            for header, numbering in pairwise(container.children()):
                if numbering.kind == ppt_text.NUMBERING and (slide := slides.get(number(header.data))):
                    for text in slide.outline[header.instance : header.instance + 1]:
                        text.numbering = numbering.data

    def _footer(self, slide: Record) -> str:
        """The first time that it shows."""
        shared = (margins for margins in self._document.children(_MARGINS) if margins.instance == _SLIDE_MARGINS)
        margins = next(chain(slide.children(_MARGINS), shared), Record())
        words = _string(margins, 2) if number(margins.child(_MARGIN_FLAGS).data, 2, 2) & _SHOWS_FOOTER else ""
        if not words or words in self._footers:
            return ""
        self._footers.add(words)
        return f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="ftr"/></p:nvPr></p:nvSpPr>{_plain_body(words)}</p:sp>'

    def _add_page(self, part: str, root: str, page: _Page, attributes: str = "", more: str = "") -> None:
        self._request.heartbeat()
        self._part, self._unplaced = part, dict(enumerate(page.outline))
        top = page.record.child(_DRAWING, _SHAPE_TREE, GROUP)
        shapes = self._members(top)
        # A text that no shape shows is still in the deck's outline.
        shapes += "".join(self._text_shape(text, "", "", "") for text in self._unplaced.values())
        self._package.add(part, root, f"<p:cSld><p:spTree>{shapes}{more}</p:spTree></p:cSld>", attributes)

    def _add_comments(self, part: str, slide: Record) -> None:
        comments = [(escaped(_string(one, 0)), escaped(_string(one, 1))) for one in _later(slide, _COMMENT)]
        if not comments:
            return
        if not self._authors:
            self._package.relate(_MAIN, "commentAuthors", "authors.xml")
        self._authors |= {author: f'<p:cmAuthor id="{author}" name="{author}"/>' for author, _ in comments}
        self._package.add("authors.xml", "p:cmAuthorLst", "".join(self._authors.values()))
        entries = (f'<p:cm authorId="{author}"><p:text>{text}</p:text></p:cm>' for author, text in comments)
        self._package.add(f"comments-{part}", "p:cmLst", "".join(entries))
        self._package.relate(part, "comments", f"comments-{part}")

    def _members(self, group: Record) -> str:
        """A group's first shape describes the group itself."""
        members = group.children()[1:]
        return "".join(self._group(one) if one.kind == GROUP else self._shape(one) for one in members)

    def _group(self, group: Record) -> str:
        own = group.child(SHAPE)
        place = _place(_bounds(own))
        if Properties(own).numbers.get(_IS_TABLE, 0) & 1 and not self._part.startswith("master"):
            table = f"<a:graphic><a:graphicData>{self._table(group)}</a:graphicData></a:graphic>"
            return f"<p:graphicFrame><p:nvGraphicFramePr/><p:xfrm>{place}</p:xfrm>{table}</p:graphicFrame>"
        inner = _place(_corners(own.child(_INNER_BOUNDS).data), "chOff", "chExt")
        return f"<p:grpSp><p:grpSpPr><a:xfrm>{place}{inner}</a:xfrm></p:grpSpPr>{self._members(group)}</p:grpSp>"

    def _table(self, group: Record) -> str:
        """A table is only boxes and lines. Its rows and columns are where its boxes begin."""
        boxes = [(bounds, shape) for shape in group.children(SHAPE)[1:] if (bounds := _bounds(shape))]
        cells = {(b[0], b[1]): (b, shape) for b, shape in boxes if b[0] < b[2] and b[1] < b[3]}
        lefts, tops = sorted({left for left, _ in cells}), sorted({top for _, top in cells})
        self._request.limits.check("sheet_cells", len(lefts) * len(tops))
        written: dict[tuple[int, int], str] = {}
        for corner, ((left, top, right, bottom), shape) in cells.items():
            across, down = [x for x in lefts if left <= x < right], [y for y in tops if top <= y < bottom]
            for x, y in ((x, y) for x in across for y in down if (x, y) not in cells):
                written[x, y] = f'<a:tc hMerge="{int(x > left)}" vMerge="{int(y > top)}"/>'
            body = self._body(text) if (text := self._text(shape)) else ""
            written[corner] = f'<a:tc gridSpan="{len(across)}" rowSpan="{len(down)}"><a:txBody>{body}</a:txBody></a:tc>'
        rows = ("".join(written.get((x, y), "<a:tc/>") for x in lefts) for y in tops)
        return f"<a:tbl>{''.join(f'<a:tr>{row}</a:tr>' for row in rows)}</a:tbl>"

    def _shape(self, shape: Record) -> str:
        if number(shape.child(officeart.SHAPE_HEADER).data, 4) & _DELETED:
            return ""
        properties, client = Properties(shape), shape.child(_CLIENT_DATA)
        place = _place(_bounds(shape))
        name = f'<p:cNvPr descr="{escaped(properties.text(officeart.ALT_TEXT))}"/>'
        written = ""
        if text := self._text(shape):
            placeholder = client.child(_PLACEHOLDER).data[4:] or client.child(_MARGIN_PLACEHOLDER).data
            kind = _PLACEHOLDERS.get(number(placeholder, 0, 1), "body") if placeholder else ""
            written = self._text_shape(text, kind, name, place)
        elif words := properties.text(officeart.WORD_ART):
            written = f"<p:sp><p:nvSpPr/><p:spPr><a:xfrm>{place}</a:xfrm></p:spPr>{_plain_body(words)}</p:sp>"
        if entry := self._store.get(properties.numbers.get(officeart.PICTURE_INDEX, 0)):
            found = officeart.picture(entry, self._pictures)
            blip = self._package.blip(self._part, *found) if found else "<a:blip/>"
            fill = f"<p:blipFill>{blip}</p:blipFill><p:spPr><a:xfrm>{place}</a:xfrm></p:spPr>"
            written += f"<p:pic><p:nvPicPr>{name}</p:nvPicPr>{fill}</p:pic>"
        if reference := client.child(_OBJECT_REFERENCE).data:
            program = escaped(self._programs.get(number(reference)) or "or recording")
            data = f'<a:graphic><a:graphicData><p:oleObj progId="{program}"/></a:graphicData></a:graphic>'
            written += f"<p:graphicFrame><p:nvGraphicFramePr/>{data}</p:graphicFrame>"
        return written

    def _text(self, shape: Record) -> Text | None:
        box = shape.child(_TEXT_BOX)
        if reference := box.child(_OUTLINE_TEXT).data:
            return self._unplaced.pop(number(reference), None)
        text = next(iter(ppt_text.texts(box.children())), None)
        if text:
            text.numbering = next(_later(shape.child(_CLIENT_DATA), ppt_text.NUMBERING), Record()).data
        return text

    def _text_shape(self, text: Text, kind: str, name: str, place: str) -> str:
        if text.type in ppt_text.TITLE_TYPES:
            kind = "title"
        elif text.type != ppt_text.OTHER_TYPE:
            kind = kind or "body"
        placeholder = f'<p:ph type="{kind}"/>' if kind else ""
        return (
            f"<p:sp><p:nvSpPr>{name}<p:nvPr>{placeholder}</p:nvPr></p:nvSpPr><p:spPr><a:xfrm>{place}</a:xfrm></p:spPr>"
            f"<p:txBody>{self._body(text)}</p:txBody></p:sp>"
        )

    def _body(self, text: Text) -> str:
        return text.body(self._fonts, self._link)

    def _link(self, target: int) -> str:
        """A link to another slide is a list of numbers, with no colon or dot."""
        if not set(address := self._addresses.get(target, "")) & set(":.") or address.partition(",")[0].isdigit():
            return ""
        return f'<a:hlinkClick r:id="{self._package.relate(self._part, "hyperlink", address, external=True)}"/>'


def _string(container: Record, instance: int) -> str:
    return next((wide(one.data) for one in container.children(_STRING) if one.instance == instance), "")


def _later(container: Record, kind: int) -> Iterator[Record]:
    """What later versions added is wrapped up, so that earlier ones pass over it."""
    return (record for wrapper in container.descendants(_LATER_RECORDS) for record in wrapper.children(kind))


def _plain_body(words: str) -> str:
    return f"<p:txBody><a:p><a:r><a:t>{escaped(words)}</a:t></a:r></a:p></p:txBody>"


def _emu(units: int) -> int:
    return round(units * _EMU_PER_UNIT)


def _corners(data: bytes) -> Bounds | None:
    layout = {8: "<4h", 16: "<4i"}.get(len(data))
    return struct.unpack(layout, data) if layout else None


def _bounds(shape: Record) -> Bounds | None:
    """Left, top, right and bottom."""
    if anchor := _corners(shape.child(_ANCHOR).data):
        return anchor[1], anchor[0], anchor[2], anchor[3]
    return _corners(shape.child(_CHILD_ANCHOR).data)


def _place(bounds: Bounds | None, corner: str = "off", extent: str = "ext") -> str:
    if bounds is None:
        return ""
    left, top, right, bottom = map(_emu, bounds)
    return f'<a:{corner} x="{left}" y="{top}"/><a:{extent} cx="{right - left}" cy="{bottom - top}"/>'
