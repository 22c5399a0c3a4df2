"""A first look at a file, enough to plan with: its digest, its rung and its slug. Runs in a worker."""

import time
from pathlib import Path

from msgspec import Struct

from cat.entry import slugs
from cat.files import file_sha256, sha256
from cat.ingest.collect import Bundle, Source
from rungs import READER_VERSION, routing
from rungs.limits import Limits
from rungs.refusal import UnrecognisedError
from rungs.request import Options, Request
from rungs.routing import Route


class Probe(Struct, frozen=True):
    sha256: str
    bytes: int
    mtime: str | None
    route: Route | None
    """None only for a referenced source, which may be of any type."""
    slug: str
    stamp: str

    @property
    def rung(self) -> str | None:
        return self.route.rung if self.route else None


def stamp(source: Source) -> str:
    """Changes whenever the file does."""
    files = source.bundle.files + source.bundle.images if source.bundle else [source.path]
    return " ".join(f"{s.st_size}:{s.st_mtime_ns}:{s.st_ctime_ns}" for s in map(Path.stat, files))


def cache_key(source: Source, file_stamp: str, text: bool) -> str:
    """Changes whenever probing again could give another answer."""
    return f"{file_stamp} {READER_VERSION} {text} {source.found}"


def probe(source: Source, text: bool, referenced: bool, limits: Limits) -> Probe:
    before = stamp(source)
    try:
        route = _route(source, text, limits)
    except UnrecognisedError:
        if not referenced:
            raise
        route = None
    slug = _arxiv_slug(source.path) if route and route.rung == "pdf" else None
    slug = slug or slugs.document_slug(source.name)
    if source.bundle and source.origin == source.bundle.base:
        return Probe(*_listing(source.bundle), None, route, slug, before)
    status = source.path.stat()
    # A copy's time is ours, not the member's; the archive's listing has that.
    mtime = None if source.membership else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(status.st_mtime))
    return Probe(file_sha256(source.path), status.st_size, mtime, route, slug, before)


def _route(source: Source, text: bool, limits: Limits) -> Route:
    """Among files that were only found, --text takes just those that no other rung does."""
    try:
        return routing.route(Request(source.path, Path(), Options(text=text and not source.found), limits))
    except UnrecognisedError:
        if not text:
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
