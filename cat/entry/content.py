"""An entry's sections as blocks: written as Markdown with notes beside it, and read back, whoever wrote them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Literal

import msgspec
from msgspec.structs import replace

from cat.entry.compact import dump_list, dump_mapping
from cat.entry.entry import Entry, NewEntry, SectionInfo
from cat.entry.locations import TITLE_OFFSET, Location, Locator
from cat.entry.record import LOCATIONS
from cat.entry.tables import TABLES
from cat.files import parse_json, shown
from rungs.document import tables
from rungs.document.blocks import AnyBlock, Caption, CellSpan, Comment, Doubt, Figure, Paragraph, Table
from rungs.document.marking import move_marks_out, plain_text
from rungs.document.reader import read_markdown
from rungs.document.stretches import STRETCH, read_stretches
from rungs.document.writer import write
from rungs.reading import Reading
from rungs.spool import SpooledTexts

NOTES = ".blocks.json"
DOUBTS = ".doubts.json"


class _Note(msgspec.Struct, omit_defaults=True):
    """What Markdown cannot say of the block that starts at an offset."""

    at: int
    kind: Literal["caption", "comment"] | None = None
    doubts: list[int] = []
    """Indices into the entry's doubts."""
    table: str | None = None
    header: tables.Rows | None = None
    """A table's header as printed, where the Markdown has it flattened to one row."""
    spans: list[CellSpan] = []
    captioned: bool = False
    """A figure whose caption is the next block."""


class _ListedTable(msgspec.Struct):
    id: str
    section_id: str | None = None
    caption: str | None = None


class _TableIndex(msgspec.Struct):
    tables: list[_ListedTable] | None = None


def write_content(entry: NewEntry, reading: Reading, ids: list[str], image_files: dict[str, str]) -> SpooledTexts:
    """Write the origins, notes and doubts, and return each section's Markdown by its id."""
    addresses: dict[str | None, str] = {digest: f"../{file}" for digest, file in image_files.items()}
    numbers = {doubt: index for index, doubt in enumerate(reading.doubts)}
    texts, origins, notes = SpooledTexts(entry.path), {}, {}
    for key, section in zip(ids, reading.sections, strict=True):
        written = write(section.blocks, lambda figure: addresses.get(figure.image))
        texts[key] = written.text
        origins[key] = [replace(origin, offset=TITLE_OFFSET) for origin in section.title_origins] + written.origins
        found = [_note(block, at, numbers) for block, at in zip(section.blocks, written.starts, strict=True)]
        notes[key] = [note for note in found if note]
    for name, by_section in ((LOCATIONS, origins), (NOTES, notes)):
        if kept := {key: value for key, value in by_section.items() if value}:
            entry.write(name, dump_mapping(kept))
    if reading.doubts:
        entry.write(DOUBTS, dump_list(reading.doubts))
    return texts


def _note(block: AnyBlock, at: int, numbers: dict[Doubt, int]) -> _Note | None:
    if not (block.doubts or isinstance(block, Caption | Comment | Figure | Table)):
        return None
    note = _Note(at, doubts=[numbers[doubt] for doubt in block.doubts])
    match block:
        case Caption():
            note.kind = "caption"
        case Comment():
            note.kind = "comment"
        case Figure():
            note.captioned = bool(block.caption)
        case Table():
            note.table, note.spans = block.id, block.spans
            if block.header_rows > 1 or block.spans:
                note.header = tables.plain_rows(tables.marked_rows(block)[: block.header_rows])
    return None if note == _Note(at) else note


