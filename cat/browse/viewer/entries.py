"""Everything that the site holds for each entry of one library."""

import hashlib
import os
import stat
from collections.abc import Callable
from functools import cache, lru_cache, partial

from msgspec import Struct, structs

from cat.browse.listing import listed
from cat.browse.texts import missing_text
from cat.browse.viewer import facts
from cat.browse.viewer.drawing import Drawing
from cat.browse.viewer.images import Images
from cat.browse.viewer.links import LinkTables
from cat.browse.viewer.panel import Panel
from cat.browse.viewer.publishing import Files
from cat.browse.viewer.records import record_of
from cat.browse.viewer.rendering import HOME, folder_of, macro, render, script
from cat.browse.viewer.text import file_of
from cat.browse.viewer.withholding import Notice, notice
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.status import Status, Statuses
from cat.errors import CatError
from cat.files import dump_json, shown
from cat.workers.pool import Pool

VERDICTS_REMEMBERED = 1000

_TEMPLATES = {"tabular": "dataset.html", "archive": "archive.html", "referenced": "referenced.html"}


class Options(Struct, frozen=True):
    title: str = "Library"
    draw: bool = True
    """Crop figures and doubts from the sources."""
    pages: bool = False
    """Publish a picture of every page of each PDF."""


class Card(Struct):
    """What introduces an entry, on the library page and on its own."""

    name: str
    """Of its folder in the site: its slug, unless another entry has that too."""
    title: str
    kind: str
    status: Status
    library: str | None = None
    """Said only where two entries share a slug."""
    file: str | None = None
    proposed_title: str | None = None
    authors: str | None = None
    counts: dict[str, int] = {}
    keywords: list[Json] = []


class Planned(Struct, gc=False):
    """An entry as it is now, before anything of it is read."""

    folder: str
    name: str
    status: Status
    withheld: Notice | None
    shares_slug: bool
    key: bytes = b""
    """Stands for everything that its pages are made from."""
    size: int = 0
    """Of its text, in bytes."""


class Built(Struct, array_like=True, gc=False):
    key: bytes
    title: str
    card: str
    """As HTML."""
    counts: dict[str, int] = {}
    files: Files = {}
    problems: list[str] = []
    notes: list[str] = []
    needs_source: bool = False
    """Some of its pictures are not shown for want of its source."""
    is_damaged: bool = False


