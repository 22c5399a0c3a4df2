"""Which document an entry is, whatever becomes of its name and its bytes. Kept in the entry, and so in git."""

import contextlib
from typing import Literal

from msgspec import Struct

from cat.entry.entry import Entry
from cat.errors import DamagedFileError
from cat.files import sha256

IDENTITY = ".identity.json"
ID_DIGITS = 16

SourceState = Literal["current", "out-of-date", "gone"]


class Identity(Struct, omit_defaults=True):
    id: str
    editions: list[str]
    """The digest of each edition of the source, the entry's own last."""
    path: str | None = None
    """Where the source is kept, as `cat.entry.sources` spells it."""
    state: SourceState = "current"
    """As the last ingest of its folder found it."""
    copies: list[str] = []
    """Other paths that held the same bytes."""
    derived_from: list[str] = []
    """The digests of the documents that it was expanded or copied from."""
    released: bool = False
    """A person chose to publish it although its licence reserves all rights."""

    @property
    def digest(self) -> str:
        return self.editions[-1] if self.editions else ""

    @property
    def lineage(self) -> list[str]:
        return self.editions + self.derived_from


def new_id(slug: str, digest: str) -> str:
    """The same on every branch and machine that ingests the same file."""
    return sha256(f"{slug} {digest}".encode())[:ID_DIGITS]


def stored(entry: Entry) -> Identity | None:
    """None in an entry of an earlier release or another tool."""
    found: Identity | None = entry.json(IDENTITY, Identity)
    return found


def of(entry: Entry) -> Identity:
    return stored(entry) or implied(entry)


def implied(entry: Entry) -> Identity:
    """The identity that an entry without one is given when it is next written."""
    digest, containers = "", []
    with contextlib.suppress(DamagedFileError):
        digest = entry.source.get("sha256") or ""
    with contextlib.suppress(DamagedFileError):
        containers = [record.archive.sha256] if (record := entry.record) and record.archive else []
    return Identity(new_id(entry.slug, digest), [digest] if digest else [], derived_from=containers)


def write(entry: Entry, identity: Identity) -> None:
    entry.write_json(IDENTITY, identity, durable=False)


def ending_in(editions: list[str], digest: str) -> list[str]:
    return [*(one for one in editions if one != digest), *filter(None, [digest])]


def succeeding(earlier: Identity, new: Identity) -> Identity:
    """The identity of an entry that takes the place of `earlier`."""
    return Identity(
        earlier.id,
        ending_in(list(dict.fromkeys(earlier.editions + new.editions)), new.digest),
        new.path,
        copies=[path for path in joined(earlier.copies, new.copies) if path != new.path],
        derived_from=joined(earlier.derived_from, new.derived_from),
        released=earlier.released,
    )


def joined(*digests: list[str]) -> list[str]:
    return sorted(set().union(*digests))
