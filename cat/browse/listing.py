"""A line's worth of facts on each entry, remembered until the entry changes."""

import contextlib

import msgspec

from cat.browse.stamps import stamps
from cat.entry.entry import Entry, Kind
from cat.entry.identity import SourceState
from cat.entry.library import CACHES, Library
from cat.entry.status import Statuses
from cat.entry.title import proposal
from cat.errors import CatError
from cat.files import locked, write_atomically

FILE = "listing.json"


class Listed(msgspec.Struct, gc=False):
    slug: str
    title: str
    kind: Kind
    source: str | None = None
    counts: dict[str, int] = {}
    """Of whichever the entry has: sections, pages, slides, words, sheets, files."""
    problem: str | None = None
    library: str = ""
    withheld: bool = False
    source_state: SourceState = "current"
    proposed_title: str | None = None
    """What the document prints, while `title` is only the slug and nobody has confirmed this."""


Remembered = dict[str, tuple[str, Listed]]


def listing(library: Library) -> list[Listed]:
    statuses, before = Statuses(library), _recall(library)
    now: Remembered = {}
    for folder, stamp in stamps(library).items():
        known = before.get(folder)
        now[folder] = known if known and known[0] == stamp else (stamp, listed(Entry(library.path / folder)))
    if now != before:
        _remember(library, now)
    name = library.name
    for folder, (_, row) in now.items():
        status = statuses.of(Entry(f"{library.path}/{folder}"))
        row.library, row.withheld, row.source_state = name, status.withheld, status.source
    return sorted((row for _, row in now.values()), key=lambda row: row.slug)


def listed(entry: Entry) -> Listed:
    try:
        row = Listed(entry.slug, entry.title, entry.kind, entry.source.get("file"), _counts(entry))
        row.proposed_title = proposed.text if (proposed := proposal(entry)) else None
        return row
    except CatError as error:
        return Listed(entry.slug, entry.slug, entry.kind, problem=str(error))


def _counts(entry: Entry) -> dict[str, int]:
    counts = {
        "sections": None if entry.is_deck else len(entry.sections),
        "slides" if entry.is_deck else "pages": entry.source.get("pages"),
        "words": sum(section.n_words for section in entry.sections),
        "sheets": entry.description.get("n_sheets"),
        "files": entry.description.get("n_files"),
    }
    return {name: number for name, number in counts.items() if number and isinstance(number, int)}


def _recall(library: Library) -> Remembered:
    try:
        return msgspec.json.decode((library.path / CACHES / FILE).read_bytes(), type=Remembered)
    except (OSError, UnicodeError, msgspec.DecodeError):
        return {}


def _remember(library: Library, rows: Remembered) -> None:
    """In a read-only library, or while a search holds the caches, nothing is remembered; that costs only time."""
    with contextlib.suppress(OSError), locked(library.cache(FILE).parent, wait=False):
        write_atomically(library.cache(FILE), msgspec.json.encode(rows), durable=False)
