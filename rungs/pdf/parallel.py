"""Every page of a document as plain data, read on as many cores as are worth starting."""

from collections.abc import Callable, Iterator

import pymupdf
from pymupdf import mupdf

from rungs.pdf.page import Page
from rungs.pdf.source.opening import MUPDF_ERRORS, open_pdf
from rungs.pdf.source.tags import is_tagged
from rungs.reading import Unread
from rungs.refusal import RefusalError
from rungs.request import Request

PAGES_PER_PROCESS = 60
"""Starting a process and loading the fonts again costs about as much as reading 30 pages."""
BATCH = 20
PAGES_PER_CACHE = 200
"""MuPDF keeps every font and picture that it has loaded until it is told to let go."""
_A4 = (595.0, 842.0)


PageReader = Callable[[pymupdf.Page, Request, bool], Page]
"""It is also told whether the document is tagged."""


def each_page(document: pymupdf.Document, request: Request, read: PageReader) -> list[Page]:
    processes = min(request.cores, document.page_count // PAGES_PER_PROCESS)
    numbers = range(1, document.page_count + 1)
    pages = []
    found = (
        _in_parallel(numbers, request, read, processes) if processes > 1 else _in_turn(document, numbers, request, read)
    )
    for page in found:
        pages.append(page)
        request.heartbeat()
    if not any(page.lines or page.tables or page.ocr_reason for page in pages) and all(page.unread for page in pages):
        raise RefusalError("none of its pages can be read, as it is damaged; download or export it again")
    return pages


def _in_turn(document: pymupdf.Document, numbers: range, request: Request, read: PageReader) -> Iterator[Page]:
    tagged = is_tagged(document)
    for number in numbers:
        pymupdf.TOOLS.reset_mupdf_warnings()
        if number % PAGES_PER_CACHE == 0:
            mupdf.fz_empty_store()
        try:
            yield read(pymupdf.Page(mupdf.fz_load_page(document.this, number - 1), document), request, tagged)
        except MUPDF_ERRORS as error:
            yield Page(number, *_A4, unread=[Unread(f"page {number}", f"it is damaged ({error})")])


def _in_parallel(numbers: range, request: Request, read: PageReader, processes: int) -> Iterator[Page]:
    """Processes, as MuPDF cannot be used from threads. Each opens the file itself: a forked one shares its offset."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    batches = [numbers[start : start + BATCH] for start in range(0, len(numbers), BATCH)]
    pool = ProcessPoolExecutor(processes, get_context("fork"), _open_in_child, (request, read))
    try:
        for batch in pool.map(_read_in_child, batches):
            yield from batch
    finally:
        pool.shutdown(cancel_futures=True)


_opened: list[tuple[pymupdf.Document, Request, PageReader]] = []


def _open_in_child(request: Request, read: PageReader) -> None:
    _opened.append((open_pdf(request.path, request.limits), request, read))


def _read_in_child(numbers: range) -> list[Page]:
    document, request, read = _opened[0]
    return list(_in_turn(document, numbers, request, read))
