"""Every page of a document as plain data, read on as many cores as are worth starting."""

import pickle
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO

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
BATCH = 25
"""Pages that take each step together, so that its code stays in the processor's cache. That saves a twentieth."""
PAGES_PER_CACHE = 200
"""MuPDF keeps every font and picture that it has loaded until it is told to let go."""
_A4 = (595.0, 842.0)


PageSteps = Callable[[pymupdf.Page, Request, bool], Generator[None, None, Page]]
"""It is also told whether the document is tagged."""


def each_page(document: pymupdf.Document, request: Request, steps: PageSteps) -> list[Page]:
    numbers = range(1, document.page_count + 1)
    batches = [numbers[start : start + BATCH] for start in range(0, len(numbers), BATCH)]
    reader = _Reader(document, request, steps)
    helpers = min(request.cores, document.page_count // PAGES_PER_PROCESS) - 1
    read = _in_parallel(reader, batches, helpers) if helpers > 0 else map(reader.read, batches)
    pages = [page for batch in read for page in batch]
    if not any(page.lines or page.tables or page.ocr_reason for page in pages) and all(page.unread for page in pages):
        raise RefusalError("none of its pages can be read, as it is damaged; download or export it again")
    return pages


class _Reader:
    def __init__(self, document: pymupdf.Document, request: Request, steps: PageSteps) -> None:
        self.document, self.request, self.steps = document, request, steps
        self._tagged = is_tagged(document)
        self._cached = 0

    def read(self, numbers: range) -> list[Page]:
        if self._cached >= PAGES_PER_CACHE:
            mupdf.fz_empty_store()
            self._cached = 0
        self._cached += len(numbers)
        running = {number: self._steps_of(number) for number in numbers}
        pages: dict[int, Page] = {}
        while running:
            for number, steps in list(running.items()):
                try:
                    next(steps)
                except StopIteration as end:
                    pages[number] = end.value
                    del running[number]
                self.request.heartbeat()
        return [pages[number] for number in numbers]

    def _steps_of(self, number: int) -> Generator[None, None, Page]:
        pymupdf.TOOLS.reset_mupdf_warnings()
        try:
            source = pymupdf.Page(mupdf.fz_load_page(self.document.this, number - 1), self.document)
            return (yield from self.steps(source, self.request, self._tagged))
        except MUPDF_ERRORS as error:
            return Page(number, *_A4, unread=[Unread(f"page {number}", f"it is damaged ({error})")])


def _in_parallel(reader: _Reader, batches: list[range], helpers: int) -> list[list[Page]]:
    """Processes, as MuPDF cannot be used from threads. Each helper keeps its pages in a file: a pipe would stall it."""
    from multiprocessing import get_context

    context, request = get_context("fork"), reader.request
    taken = context.Value("i", 0)

    def read_share(own: _Reader) -> Iterator[tuple[int, list[Page]]]:
        while True:
            with taken.get_lock():
                index, taken.value = taken.value, taken.value + 1
            if index >= len(batches):
                return
            yield index, own.read(batches[index])

    def assist(spool: IO[bytes]) -> None:
        # It opens the file itself, since a forked one shares its offset.
        with suppress(Exception):
            for done in read_share(_Reader(open_pdf(request.path, request.limits), request, reader.steps)):
                pickle.dump(done, spool)
        spool.flush()

    with ExitStack() as stack:
        spools = [stack.enter_context(TemporaryFile(dir=request.scratch)) for _ in range(helpers)]
        processes = [context.Process(target=assist, args=(spool,)) for spool in spools]
        for process in processes:
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        read = dict(read_share(reader))
        for process, spool in zip(processes, spools, strict=True):
            process.join()
            request.heartbeat()
            read.update(_spooled(spool))
    # What a helper failed at is read again here, where the cause can be reported.
    return [read.get(index) or reader.read(batch) for index, batch in enumerate(batches)]


def _spooled(spool: IO[bytes]) -> Iterator[tuple[int, list[Page]]]:
    spool.seek(0)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(spool)
