"""Share the pages out among sections: every line, table row, footnote and aside goes to exactly one."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rungs.document.blocks import Origin
from rungs.document.marking import plain
from rungs.pdf.layout.typography import typography
from rungs.pdf.page import Page, PageFigure, PageTable
from rungs.pdf.prose.asides import place_asides
from rungs.pdf.prose.figure_parts import figure_parts, figure_places
from rungs.pdf.prose.footnotes import Footnote, find_footnotes, rest_of
from rungs.pdf.prose.group import Group, Part
from rungs.pdf.prose.paragraphs import group_lines
from rungs.pdf.prose.table_parts import place_table
from rungs.pdf.tree import Heading

Stop = Heading | PageTable | Footnote
"""What interrupts a page's running text."""


class OpenSection(Struct):
    """A section while pages are still being added to it."""

    heading: Heading | None
    page: int
    title_origins: list[Origin] = []
    parts: list[Part] = []
    notes: list[Part] = []


class Flow:
    def __init__(self, pages: list[Page]) -> None:
        self.sections: list[OpenSection] = []
        self._style = typography(pages)
        self._linked: set[str] = set()
        self._labels: set[str] = set()
        self._figures: list[tuple[int, PageFigure]] = []
        self._last_note: Group | None = None
        """Of the page before."""

    def begin(self, page: Page) -> None:
        """Start a section that has no heading."""
        self.sections.append(OpenSection(None, page.number))
        self._last_note = None

    def pour(self, page: Page, headings: list[Heading]) -> None:
        origins, row_origins = _origins(page)
        run_ins = {heading.line + heading.length: heading.run_in for heading in headings if heading.run_in}
        notes = find_footnotes(page, {index for heading in headings for index in heading.lines}, self._labels, run_ins)
        # Last first, to be taken from the end.
        self._figures = figure_places(page)[::-1]
        first, done = len(self.sections) - 1, 0
        for at, stop in _stops(page, headings, notes + self._finish_note(page, origins, headings, notes)):
            self._add_text(page, origins, done, at)
            done = max(done, at)
            if isinstance(stop, Heading):
                done = self._begin_at(stop, page, origins, done)
            elif isinstance(stop, PageTable):
                place_table(stop, page, next(row_origins), self.sections[-1].parts)
            else:
                done = stop.lines.stop
        self._add_text(page, origins, done, len(page.lines))
        starts = [heading.line for heading in headings]
        self._last_note = None
        for note in notes:
            self._last_note = note.group(page, origins)
            self.sections[first + bisect_right(starts, note.cited_at)].notes.append(self._last_note)
        if page.asides:
            place_asides(page, [section.parts for section in self.sections[first:]], self._linked)

    def _finish_note(
        self, page: Page, origins: list[Origin], headings: list[Heading], notes: list[Footnote]
    ) -> list[Footnote]:
        """Give a note that ran over its last lines, and return where they stand."""
        if not (note := self._last_note) or not (rest := rest_of(note, page.lines, notes)):
            return []
        if any(heading.line + heading.length >= rest.start and heading.line < rest.stop for heading in headings):
            return []
        note.lines += page.lines[rest.start : rest.stop]
        note.origins += origins[rest.start : rest.stop]
        return [Footnote(note.label, rest.start, rest)]

    def _add_text(self, page: Page, origins: list[Origin], start: int, end: int) -> None:
        """Add the lines from `start` to `end`. A figure that stands beside or within a paragraph follows it."""
        parts, at = self.sections[-1].parts, start
        for group in group_lines(page.lines[start:end], origins[start:end], self._style):
            if self._figures:
                self._add_figures(page, at)
            if page.tables and group.kind == "prose" and _captions_a_table(group, page):
                group.kind = "caption"
            parts.append(group)
            at += len(group.lines)
        self._add_figures(page, end)

    def _add_figures(self, page: Page, before: int) -> None:
        while self._figures and self._figures[-1][0] <= before:
            self.sections[-1].parts += figure_parts(self._figures.pop()[1], page)

    def _begin_at(self, heading: Heading, page: Page, origins: list[Origin], done: int) -> int:
        """Start the heading's section, and return the index of the first line of its text."""
        printed = [replace(origins[index]) for index in heading.lines]
        self.sections.append(OpenSection(heading, page.number, printed))
        end = heading.line + heading.length
        if heading.run_in:
            line = page.lines[end]
            if rest := line.text[heading.run_in :].lstrip():
                page.lines[end] = replace(line, text=rest)
            else:
                end += 1
        return max(done, end)


def _captions_a_table(group: Group, page: Page) -> bool:
    opening = plain(group.lines[0].text).split()[:2]
    return any(table.caption and plain(table.caption).split()[:2] == opening for table in page.tables)


def _stops(page: Page, headings: list[Heading], notes: list[Footnote]) -> list[tuple[int, Stop]]:
    """Each stop, with the index of the line after it. A table above a heading belongs to the section before."""
    stops: list[tuple[int, int, Stop]] = [(table.before, 1, table) for table in page.tables]
    stops += [(note.lines.start, 3, note) for note in notes]
    printed_at = {heading.line for heading in headings if heading.is_printed}
    stops += [(heading.line, 2 if heading.line in printed_at else 0, heading) for heading in headings]
    return [(at, stop) for at, _, stop in sorted(stops, key=lambda stop: stop[:2])]


def _origins(page: Page) -> tuple[list[Origin], Iterator[list[Origin]]]:
    """For each line, and for the rows of each table. Both are numbered together, in reading order."""
    boxes = [(line.x0, line.y0, line.x1, line.y1) for line in page.lines]
    for table in reversed(page.tables):
        boxes[table.before : table.before] = table.row_boxes
    if page.turn:
        boxes = [page.displayed(box) for box in boxes]
    at = page.number
    origins = [
        Origin(0, at, number, (round(x0), round(y0), round(x1), round(y1)))
        for number, (x0, y0, x1, y1) in enumerate(boxes, 1)
    ]
    rows = []
    for table in page.tables:
        own = slice(table.before, table.before + len(table.rows))
        rows.append(origins[own])
        del origins[own]
    return origins, iter(rows)
