"""What the site reads of an entry's files, as typed records. A file that does not fit is a damaged one."""

from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct, field

from cat.browse.records import ListedCaption, Sheet
from cat.entry.entry import Entry, Json
from cat.entry.tables import TABLES
from cat.errors import DamagedFileError
from cat.files import shown

CAPTION_LETTERS = 20
"""Two readings of one caption agree on this much of its start."""


class OpenEntry(Entry):
    """Its pages, the gate and the index all go through the same small files, which are read once."""

    REMEMBERED_BYTES = 100_000

    def __init__(self, folder: str) -> None:
        super().__init__(folder)
        self._files: dict[str, bytes | None] = {}
        self._room = self.REMEMBERED_BYTES

    def read(self, name: str) -> bytes | None:
        if name in self._files:
            return self._files[name]
        content = super().read(name)
        if len(content or b"") <= self._room:
            self._files[name], self._room = content, self._room - len(content or b"")
        return content

    @cached_property
    def manifest(self) -> Json:
        return super().manifest


class ContentsRow(Struct):
    level: int
    title: str
    number: str | None = None
    page: int | None = None
    confidence: float | None = None
    evidence: list[str] | None = None
    source: str | None = None
    page_label: str | None = None


class PageLabel(Struct):
    physical: int
    label: str | None
    source: str | None = None
    confidence: float | None = None


class Caption(ListedCaption):
    confidence: float | None = None
    evidence: list[str] | None = None
    page_label: str | None = None

    def opens(self, printed: str | None) -> bool:
        """Whether `printed` is this caption, as it was read with its figure or table."""
        return _letters(self.number + self.title)[:CAPTION_LETTERS] in _letters(printed or "")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


class Counted(Struct):
    count: int
    items: list[Any] = []


class Diagnostics(Struct):
    toc_inferred_method: str | None = None
    toc_alignment: dict[str, Counted] | None = None
    figure_sequence_gaps: list[str] | None = None
    page_label_conflicts: Counted | None = None


class Source(Struct):
    kind: str | None = None
    file: str | None = None
    bytes: int | None = None
    sha256: str | None = None
    pages: int | None = None
    canonical: str | None = None
    mimetype_sniffed: str | None = None
    text_source: str | None = None


class Identified(Struct):
    id: str | None = None
    status: str | None = None


class Metadata(Struct):
    doi: str | None = None
    arxiv: Identified | None = None


class Member(Struct):
    path: str
    kind: str = "file"
    bytes: int | None = None
    mimetype_sniffed: str | None = None
    mimetype_source: str | None = None
    mtime: str | None = None


class Address(Struct):
    url: str | None = None
    label: str = ""


class Provenance(Struct):
    upstream: Address | None = None


class Materialization(Struct):
    provenance: Provenance | None = None


class NotHeld(Struct):
    what: str
    why: str


class Record(Struct):
    """The marker file, of any kind of entry. A list that was not recorded is None."""

    schema: str = field(default="pdf", name="_schema")
    source: Source = field(default_factory=Source)
    archive: Source | None = None
    metadata: Metadata | None = None
    toc_source: str | None = None
    toc: list[ContentsRow] | None = None
    pages: list[PageLabel] | None = None
    figures: list[Caption] | None = None
    diagnostics: Diagnostics | None = None
    structure_note: str | None = None
    toc_undetermined_reason: str | None = None
    sheets: list[Sheet] | None = None
    format: str | None = None
    entries: list[Member] = []
    identity: dict[str, Any] = {}
    outline: list[ContentsRow] = []
    links: list[Address] = []
    materialization: Materialization | None = None
    withheld: NotHeld | None = None

    @property
    def variant(self) -> str:
        return self.schema.partition("-")[0]

    @property
    def publisher(self) -> str | None:
        """Where a referenced source can be read."""
        provenance = self.materialization.provenance if self.materialization else None
        return provenance.upstream.url if provenance and provenance.upstream else None


def record_of(entry: Entry) -> Record:
    try:
        record = msgspec.convert(entry.description, Record)
    except msgspec.ValidationError as error:
        raise DamagedFileError(f"{shown(entry.path)}/{entry.marker}: {error}; restore it from git") from None
    record.source = record.archive or record.source
    return record


class ListedTable(Struct):
    id: str = ""
    section_id: str | None = None
    caption: str | None = None
    pages: list[int] | None = None
    rows: list[list[str | None]] = []


class _Tables(Struct):
    tables: list[ListedTable] | None = None


def listed_tables(entry: Entry) -> list[ListedTable] | None:
    listed: _Tables = entry.json(TABLES, _Tables) or _Tables()
    return listed.tables
