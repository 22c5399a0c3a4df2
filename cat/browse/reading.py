"""Pages of an entry, or one of its tables, figures, formulas, doubts or sheets, for reading."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from cat.browse import labels
from cat.browse.items import find_item
from cat.browse.paged_text import PagedText, Turn
from cat.browse.places import Places, citation
from cat.browse.plain import PlainText
from cat.browse.texts import own_heading, with_paths
from cat.entry.content import Content
from cat.entry.entry import Entry, SectionInfo
from cat.entry.identity import SourceState
from cat.entry.library import Library
from cat.entry.locations import Location
from cat.entry.status import Status
from cat.errors import CatError
from cat.workers.lazy import LazyWorker
from rungs.document.blocks import Doubt, Origin, Table
from rungs.document.whole import under_heading
from rungs.document.writer import markdown

_PRINTED = re.compile(r"(?:pp?\.?|printed)\s*(?=[\w])(?P<rest>.+)", re.IGNORECASE)
_RANGE = re.compile(r"\s*(?:[-–]|\.\.)\s*")


class Window(Struct):
    """Which stretch of a long answer to give."""

    start: int = 0
    size: int | None = None


class Text(Struct, kw_only=True):
    """What every answer with a text has."""

    entry: str
    citation: str
    withheld: bool = False
    source_state: SourceState = "current"
    text: str = ""
    page_turns: list[Turn] = []
    doubts: list[Doubt] = []
    length: int = 0
    """Of the whole text."""
    next: int | None = None
    """Where to start in order to go on, if the text was cut."""
    note: str | None = None

    def fill(self, whole: PagedText, labels: dict[int, str], window: Window, status: Status) -> None:
        self.withheld, self.source_state, self.length = status.withheld, status.source, len(whole.body.text)
        if window.start and window.start >= self.length:
            raise CatError(f"the text has only {self.length:,} characters; start before that")
        start, end = window.start, self.length
        if window.size and self.length - start > window.size:
            start, end = next(whole.cuts(window.size, start), (start, end))
            rest = len(whole.body.text[end:].lstrip("\n"))
            self.next = self.length - rest if rest else None
        part = whole.part(start, end, window.size)
        self.text, self.page_turns = part.body.text, part.turns(labels)
        self.doubts = list(dict.fromkeys([*self.doubts, *whole.body.doubts_on(start, end)]))

    def with_page_marks(self) -> str:
        """The text with a comment wherever a page begins, unless the whole answer is on one."""
        pieces: list[str] = []
        done = 0
        for turn in self.page_turns if len(self.page_turns) > 1 or len(self.text) != self.length else ():
            printed = f", printed {turn.label}" if turn.label not in (None, str(turn.page)) else ""
            mark, before = f"<!-- page {turn.page}{printed} -->", self.text[max(turn.offset - 2, 0) : turn.offset]
            # A comment on a line of its own would end a table.
            at = turn.offset + (before == "|\n")
            pieces += (
                self.text[done:at],
                f" {mark}" if at > turn.offset else mark + ("\n" if before in ("", "\n\n") else " "),
            )
            done = at
        return "".join(pieces) + self.text[done:]


class Excerpt(Text, kw_only=True):
    kind: Literal["pages", "rows", "item"]
    """An item is a table, figure, formula or doubt."""
    location: Location | None
    caption: str | None = None
    rows: list[list[str]] | None = None
    """All of a table, under one row of complete headings."""


def page_range(entry: Entry, given: str) -> tuple[int, int]:
    """A number is the PDF's. What is no such number, or follows "p.", is a printed label."""
    places, total = (
        Places(entry),
        entry.source.get("pages") or max((one.page_end or 0 for one in entry.sections), default=0),
    )
    if not entry.sections or entry.sections[0].page_start is None:
        raise CatError(f"{entry.slug} has no pages; `cat library:show {entry.slug}` lists its parts")
    by_label = {label.lower(): page for page, label in reversed(places.labels.items())}
    given = given.strip().lower()
    printed = None if given in by_label else _PRINTED.fullmatch(given)
    given = printed["rest"] if printed else given
    ends = [(given, given), *((given[: dash.start()], given[dash.end() :]) for dash in _RANGE.finditer(given))]
    for names in ends:
        physical = [int(name) for name in names if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= total]
        if len(physical) == 2 and not (printed and by_label) and physical[0] <= physical[1]:
            return physical[0], physical[1]
        if all(name in by_label for name in names) and by_label[names[0]] <= by_label[names[1]]:
            return by_label[names[0]], by_label[names[1]]
    printed_as = list(places.labels.values())
    also = f", or a printed label from p.{printed_as[0]} to p.{printed_as[-1]}" if printed_as else ""
    raise CatError(f"{entry.slug} has no page {given!r}; give a page or range from 1 to {total}{also}")


