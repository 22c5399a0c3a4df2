"""The drafts that wait for a person."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse, islice

from msgspec import Struct

from cat.entry import datasets, narrative, sidecars
from cat.entry.content import Content
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.pictures import Pictures
from cat.entry.section_file import body, source_hash
from cat.entry.sidecars import KINDS, Kind
from cat.errors import DamagedFileError
from cat.files import sha256
from cat.review.documents import Document, PictureRef
from rungs.document.characters import one_line
from rungs.document.marking import plain_text


class Waiting(Struct):
    """One draft. What costs a file to know is worked out only for those that are shown."""

    library: Library
    entry: Entry
    file: str
    place: str
    holder: Json
    narrative: Json

    @property
    def kind(self) -> Kind:
        return KINDS[self.file]

    @property
    def is_picture(self) -> bool:
        return self.kind in ("image", "figure")

    @property
    def label(self) -> str:
        if self.kind == "summary":
            return f"summary of {self.holder['source'].removeprefix('sections/').removesuffix('.md')}"
        return "dataset narrative" if self.kind == "dataset" else f"description of {self.place}"

    @property
    def author(self) -> str:
        by = self.narrative["drafted_by"]
        return one_line(str(by.get("model") or by["id"]))

    def picture(self) -> PictureRef | None:
        if not self.is_picture or self.place not in (pictures := _pictures(self.entry)).rows:
            return None
        return PictureRef(Document(self.library, self.entry), pictures, self.place)

    def source(self) -> str:
        """What it was written from, for a person to check it against."""
        if self.kind == "dataset":
            return "\n".join(
                f"{sheet['name']}: {', '.join(sheet['headers'])}" for sheet in self.holder.get("sheets", [])
            )
        if picture := self.picture():
            role = self.holder.get("role", "figure")
            return "\n".join([f"The picture {picture.place}. Its role: {role}.", *picture.captions])
        section = next((one for one in self.entry.sections if one.path == self.holder.get("source")), None)
        if section is None:
            return "(no longer in the entry)"
        blocks = Content(self.entry).blocks(section)
        return "\n".join([section.heading, *(plain_text(block).replace("\t", " | ") for block in blocks)])

    def is_stale(self) -> bool:
        """A picture's description never is: it stays with its picture, or is set aside."""
        if self.kind == "summary":
            stored = self.entry.read_text(self.holder["source"])
            return stored is None or source_hash(body(stored).strip()) != self.holder["source_hash"]
        return self.kind == "dataset" and datasets.is_stale(self.entry, self.narrative)

    def key(self) -> str:
        """Names these words about this very text or picture."""
        about = _pictures(self.entry).identity(self.place) if self.is_picture else self.holder.get("source_hash")
        place = (self.entry.path, self.place, self.narrative["lang"])
        return sha256(ascii((place, about, narrative.fingerprint(self.narrative))).encode())


def waiting(entries: Iterable[tuple[Library, Entry]], damaged: Callable[[str], None]) -> list[Waiting]:
    """`damaged` is told of each file that cannot be read; the others are still listed."""
    found: list[Waiting] = []
    for library, entry in entries:
        for name in KINDS:
            try:
                found += waiting_in(library, entry, name)
            except DamagedFileError as error:
                damaged(str(error))
    return found


def first_current(items: list[Waiting], wanted: int) -> list[Waiting]:
    """Stale drafts, which nobody can decide, take only the room that is left."""
    current = list(islice(filterfalse(Waiting.is_stale, items), wanted))
    return current + list(islice(filter(Waiting.is_stale, items), wanted - len(current)))


def waiting_in(library: Library, entry: Entry, name: str) -> Iterator[Waiting]:
    # Most files hold no draft, and need not be parsed to tell.
    if b'"draft"' in (entry.read(name) or b""):
        for place, holder in sidecars.holders(name, sidecars.load(entry, name)).items():
            for one in narrative.written(holder.get("narrative")):
                if one["state"] == "draft":
                    yield Waiting(library, entry, name, place, holder, one)


@lru_cache(maxsize=1)
def _pictures(entry: Entry) -> Pictures:
    """An entry's drafts stand together in the queue."""
    return Pictures(entry)
