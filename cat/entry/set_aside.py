"""The dot-file for authored work that has no place in its entry any more. It only ever grows."""

import base64
from typing import Literal

import msgspec
from msgspec import Struct

from cat.entry import pictures
from cat.entry.entry import Entry, Json

SET_ASIDE = ".set-aside.json"
GONE = "what it was written about is no longer in the document"
SUPERSEDED = "a newer one took its place"


class Item(Struct, omit_defaults=True):
    kind: Literal["summary", "description", "file"]
    was: str
    """The section, picture or file that it belonged to."""
    why: str
    about: str | None = None
    """The digest of the text or picture that it was written from."""
    content: Json | None = None
    text: str | None = None
    base64: str | None = None
    verbatim: bool = False
    """It holds words or pictures of the source's own."""


class _File(Struct):
    items: list[Item]


class SetAside:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.items: list[Item] = []
        self._held: set[bytes] = set()
        self.extend(read(entry))

    def extend(self, items: list[Item]) -> None:
        for item in items:
            # Ids shift between editions, so only a file is told apart by its name.
            key = [item.kind == "file" and item.was, item.why, item.about, item.content, item.text, item.base64]
            if (encoded := msgspec.json.encode(key, order="sorted")) not in self._held:
                self._held.add(encoded)
                self.items.append(item)

    def save(self) -> None:
        if self.items:
            self.entry.write_json(SET_ASIDE, _File(self.items))
        elif self.entry.has(SET_ASIDE):
            self.entry.remove(SET_ASIDE)


def read(entry: Entry) -> list[Item]:
    held: _File | None = entry.json(SET_ASIDE, _File)
    return held.items if held else []


def keep(entry: Entry, items: list[Item]) -> None:
    if items:
        aside = SetAside(entry)
        aside.extend(items)
        aside.save()


def file_item(name: str, data: bytes, why: str, verbatim: bool = False) -> Item:
    try:
        return Item("file", name, why, text=data.decode(), verbatim=verbatim)
    except UnicodeError:
        return Item("file", name, why, base64=base64.b64encode(data).decode(), verbatim=verbatim)


def displaced(before: Json, after: Json | None, identity: str) -> list[Item]:
    """What a picture's record held and no longer does. `after` is None if the picture is gone."""
    why = SUPERSEDED if after else GONE
    kept = {one["text"] for one in pictures.own_narratives(after or {})}
    seen = pictures.inspection(before)
    items = []
    for one in pictures.own_narratives(before):
        if one["text"] not in kept:
            content = {"inspection": seen, "narrative": one}
            items.append(Item("description", before["id"], why, identity, content, verbatim=pictures.is_alt_text(one)))
    if seen and not items and seen["saw"] != (pictures.inspection(after or {}) or {}).get("saw"):
        items.append(Item("description", before["id"], why, identity, {"inspection": seen}))
    return items
