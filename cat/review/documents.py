"""What the queues cover: the entries in a library or staged for one, and their pictures."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from cat.entry import bindings
from cat.entry.entry import UNTITLED, Entry, Json
from cat.entry.figures import ListedFigure
from cat.entry.library import Library
from cat.entry.pictures import Pictures
from cat.entry.staging import Staged, Staging
from cat.entry.successors import followed
from cat.entry.verdicts import Verdicts
from cat.entry.withheld import Withheld
from cat.errors import DamagedFileError
from cat.wording import short
from cat.workspace import Workspace

REQUIREMENT = "image-descriptions"

Shape = TypeVar("Shape")


class Document(Struct):
    library: Library
    promoted: Entry | None
    staged: Staged | None = None

    @property
    def copies(self) -> list[Entry]:
        """The newest first. It is the one that is offered, and whose ids verdicts go by."""
        return [entry for entry in (self.staged and self.staged.entry, self.promoted) if entry]

    @property
    def entry(self) -> Entry:
        return self.copies[0]

    def undescribed(self) -> list["PictureRef"]:
        if self.entry.kind != "paged":
            return []
        pictures, *earlier = copies = [Pictures(entry) for entry in self.copies]
        # A verdict that was written with an editor counts, though no ingest has laid it yet.
        verdicts = Verdicts(self.library)
        bindings.lay(pictures, verdicts, followed(bindings.bind(self.library, verdicts, copies), earlier, pictures))
        return [PictureRef(self, pictures, picture_id) for picture_id in pictures.undescribed()]

    def is_held_up_by(self, undescribed: list["PictureRef"]) -> bool:
        """The gate asks only for placed images, and not once that is waived."""
        waived = record.waived if (record := self.entry.record) else []
        return REQUIREMENT not in waived and any(one.id in one.pictures.placed for one in undescribed)


class PictureRef(Struct, eq=False):
    """Names one of an entry's Pictures: a placed image or a drawn figure."""

    document: Document
    pictures: Pictures
    id: str

    @property
    def name(self) -> str:
        return f"{self.document.entry.slug} {self.id}"

    @property
    def identity(self) -> str:
        return self.pictures.identity(self.id)

    @property
    def row(self) -> Json:
        return self.pictures.rows[self.id]

    @property
    def page(self) -> int:
        return self.pictures.page(self.id)

    @property
    def place(self) -> str:
        """Where to look for it. In a document without pages, `page` is only its section's position."""
        entry = self.pictures.entry
        if entry.sections and entry.sections[0].page_start is None:
            own = entry.sections[self.page - 1 : self.page]
            return f"under “{short(own[0].heading)}”" if own and own[0].id not in UNTITLED else "in the text"
        return f"on {'slide' if entry.is_deck else 'page'} {self.page}"

    @property
    def figure(self) -> ListedFigure | None:
        return self.pictures.figures.get(self.id)

    @property
    def share_of_page(self) -> float | None:
        """None where it is not known, or the picture is only a part of its figure."""
        if self.figure and not self.figure.whole:
            return None
        share: float | None = self.row.get("basis", {}).get("coverage")
        return share

    @property
    def stored_file(self) -> Path | None:
        name, entry = self.row.get("file"), self.pictures.entry
        return entry.file(name) if name and entry.has(name) else None

    @property
    def caption(self) -> str | None:
        """One that is known to be its own."""
        return self.figure.caption if self.figure else None

    @property
    def captions(self) -> list[str]:
        """Its own, or where its box is not known, all those on its page."""
        if self.figure:
            return [self.caption] if self.caption else []
        if drawing := self.pictures.drawings.get(self.id):
            return self._typed(drawing.get("captionCandidates", []), list[str])
        listed = self._typed(self.pictures.entry.structure.get("figures") or [], list[_Caption])
        own = (one for one in listed if one.page == self.page and one.kind != "table")
        return [f"{one.kind.capitalize()} {one.number}. {one.title}" for one in own]

    def _typed(self, content: object, shape: type[Shape]) -> Shape:
        try:
            return msgspec.convert(content, shape)
        except msgspec.ValidationError as error:
            raise DamagedFileError(
                f"{self.name}: its captions are damaged ({error}); restore the entry from git"
            ) from None


class _Caption(Struct):
    kind: str
    page: int
    number: str
    title: str


def sendable(found: list[Document], send_withheld: bool, tell: Callable[[str], None]) -> list[Document]:
    """Those whose text may go to a model or an agent."""
    if send_withheld:
        return found
    lists = {library: Withheld(library) for library in {one.library for one in found}}
    allowed = [one for one in found if not any(map(lists[one.library].covers, one.copies))]
    if kept_back := len(found) - len(allowed):
        tell(f"withheld entries were not sent ({kept_back}); --send-withheld would send them")
    return allowed


def documents(
    workspace: Workspace, staging: Staging, library: Path | None = None, slug: str | None = None
) -> list[Document]:
    """Staged ones first, since their promotion waits on them."""
    only = workspace.library(library) if library else None
    waiting = filter(None, [staging.find(slug)]) if slug and "/" not in slug else staging.entries()
    staged = []
    for one in (one for one in waiting if slug in (None, one.entry.slug)):
        if not only:
            staging.check_admitted(one, workspace.root)
        if (home := workspace.library(one.library)) == (only or home):
            staged.append(Document(home, home.find(one.entry.slug), one))
    if staged and (slug or (only and not only.path.is_dir())):
        return staged
    promoted = workspace.entries([slug] if slug else [], library)
    newer = {(document.library, document.entry.slug) for document in staged}
    return staged + [Document(home, entry) for home, entry in promoted if (home, entry.slug) not in newer]
