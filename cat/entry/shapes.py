"""The fields of an entry's files that commands rely on.

The gate checks whole files against their schemas, which is too slow for every read. These are checked on reading,
so that a file that a hand edit or a merge has bent is named, and not tripped over.
"""

from typing import Any

import msgspec
from msgspec import Struct


class Source(Struct):
    file: str | None = None
    sha256: str | None = None


class Docinfo(Struct, rename="pascal"):
    title: str | None = None


class Titled(Struct):
    title: str | None = None


class Metadata(Titled):
    docinfo: Docinfo | None = None
    title_correction: Titled | None = None
    arxiv: dict[str, Any] | None = None


class Page(Struct):
    physical: int
    label: str | None


class Sheet(Struct):
    name: str
    headers: list[str]


class Member(Struct):
    path: str


class Description(Struct):
    """The marker file, of any kind of entry."""

    source: Source | None = None
    archive: Source | None = None
    metadata: Metadata | None = None
    identity: Titled = msgspec.field(default_factory=Titled)
    pages: list[Page] = []
    sheets: list[Sheet] = []
    entries: list[Member] = []
    structure_note: str | None = None
    toc_undetermined_reason: str | None = None
    figures: list[dict[str, Any]] = []


class Manifest(Titled):
    meta: dict[str, Any] | None = None
    licence_record: dict[str, Any] | None = msgspec.field(name="licenceRecord", default=None)


class Table(Struct):
    id: str
    section_id: str | None
    rows: list[list[Any]]


class Tables(Struct):
    tables: list[Table] | None = None


class OnPage(Struct):
    page: int


class VectorLabels(Struct):
    pages: list[OnPage] | None = None
