"""Pictures of a source's pages, for figures that the library holds no picture of. Each is rendered once."""

import contextlib
from functools import partial
from pathlib import Path

from cat.entry.entry import Entry
from cat.entry.library import CACHES, PAGES, Library
from cat.entry.sources import source_file
from cat.errors import CatError
from cat.files import locked, refuse_links, sha256, write_atomically
from cat.workers.pages import render_page
from cat.workers.pool import Pool
from cat.workers.worker import Failure
from rungs.refusal import RefusalError


class PagePictures:
    def __init__(self, library: Library, pool: Pool) -> None:
        self._library, self._pool = library, pool
        self._folder = library.path / CACHES / PAGES
        refuse_links(self._folder)

    def of(self, entry: Entry, pages: list[int]) -> dict[int, bytes | Failure]:
        """A PNG by page. Those that need a source which is not at hand are left out."""
        digest, folder = entry.source.get("sha256"), self._folder / entry.slug
        refuse_links(folder)
        files = {page: folder / f"{sha256(f'{digest} {page}'.encode())}.png" for page in pages}
        found: dict[int, bytes | Failure] = {page: file.read_bytes() for page, file in files.items() if file.is_file()}
        if missing := [page for page in pages if page not in found]:
            with contextlib.ExitStack() as stack:
                try:
                    source = stack.enter_context(source_file(self._library, entry))
                except (CatError, OSError, RefusalError):
                    return found
                for position, result in self._pool.run([partial(render_page, source, page) for page in missing]):
                    found[missing[position]] = result
                    if isinstance(result, bytes):
                        self._keep(files[missing[position]], result)
        return found

    def _keep(self, file: Path, picture: bytes) -> None:
        """In a read-only library nothing is kept; that costs only time."""
        with contextlib.suppress(OSError):
            self._library.cache(PAGES).mkdir(exist_ok=True)
            file.parent.mkdir(exist_ok=True)
            with locked(self._folder):
                write_atomically(file, picture)
