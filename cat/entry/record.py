"""What we keep about an entry that its shared formats have no place for."""

from typing import Any

from msgspec import Struct

from rungs.reading import Unread

RECORD = ".ingest.json"
LOCATIONS = ".locations.json"
FURNITURE = ".furniture.json"


class Membership(Struct):
    """The archive that an entry's source was taken from."""

    file: str
    sha256: str
    member: str


class Recipe(Struct):
    """All that decides an entry's content besides its source's bytes."""

    reader: int
    options: dict[str, Any]
    verdicts: str | None = None
    """A digest of the library's image verdicts for this entry."""


class Record(Struct, omit_defaults=True):
    format: int
    recipe: Recipe
    sections: dict[str, str] = {}
    """The SHA-256 of each section file as written, by section id."""
    images: dict[str, str] = {}
    """What identifies each picture, by image id."""
    linked: list[str] = []
    """The ids of pictures that the source only links to."""
    unread: list[Unread] = []
    waived: list[str] = []
    language: str | None = None
    note: str | None = None
    """How a dataset or archive was read; other kinds have structure_note."""
    archive: Membership | None = None


FORMAT = 1
