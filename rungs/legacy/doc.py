"""Word 97-2003 documents, and the bare text of Word 6 and 95."""

import re
from functools import cached_property
from itertools import pairwise

from rungs.facts import Prose
from rungs.legacy import officeart
from rungs.legacy.compound import number, open_compound, wide
from rungs.legacy.doc_file import Table, WordFile, plex
from rungs.legacy.doc_formats import Characters, Formats
from rungs.legacy.officeart import Properties, Record
from rungs.legacy.wordml import Run, Story, WordDocument
from rungs.reading import Reading, Unread
from rungs.request import Request

_CELL_END, _PICTURE, _SHAPE, _FIELD_BEGIN, _FIELD_SEPARATOR, _FIELD_END = "\x07\x01\x08\x13\x14\x15"
_PARAGRAPH_END = re.compile("[\r\x07\x0c]")
_PAGE_BREAK = "\x0c"
_PIECE = re.compile("[\0-\x1f]|[^\0-\x1f]+")
_BREAKS = {"\t": "<w:tab/>", "\x0b": "<w:br/>", "\x0e": "<w:br/>", _PAGE_BREAK: "<w:br/>", "\x1e": "<w:noBreakHyphen/>"}
_NOTES = {
    "footnote": (Table.FOOTNOTE_MARKS, 2, Table.FOOTNOTES),
    "endnote": (Table.ENDNOTE_MARKS, 2, Table.ENDNOTES),
    "comment": (Table.COMMENT_MARKS, 30, Table.COMMENTS),
}
_MARGINS = ("header", "header", "footer", "footer", "header", "footer")
"""Each section's: even, odd, even, odd, first, first. Six note separators come before them."""
_NOT_CHOSEN = 25
"""A check box or menu that still has its default value."""
_OLD = "Word 6 and 95 files are read as bare text, without headings, tables, symbols or margins; save it as .docx"


def read(request: Request) -> Reading:
    document = WordDocument()
    with open_compound(request.path) as compound:
        file = WordFile(compound)
        _Translator(file, document, request).translate()
        document.properties = compound.summary()
    if file.before_97:
        document.package.unread.append(Unread("formatting", _OLD))
    reading = document.read(request, Prose("doc"))
    reading.doubts += file.doubts
    return reading