class Content:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry

    @cached_property
    def doubts(self) -> list[Doubt]:
        """All of the entry's, in order of page, whether or not they touch any text."""
        found: list[Doubt] = self.entry.json(DOUBTS, list[Doubt]) or []
        return found

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.entry)

    def sections(self, printed_tables: bool = False) -> Iterator[tuple[SectionInfo, list[AnyBlock]]]:
        return ((section, self.blocks(section, printed_tables=printed_tables)) for section in self.entry.sections)

    def blocks(self, section: SectionInfo, text: str | None = None, printed_tables: bool = False) -> list[AnyBlock]:
        """`text` is the section's body, if the caller has it; each block's `span` is its place in that.

        A table has one row of complete headings and every row its labels, or with `printed_tables` its own
        header rows and merged cells.
        """
        text = (self.entry.text(section) or "") if text is None else text
        blocks = read_markdown(text, self.locator.origins(section))
        self._name_tables(section, [block for block in blocks if isinstance(block, Table)])
        return self._with_notes(blocks, self._notes_by_line(section, text), text, printed_tables)

    def stretches(self, section: SectionInfo, text: str, printed_tables: bool = False) -> Iterator[list[AnyBlock]]:
        """The same blocks, in several lists if the section is very long, for a caller that need not hold them all."""
        if len(text) <= STRETCH:
            yield self.blocks(section, text, printed_tables)
            return
        notes = self._notes_by_line(section, text)
        for blocks in read_stretches(text, self.locator.origins(section)):
            yield self._with_notes(blocks, notes, text, printed_tables)

    def _notes_by_line(self, section: SectionInfo, text: str) -> dict[int, _Note]:
        if not (stored := self._notes.get(section.id)):
            return {}
        notes: list[_Note] = parse_json(bytes(stored), f"{shown(self.entry.path)}/{NOTES}", list[_Note])
        # An indented list item starts, for the parser, somewhere within its indent.
        return {text.rfind("\n", 0, note.at) + 1: note for note in notes}

    def _with_notes(
        self, blocks: list[AnyBlock], notes: dict[int, _Note], text: str, printed_tables: bool
    ) -> list[AnyBlock]:
        for index, block in enumerate(blocks) if notes else ():
            if block.span and (note := notes.get(text.rfind("\n", 0, block.span[0]) + 1)):
                blocks[index] = self._annotated(block, note, blocks[index + 1 : index + 2], printed_tables)
        return blocks

    def locate(self, section: SectionInfo, block: AnyBlock, offset: int = 0) -> Location:
        """The place of `block.text[offset]`."""
        return self.locator.among(block.origins, section, block.text, offset)

    @cached_property
    def _notes(self) -> dict[str, msgspec.Raw]:
        return self.entry.json(NOTES, dict[str, msgspec.Raw]) or {}

    @cached_property
    def _tables(self) -> dict[str | None, list[_ListedTable]]:
        by_section: dict[str | None, list[_ListedTable]] = {}
        for listed in (self.entry.json(TABLES, _TableIndex) or _TableIndex()).tables or []:
            by_section.setdefault(listed.section_id, []).append(listed)
        return by_section

    def _name_tables(self, section: SectionInfo, found: list[Table]) -> None:
        """In order, from the last: a section may open with the rest of an earlier one's table."""
        listed = self._tables.get(section.id, []) if found else []
        if 0 <= len(found) - len(listed) <= 1:
            for table, row in zip(reversed(found), reversed(listed), strict=False):
                table.id, table.caption = row.id, row.caption

    def _annotated(self, block: AnyBlock, note: _Note, following: list[AnyBlock], printed_tables: bool) -> AnyBlock:
        if note.kind and isinstance(block, Paragraph):
            kind = Caption if note.kind == "caption" else Comment
            block = kind(block.text, marks=block.marks, origins=block.origins, span=block.span)
        elif isinstance(block, Figure) and note.captioned and following:
            block.caption = plain_text(following[0])
        elif isinstance(block, Table):
            block.continues, block.id = block.id is None and note.table is not None, note.table
            if printed_tables and note.header is not None:
                block = _as_printed(block, note.header, note.spans)
        block.doubts = [self.doubts[index] for index in note.doubts if index < len(self.doubts)]
        return block


def _as_printed(flat: Table, header: tables.Rows, spans: list[CellSpan]) -> Table:
    """Undo `tables.flattened`, unless the Markdown has been edited since."""
    rows = tables.marked_rows(flat)
    printed = [*map(list, header), *map(list, rows[flat.header_rows :])]
    for span in spans:
        for cells in printed[span.row + 1 : span.row + span.rows] if span.column < len(rows[0]) else ():
            cells[span.column] = ""
    if any(span.row >= len(printed) or span.column >= len(rows[0]) for span in spans):
        return flat
    table = replace(flat, text=Table.of(printed).text, marks=[], header_rows=len(header), spans=spans)
    if tables.plain_rows(tables.flattened(table)) != tables.plain_rows(tables.flattened(flat)):
        return flat
    starts = [0, *accumulate(len(line) + 1 for line in table.text.split("\n"))]
    table.origins, row, counted = [], 0, 0
    for origin in flat.origins:
        row, counted = row + flat.text.count("\n", counted, origin.offset), origin.offset
        table.origins.append(replace(origin, offset=row and starts[row + len(header) - flat.header_rows]))
    move_marks_out(table)
    return table