def pages(entry: Entry, given: str, window: Window, status: Status) -> Excerpt:
    first, last = page_range(entry, given)
    places, content = Places(entry), Content(entry)
    touched = [
        (one, path) for one, path in with_paths(entry) if (one.page_start or 0) <= last and first <= (one.page_end or 0)
    ]
    parts = [part for section, path in touched for part in _on_pages(content, section, len(path), first, last)]
    location = places.page(first, last)
    excerpt = Excerpt(entry=entry.slug, citation=citation(entry.title, None, location), kind="pages", location=location)
    excerpt.doubts = [doubt for doubt in content.doubts if first <= (doubt.page or 0) <= last]
    excerpt.fill(PagedText.of_parts(parts), places.labels, window, status)
    namesake = next((page for page, label in places.labels.items() if label == str(first) == given.strip()), first)
    if any(not part.body.origins for part in parts):
        excerpt.note = "This entry does not record where its pages turn, so these are the whole sections."
    elif namesake != first:
        excerpt.note = f"The page printed {first} is PDF page {namesake}; ask for p.{first} to get it."
    elif not parts:
        excerpt.note = "No text was read here; its picture shows what there is."
    return excerpt


def _on_pages(content: Content, section: SectionInfo, depth: int, first: int, last: int) -> Iterator[PagedText]:
    page = content.locator.heading(section).page or 0
    if own_heading(section) and first <= page <= last:
        yield PagedText(PlainText(markdown(under_heading(section.heading, depth, [], [])), [Origin(0, page)]))
    whole = PagedText.of_section(content, section)
    if whole.body.origins:
        yield from whole.on_pages(first, last)
    elif whole.body.text.strip():
        whole.body.origins = [Origin(0, page)] if section.page_start == section.page_end else []
        yield whole


def item(entry: Entry, name: str, window: Window, status: Status) -> Excerpt | None:
    """None if `name` is not that of a table, figure, formula or doubt."""
    if (label := labels.named(name)) and label.kind == "page":
        return pages(entry, labels.page_asked(name, label), window, status)
    if not (found := find_item(entry, name)):
        return None
    places = Places(entry)
    location = found.location(places)
    excerpt = Excerpt(
        entry=entry.slug,
        citation=citation(entry.title, found.name, location),
        kind="item",
        location=location,
        caption=found.caption,
        rows=found.rows(),
        doubts=found.doubts,
        note=found.note,
    )
    excerpt.fill(PagedText.of_parts(list(map(PagedText.of_block, found.blocks))), places.labels, window, status)
    return excerpt


def rows(
    library: Library,
    entry: Entry,
    worker: LazyWorker,
    sheet: str | None,
    given: str | None,
    window: Window,
    status: Status,
) -> Excerpt:
    """`given` is a row's number as a spreadsheet shows it, or a range of them."""
    from cat.entry import cells

    sheet, numbers = _sheet(entry, sheet), _row_range(given)
    read = cells.read_rows(library, entry, worker, sheet if cells.has_sheets(entry) else None, numbers)
    if not read.rows:
        raise CatError(f"{entry.slug} has nothing in {f'rows {given} of ' if given else ''}{sheet}; choose other rows")
    tables: list[list[list[str]]] = []
    headings = None
    # A header row is given as the headings of the rows beneath it.
    for row in [row for row in read.rows if not row.is_header] or read.rows:
        if row.headings != headings:
            tables.append([["Row", *(headings := row.headings)]])
        tables[-1].append([str(row.number), *row.cells])
    first, last = read.rows[0].number, read.rows[-1].number
    location = Location("row", line=first, sheet=sheet if cells.has_sheets(entry) else None)
    excerpt = Excerpt(
        entry=entry.slug,
        citation=citation(entry.title, None, location) + (f" to {last}" if last != first else ""),
        kind="rows",
        location=location,
        rows=[row for table in tables for row in table],
        note=None if read.complete else f"The sheet goes on after row {last}; ask for the rows after it.",
    )
    excerpt.fill(PagedText.of_parts([PagedText.of_block(Table.of(table)) for table in tables]), {}, window, status)
    return excerpt


def _sheet(entry: Entry, name: str | None) -> str:
    from cat.browse.records import described

    names = [sheet.name for sheet in described(entry).sheets]
    if not names:
        raise CatError(f"{entry.slug} is not a dataset, and has no rows; name one of its tables instead")
    fitting = [one for one in names if name in (None, one)] or [
        one for one in names if one.lower() == (name or "").lower()
    ]
    if len(fitting) != 1:
        raise CatError(f"name one of the sheets of {entry.slug}: {', '.join(names)}")
    return fitting[0]


def _row_range(given: str | None) -> range | None:
    if given is None:
        return None
    ends = _RANGE.split(given.strip())
    if len(ends) > 2 or not all(end.isdecimal() and len(end) < 10 for end in ends):
        raise CatError(f"{given!r} names no rows; give a number or a range, such as 12 or 12-20")
    return range(int(ends[0]), int(ends[-1]) + 1)