class LibraryPages:
    def __init__(self, library: Library, options: Options, pool: Callable[[], Pool]) -> None:
        self._library, self._options, self._pool = library, options, pool
        self._statuses = Statuses(library)
        self.entries = library.entries()
        self._homes: dict[str, tuple[str, str]] = {}
        self._links = LinkTables(library, self._homes)

    def plan(self, names: list[tuple[str, bool]]) -> list[Planned]:
        """`names` has each entry's name in the site, and whether it shares its slug.

        Withholding and the source's state are asked anew each time: they change while the entry's files do not.
        """
        self._homes |= {entry.slug: (entry.folder, name) for entry, (name, _) in zip(self.entries, names, strict=True)}
        stamp, planned = cache(_stamp), []
        for entry, (name, shares_slug) in zip(self.entries, names, strict=True):
            files, size = stamp(entry.folder)
            status = self._statuses.of(entry := Entry(entry.folder))
            withheld = notice(self._statuses.withheld.items(entry)) if status.withheld else None
            one = Planned(entry.folder, name, status, withheld, shares_slug)
            links = self._links.references(entry.slug)
            ends = (end for own in links.values() for link in own for end in (link.source, link.target))
            linked = sorted({self._homes[end.entry] for end in ends})
            made_from = [one, files, links, linked, [stamp(folder) for folder, _ in linked]]
            one.key, one.size = hashlib.blake2b(repr(made_from).encode(), digest_size=16).digest(), size
            planned.append(one)
        return planned

    def build(self, planned: Planned, entry: Entry, store: Callable[[bytes], str]) -> Built:
        """A damaged entry must not stop the others, or what was withheld since the last build would stay published."""
        folder = folder_of(planned.name)
        library = self._library.path.name if planned.shares_slug else None
        card, built = Card(planned.name, entry.slug, "Damaged", planned.status, library), Built(planned.key, "", "")

        def write(name: str, content: bytes) -> None:
            built.files[name if name.startswith("assets/") else f"{folder}/{name}"] = store(content)

        try:
            self._build(entry, planned.withheld, card, built, write)
        except CatError as error:
            card = Card(planned.name, entry.slug, "Damaged", planned.status, library)
            built = Built(planned.key, "", "", problems=[str(error)], is_damaged=True)
            write(HOME, render("damaged.html", site=self._options.title, root="../../", card=card))
        built.title, built.card, built.counts = card.title, macro("card", card), card.counts
        return built

    def _build(
        self, entry: Entry, withheld: Notice | None, card: Card, built: Built, write: Callable[[str, bytes], None]
    ) -> None:
        record, row = record_of(entry), listed(entry)
        card.title, card.kind, card.counts = entry.title, facts.kind_name(entry, record), row.counts
        card.file, card.authors = card.status.file or record.source.file, facts.authors(entry, record)
        # What was only taken for the title may be body text.
        card.proposed_title = None if withheld else row.proposed_title
        page = partial(render, site=self._options.title, root="../../", card=card, withheld=withheld, record=record)
        main_page = partial(
            page,
            description=facts.description(entry),
            particulars=facts.particulars(entry, record),
            verdicts="".join(_verdict(*structs.astuple(one)) for one in facts.verdicts(entry, bool(withheld))),
            links=self._links.shown(entry.slug),
        )
        if entry.kind != "paged":
            write(HOME, main_page(_TEMPLATES.get(entry.kind, "entry.html")))
            return
        drawing = Drawing(self._library, entry, self._pool) if self._options.draw and not withheld else None
        panel = Panel(entry, record, None if withheld else Images(entry, drawing, write), self._options.pages)
        _write_text(panel, page, write)
        document = panel.describe()
        card.keywords = document.get("keywords", [])
        write(f"assets/library/entries/{card.name}.doc.json", dump_json(document))
        write(HOME, main_page("document.html", panel=panel, doc=document))
        if missing := missing_text(entry):
            built.notes.append(f"{shown(entry.path)}: {missing}")
        if drawing:
            built.needs_source, built.problems = drawing.needs_source, drawing.problems


@lru_cache(VERDICTS_REMEMBERED)
def _verdict(name: str, state: str, detail: str) -> str:
    """Most are the same for every entry."""
    return macro("verdict", name, state, detail)


def _write_text(panel: Panel, page: partial[bytes], write: Callable[[str, bytes], None]) -> None:
    sizes = panel.page_sizes()
    has_layout = bool(sizes)
    for part in panel.parts():
        has_layout = has_layout or not part.is_last
        values = {"panel": panel, "part": part, "file_of": file_of, "has_layout": has_layout, "has_pages": bool(sizes)}
        write(file_of(part.number), page("text.html", **values))
    if has_layout and panel.text:
        write("layout.js", script("layoutLoaded", {"parts": panel.text.held, "sizes": sizes}))


def _stamp(folder: str, within: int | None = None) -> tuple[int, int]:
    """A number that changes with any file of the entry, even one edited in place, and the size of its text.

    This is most of a build in which little has changed, so files are named from their open folder.
    """
    changes: list[object] = []
    size = 0
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY, dir_fd=within)
    except OSError:
        return 0, 0
    try:
        for name in os.listdir(descriptor):  # noqa: PTH208 - pathlib takes no open folder
            status = os.lstat(name, dir_fd=descriptor)
            changes += status.st_ino, status.st_ctime_ns
            if stat.S_ISDIR(status.st_mode):
                changes.append(inner := _stamp(name, descriptor))
                size += inner[1]
            elif name.endswith(".md"):
                size += status.st_size
    except FileNotFoundError:
        pass  # It is being written, and will have another stamp next time.
    finally:
        os.close(descriptor)
    return hash(tuple(changes)), size
