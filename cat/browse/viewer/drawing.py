"""Pictures of a source's pages and of parts of them. Each is rendered once, and kept in the library's caches."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from cat.entry.entry import Entry
from cat.entry.library import CACHES, PAGES, Library
from cat.entry.sources import source_file
from cat.errors import CatError
from cat.files import refuse_links, sha256, shown
from cat.workers.pages import page_sizes, render_pages, scanned_pages
from cat.workers.pool import Pool
from cat.workers.worker import Failure
from rungs.atomic import replacing
from rungs.document.blocks import Box
from rungs.refusal import RefusalError

REGIONS_PER_TASK = 8
"""Enough to pay for opening the PDF, and few enough to share between workers."""

Region = tuple[int, Box | None]
"""A page, and a box on it or None for all of it."""


class Drawing:
    """Of one entry's source. Never made for a withheld entry."""

    def __init__(self, library: Library, entry: Entry, pool: Callable[[], Pool]) -> None:
        self._library, self._entry, self._pool = library, entry, pool
        self._folder = library.path / CACHES / PAGES / entry.slug
        kind = str(entry.source.get("mimetype_sniffed"))
        self.is_pdf, self.is_scan = kind == "application/pdf", kind.startswith("image/")
        """A scan that is an image file is drawn only in whole pages."""
        self.needs_source = False
        self.problems: list[str] = []

    def pictures(self, regions: Sequence[Region]) -> Iterator[tuple[Region, bytes]]:
        """A PNG of each, in any order. Those that need a source which is not at hand are left out."""
        missing = []
        for region in regions:
            if picture := self._recall(region, "png"):
                yield region, picture
            else:
                missing.append(region)
        with self._source() if missing else contextlib.nullcontext() as source:
            if source is None:
                return
            batches = [missing[start : start + REGIONS_PER_TASK] for start in range(0, len(missing), REGIONS_PER_TASK)]
            task = render_pages if self.is_pdf else scanned_pages
            for position, result in self._pool().run([partial(task, source, batch) for batch in batches]):
                if isinstance(result, Failure):
                    self._failed(batches[position], result)
                    continue
                for region, picture in zip(batches[position], result, strict=True):
                    self._keep(region, "png", picture)
                    yield region, picture

    def sizes(self) -> list[tuple[float, float]]:
        """Each page's width and height, in the units of the boxes on it."""
        with contextlib.suppress(msgspec.DecodeError):
            return msgspec.json.decode(self._recall("sizes", "json"), type=list[tuple[float, float]])
        with self._source() as source:
            for _, sizes in self._pool().run([partial(page_sizes, source)] if source else []):
                if not isinstance(sizes, Failure):
                    self._keep("sizes", "json", msgspec.json.encode(sizes))
                    return sizes
        return []

    @contextlib.contextmanager
    def _source(self) -> Iterator[Path | None]:
        with contextlib.ExitStack() as stack:
            try:
                source = stack.enter_context(source_file(self._library, self._entry))
            except (CatError, OSError, RefusalError):
                source, self.needs_source = None, True
            yield source

    def _failed(self, regions: list[Region], failure: Failure) -> None:
        pages = ", ".join(map(str, sorted({page for page, _ in regions})))
        self.problems.append(f"{shown(self._entry.path)}: page {pages} could not be drawn: {failure.reason}")

    def _file(self, what: object, ending: str) -> Path:
        """Named by the source's digest, so that no picture of another edition is ever taken for it."""
        name = sha256(msgspec.json.encode([self._entry.source.get("sha256"), what]))
        return self._folder / f"{name}.{ending}"

    def _recall(self, what: object, ending: str) -> bytes:
        file = self._file(what, ending)
        for path in (self._folder.parent, self._folder, file):
            if path.is_symlink():
                refuse_links(path)
        return file.read_bytes() if file.is_file() else b""

    def _keep(self, what: object, ending: str, content: bytes) -> None:
        """In a read-only library nothing is kept; that costs only time."""
        with contextlib.suppress(OSError):
            (self._library.cache(PAGES) / self._entry.slug).mkdir(parents=True, exist_ok=True)
            with replacing(self._file(what, ending)) as file:
                file.write(content)
