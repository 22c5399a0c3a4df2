"""A first look at a file, enough to plan with: its digest, its rung and its slug. Runs in a worker."""

import os
import time
from pathlib import Path
from typing import Literal

from msgspec import Struct

from cat.entry import slugs
from cat.entry.sources import stamp_of
from cat.files import file_sha256, sha256
from cat.ingest.collect import Bundle, Source
from cat.workers.worker import failure_of
from rungs import READER_VERSION, routing
from rungs.limits import Limits
from rungs.refusal import UnrecognisedError
from rungs.request import Options, Request
from rungs.routing import Route

TextUse = Literal["never", "otherwise", "always"]
"""When a file is read as text. `otherwise` takes just those that no other rung does."""


class Probe(Struct, frozen=True, array_like=True, gc=False):
    sha256: str
    bytes: int
    mtime: str | None
    route: Route | None
    slug: str
    stamp: str
    unrecognised: str | None = None
    """Why it has no route. It may still be referenced, or be the source of an entry that was read as text."""

    @property
    def rung(self) -> str | None:
        return self.route.rung if self.route else None


def stamp(source: Source) -> str:
    """Changes whenever the file does."""
    if source.bundle:
        return " ".join(stamp_of(file.stat()) for file in source.bundle.files + source.bundle.images)
    return stamp_of(os.stat(source.file))


def cache_key(text: TextUse) -> str:
    """Changes whenever probing the same file again could give another answer."""
    return f"{READER_VERSION} {text}"


def probe(source: Source, text: TextUse, limits: Limits) -> Probe:
    before, route, unrecognised = stamp(source), None, None
    try:
        route = _route(source, text, limits)
    except UnrecognisedError as error:
        unrecognised = failure_of(error).reason
    slug = _arxiv_slug(source.path) if route and route.rung == "pdf" else None
    slug = slug or slugs.document_slug(source.name)
    if source.bundle and source.place == str(source.bundle.base):
        return Probe(*_listing(source.bundle), None, route, slug, before)
    status = source.path.stat()
    # A copy's time is ours, not the member's; the archive's listing has that.
    mtime = None if source.membership else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(status.st_mtime))
    return Probe(file_sha256(source.path), status.st_size, mtime, route, slug, before, unrecognised)


def _route(source: Source, text: TextUse, limits: Limits) -> Route:
    route = routing.route_or_text if text == "otherwise" else routing.route
    try:
        return route(Request(source.path, Path(), Options(text=text == "always"), limits))
    except UnrecognisedError:
        if text == "never":
            raise
        return routing.route(Request(source.path, Path(), Options(text=True), limits))


def _arxiv_slug(path: Path) -> str | None:
    from rungs.pdf.source.metadata import identify

    _, arxiv = identify(path)
    return slugs.arxiv_slug(arxiv.id, arxiv.version) if arxiv else None


def _listing(bundle: Bundle) -> tuple[str, int]:
    """The digest of what `sha256sum` prints for the files, and their total size."""
    files = bundle.files + bundle.images
    lines = "".join(f"{file_sha256(file)}  {file.relative_to(bundle.base).as_posix()}\n" for file in files)
    return sha256(lines.encode(errors="surrogateescape")), sum(file.stat().st_size for file in files)