class _Translator:
    def __init__(self, file: WordFile, document: WordDocument, request: Request) -> None:
        self._file, self._document, self._request = file, document, request
        self._formats = Formats(file, document)
        self._references: dict[int, str] = {}
        self._section_ends = set(plex(file.table(Table.SECTIONS), 12)[0])
        self._form_value = ""
        self._anchors = self._by_position(Table.SHAPE_ANCHORS, "body")
        self._anchors |= self._by_position(Table.MARGIN_SHAPE_ANCHORS, "margin")
        self._boxes = self._text_boxes(Table.BOXES, "box") | self._text_boxes(Table.MARGIN_BOXES, "margin box")

    def translate(self) -> None:
        for kind in _NOTES:
            self._add_notes(kind)
        body = self._fill(self._document.body, *self._file.stories["body"])
        for index, span in enumerate(self._spans(Table.MARGINS, "margin")[len(_MARGINS) : -1]):
            if span[0] < span[1]:
                margin = self._fill(self._document.margin_story(), *span)
                self._document.add_margin(_MARGINS[index % len(_MARGINS)], margin)
        # Boxes whose anchor was not found still hold text.
        while self._boxes:
            self._add_box(body, next(iter(self._boxes)), Run())

    def _spans(self, table: Table, story: str, size: int = 0) -> list[tuple[int, int]]:
        first, last = self._file.stories[story]
        return list(pairwise(min(first + position, last) for position in plex(self._file.table(table), size)[0]))

    def _by_position(self, table: Table, story: str) -> dict[int, int]:
        positions, anchors = plex(self._file.table(table), 26)
        return {self._file.stories[story][0] + at: number(one) for at, one in zip(positions, anchors, strict=False)}

    def _text_boxes(self, table: Table, story: str) -> dict[int, tuple[int, int]]:
        """By shape. The last entry, and any marked for reuse, belong to no shape."""
        entries = plex(self._file.table(table), 22)[1][:-1]
        spans = self._spans(table, story, 22)
        return {number(one, 14): span for one, span in zip(entries, spans, strict=False) if not number(one, 8, 2)}

    def _add_notes(self, kind: str) -> None:
        marks, size, texts = _NOTES[kind]
        authors = dict(enumerate(_strings(self._file.table(Table.COMMENT_AUTHORS))))
        for position, entry, span in zip(*plex(self._file.table(marks), size), self._spans(texts, kind), strict=False):
            note = self._fill(self._document.note_story(kind), *span)
            author = authors.get(number(entry, 20, 2), "") if kind == "comment" else ""
            self._references[position] = self._document.add_note(kind, note, author)

    def _fill(self, story: Story, start: int, end: int) -> Story:
        text = self._file.text
        end = min(end, len(text))
        while start < end:
            # One character both ends a section, and breaks the page within a paragraph.
            ends = _PARAGRAPH_END.finditer(text, start, end)
            mark = next((at.start() for at in ends if at[0] != _PAGE_BREAK or at.end() in self._section_ends), end - 1)
            form, ends_inner_cell, ends_row = self._formats.paragraph(self._file.paragraph(mark))
            for first, last, properties in self._file.runs(start, mark + 1):
                characters = self._formats.characters(form.style, properties)
                for piece in _PIECE.finditer(text, first, last):
                    self._add(story, piece[0], piece.start(), characters)
            if ends_row:
                story.end_row(form.table_depth, ends_row)
            elif ends_inner_cell or text[mark] == _CELL_END:
                story.end_cell(form)
            else:
                story.end_paragraph(form, characters.run.deleted)
            start = mark + 1
            self._request.heartbeat()
        return story

    def _add(self, story: Story, text: str, position: int, characters: Characters) -> None:
        run = characters.run
        if position in self._references:
            # A mark that the author typed, such as *, gives way to the note's number.
            story.add(self._references.pop(position), run)
            if text := text[1:]:
                story.text(text, run)
        elif text[0] >= " " and characters.symbol:
            for _ in text:
                story.symbol(*characters.symbol, run)
        elif text[0] >= " ":
            story.text(text, run)
        elif text in _BREAKS:
            story.add(_BREAKS[text], run)
        elif text == _FIELD_BEGIN:
            story.begin_field(run)
        elif text == _FIELD_SEPARATOR:
            story.separate_field(run)
        elif text == _FIELD_END:
            story.end_field(run, self._form_value)
            self._form_value = ""
        elif text == _PICTURE and characters.data_offset is not None:
            self._add_data(story, characters.data_offset, characters)
        elif text == _SHAPE and position in self._anchors:
            for shape in self._shapes.get(self._anchors.pop(position), []):
                self._add_shape(story, shape, run)

    def _add_data(self, story: Story, offset: int, characters: Characters) -> None:
        """A picture in the line, or the settings of a field."""
        data = self._file.data[offset : offset + number(self._file.data, offset)]
        start = number(data, 4, 2)
        if characters.is_form_data:
            self._form_value = _form_value(data[start:]) if "FORM" in story.instruction.upper() else ""
            return
        if number(data, 6, 2) == 0x66:  # The name of a linked file comes first.
            start += 1 + number(data, start, 1)
        shape, *store = officeart.records(data, start) or [Record()]
        # Without a picture, it only holds the place of a shape that is anchored beside it.
        if store and shape.kind == officeart.SHAPE:
            alt = Properties(shape).text(officeart.ALT_TEXT)
            story.picture(officeart.picture(store[0], self._file.main), alt, characters.run)
        elif shape.kind != officeart.SHAPE:
            story.picture(None, "", characters.run)

    @cached_property
    def _drawings(self) -> list[Record]:
        """What all drawings share, then the body's and the margins', each after a byte that says which."""
        data, at, found = self._file.table(Table.DRAWINGS), 0, []
        while (record := officeart.record_at(data, at)).kind:
            found.append(record)
            at += 8 + len(record.data) + 1
        return found or [Record()]

    @cached_property
    def _store(self) -> dict[int, Record]:
        return dict(enumerate(self._drawings[0].child(officeart.STORE).children(), 1))

    @cached_property
    def _shapes(self) -> dict[int, list[Record]]:
        """By the id of an anchored shape: itself, or all the shapes in its group."""
        found = {}
        for drawing in self._drawings[1:]:
            for top in drawing.child(officeart.GROUP).children():
                if shapes := [top] if top.kind == officeart.SHAPE else list(top.descendants(officeart.SHAPE)):
                    found[_shape_id(shapes[0])] = shapes
        return found

    def _add_shape(self, story: Story, shape: Record, run: Run) -> None:
        properties = Properties(shape)
        if entry := self._store.get(properties.numbers.get(officeart.PICTURE_INDEX, 0)):
            story.picture(officeart.picture(entry, self._file.main), properties.text(officeart.ALT_TEXT), run)
        if words := properties.text(officeart.WORD_ART):
            box = Story(self._document, story.part)
            box.text(words, Run())
            story.text_box(box, run)
        self._add_box(story, _shape_id(shape), run)

    def _add_box(self, story: Story, shape: int, run: Run) -> None:
        if span := self._boxes.pop(shape, None):
            story.text_box(self._fill(Story(self._document, story.part), *span), run)


def _shape_id(shape: Record) -> int:
    return number(shape.child(officeart.SHAPE_HEADER).data)


def _strings(data: bytes) -> list[str]:
    """Strings that are each stored after their length."""
    found, at = [], 0
    while at < len(data):
        end = at + 2 + 2 * number(data, at, 2)
        found.append(wide(data[at + 2 : end]))
        at = end
    return found


def _form_value(data: bytes) -> str:
    """What a check box or a menu shows."""
    chosen, kind = divmod(number(data, 4, 1) & 0x7F, 4)
    at = 10 + 4 + 2 * number(data, 10, 2)
    chosen = number(data, at, 2) if chosen == _NOT_CHOSEN else chosen
    if kind != 2:
        return ("☒" if chosen else "☐") if kind == 1 else ""
    at += 2
    for _ in range(5):  # Its format, help, status text and two macros.
        at += 4 + 2 * number(data, at, 2)
    return dict(enumerate(_strings(data[at + 6 :]))).get(chosen, "")
