"""The review queue: links that wait for a person.

It quotes records and documents, and every run makes it again, so it lives among the library's caches and not in git.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from cat.entry.library import Library
from cat.entry.links import QUEUE
from cat.errors import DamagedFileError
from cat.files import write_atomically

Relation = Literal["SAME_AS", "SAME_THING_AS", "REFERS_TO", "SAME_ITEM_AS"]
"""Record to record; mention in a record's text to record; and the two from a document's mention to a definition."""
Source = Literal["records", "documents"]
ODDS, HELD_BACK = "odds beforehand", "held back"
"""The reasons that are about no one field."""
SOURCES: tuple[Source, ...] = ("documents", "records")


class Side(msgspec.Struct, frozen=True, gc=False):
    key: str
    """What decisions know it by. It must not change when its source is read again or reordered."""
    title: str
    details: dict[str, str] = {}
    """Shown beside the other side's, a row for each name."""


class Reason(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    about: str
    finding: str
    bits: float | None = None
    """What it counts for. Each bit doubles the odds."""


class Proposal(msgspec.Struct, frozen=True, gc=False):
    relation: Relation
    left: Side
    right: Side
    confidence: float
    reasons: list[Reason]


def file(library: Library, source: Source) -> Path:
    return library.cache(QUEUE.format(source))


def read(library: Library, source: Source) -> list[Proposal]:
    path = file(library, source)
    try:
        return msgspec.json.Decoder(Proposal).decode_lines(path.read_bytes()) if path.exists() else []
    except msgspec.DecodeError as error:
        raise DamagedFileError(f"{path}: {error}; delete the file and run `cat link:{source}` again") from None


def write(library: Library, source: Source, proposals: Iterable[Proposal]) -> None:
    """Replace what `source` has in the queue. Hold the library's lock."""
    lines = msgspec.json.Encoder().encode_lines(proposals)
    write_atomically(file(library, source), lines)
