"""Keep a referenced source's text out of the whole workspace, not only out of its own entry."""

from collections.abc import Iterable, Iterator

from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.referenced import REFERENCED
from cat.entry.staging import Staging
from cat.errors import DamagedFileError


def by_digest(libraries: Iterable[Library], staging: Staging) -> dict[str, Entry]:
    """The entries that record a source without its text, staged ones too, by the source's digest."""
    found = [Entry(path.parent) for path in staging.path.glob(f"[!.]*/{REFERENCED}")]
    found += [entry for library in libraries for entry in library.entries() if entry.has(REFERENCED)]
    return {digest: entry for entry in found for digest in _sources(entry)}


def holding_text(entries: Iterable[Entry], digest: str) -> list[Entry]:
    """Those that were read from these bytes, or from a member of them."""
    return [entry for entry in entries if digest and not entry.has(REFERENCED) and digest in _sources(entry)]


def _sources(entry: Entry) -> Iterator[str]:
    try:
        yield entry.source.get("sha256", "")
        if (record := entry.record) and record.archive:
            yield record.archive.sha256
    except DamagedFileError:
        return
