"""What browsing reads of an entry's marker file, whichever kind of entry it is, as typed records."""

from typing import Any

import msgspec
from msgspec import Struct

from cat.entry.entry import Entry
from cat.errors import DamagedFileError
from cat.files import shown
from rungs.facts import SheetTable


class ListedCaption(Struct):
    kind: str
    number: str
    title: str
    page: int

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} {self.number}. {self.title}".strip()


class Sheet(Struct):
    name: str
    headers: list[str]
    rows: int | None = None
    columns: int | None = None
    tables: list[SheetTable] = []
    """Where it has several."""


class Member(Struct):
    path: str
    bytes: int | None = None


class Clause(Struct):
    title: str
    level: int
    page: int | None = None


class NotHeld(Struct):
    why: str


class Described(Struct):
    figures: list[ListedCaption] = []
    sheets: list[Sheet] = []
    entries: list[Member] = []
    outline: list[Clause] = []
    identity: dict[str, Any] = {}
    withheld: NotHeld | None = None
    structure_note: str | None = None


def described(entry: Entry) -> Described:
    try:
        return msgspec.convert(entry.description, Described)
    except msgspec.ValidationError as error:
        raise DamagedFileError(f"{shown(entry.path)}/{entry.marker}: {error}; restore it from git") from None
