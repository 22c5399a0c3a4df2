"""Read one file into a Document. Runs in a worker."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from cat.convert.document import Document
from cat.workers.worker import heartbeat
from rungs import routing
from rungs.document.blocks import AnyBlock, Heading, Origin, Paragraph, Table
from rungs.document.characters import one_line
from rungs.document.doubts import flagged
from rungs.document.pages import PageRanges, on_pages
from rungs.document.whole import under_heading
from rungs.facts import Archive, Deck, Notebook, Paged, Text
from rungs.limits import Limits
from rungs.reading import Pages, Reading, Section, Slide, Unread
from rungs.refusal import RefusalError, UnrecognisedError
from rungs.request import Options, Request
from rungs.routing import Route


class Job(Struct, frozen=True):
    path: Path
    name: str
    """What the user knows the file by."""
    options: Options
    limits: Limits
    pages: PageRanges | None = None
    cores: int = 1
    or_text: bool = True
    """Read it as text if it is of no other kind."""
    pictures: Path | None = None
    """A folder for the figures' pictures, which will stand beside the Markdown."""


def read_document(job: Job) -> Document:
    with TemporaryDirectory() as scratch:
        options = replace(job.options, image_files=job.pictures is not None)
        request = Request(job.path, Path(scratch), options, job.limits, job.cores, None, heartbeat, job.pages)
        request, route = _routed(request, job.or_text)
        if route.rung in ("workbook", "delimited"):
            document = Document(job.name, route.mimetype, [])
            _refuse_pages(job, None)
            document.blocks = list(_sheets(request, route, document.unread))
            if route.rung == "delimited":
                from rungs.tabular.delimited import doubts_of

                document.doubts = doubts_of(job.path)
            return document
        reading = routing.read(request, route)
        document = _document(job, route, reading)
        if job.pictures:
            from cat.convert.pictures import save_pictures

            save_pictures(document, reading, job.path, job.pictures)
        return document


def _routed(request: Request, or_text: bool) -> tuple[Request, Route]:
    try:
        return request, routing.route_or_text(request) if or_text else routing.route(request)
    except UnrecognisedError as error:
        if not or_text or "--text" not in str(error):
            raise
    request = replace(request, options=replace(request.options, text=True))
    return request, routing.route(request)


def _document(job: Job, route: Route, reading: Reading) -> Document:
    facts = reading.facts
    blocks = [block for section in reading.sections for block in _section(section, reading)]
    if isinstance(facts, Archive):
        rows = [[member.path, member.kind, str(member.bytes or "")] for member in facts.members]
        blocks = [Table.of([["Path", "Kind", "Bytes"], *rows])]
    unit = "slide" if isinstance(facts, Deck) else "cell" if isinstance(facts, Notebook) else "page"
    document = Document(
        job.name, route.mimetype, blocks, reading.title, unit, reading.doubts, reading.unread, reading.declined
    )
    document.note = reading.note
    if pages := job.pages:
        _refuse_pages(job, _page_count(reading))
        document.blocks = list(on_pages(blocks, pages))
        document.doubts = [doubt for doubt in document.doubts if doubt.page in pages]
        document.declined = [declined for declined in document.declined if declined.page in pages]
    return document


def _page_count(reading: Reading) -> int | None:
    if isinstance(reading.facts, Paged):
        return reading.facts.pages
    return len(reading.sections) if isinstance(reading.facts, Deck) else None


def _refuse_pages(job: Job, count: int | None) -> None:
    if job.pages is None:
        return
    if count is None:
        raise RefusalError("it has no pages or slides to choose from; leave out --pages")
    if any(not 1 <= pages.start <= count for pages in job.pages.ranges):
        raise RefusalError(f"its pages are numbered 1 to {count}; choose among those with --pages")


def _section(section: Section, reading: Reading) -> Iterator[AnyBlock]:
    """A source that is itself Markdown has its headings in its text, and nobody printed "Front matter" or "Page 3"."""
    place = section.place
    page = place.start if isinstance(place, Pages) else place.number if isinstance(place, Slide) else None
    origins = section.title_origins or ([Origin(0, page)] if page else [])
    if section.unit in ("heading", "slide") and not isinstance(reading.facts, Text | Notebook):
        title = f"{section.number} {section.title}" if section.number and section.unit != "slide" else section.title
        yield from under_heading(title, section.level, origins, section.blocks)
    else:
        yield from section.blocks
    if section.unit == "page" and any(item.where == f"page {page}" for item in reading.unread):
        yield Paragraph(flagged(f"page {page} could not be read"), origins=origins)


def _sheets(request: Request, route: Route, unread: list[Unread]) -> Iterator[AnyBlock]:
    from rungs.tabular import sheet_rows

    for sheet, rows in groupby(sheet_rows(request, route, unread), lambda row: row.sheet):
        if route.rung == "workbook":
            yield Heading(one_line(sheet), 1)
        for table, own in groupby(rows, lambda row: row.table):
            if table is None:
                yield from (Paragraph(one_line(" ".join(row.cells))) for row in own if any(map(str.strip, row.cells)))
                continue
            lines = [_tabbed(row.cells) for row in own if row.role == "data"]
            lines.insert(0, _tabbed(table.headings))
            tabs = max([line.count("\t") for line in lines])
            yield Table("\n".join([line + "\t" * (tabs - line.count("\t")) for line in lines]))


def _tabbed(cells: list[str]) -> str:
    """One test of the whole row spares most rows a call for each cell."""
    is_plain = (whole := " ".join(filter(None, cells))).isprintable() and "  " not in whole and whole == whole.strip()
    return "\t".join(cells if is_plain else map(one_line, cells))
