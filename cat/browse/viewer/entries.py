"""Everything that the site holds for each entry of one library."""

import contextlib
from collections.abc import Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from urllib.parse import quote

import jinja2
import msgspec
from msgspec import Struct

from cat.browse import keywords
from cat.browse.links import End, Links
from cat.browse.listing import listed
from cat.browse.texts import DAMAGE, damaged_records, missing_text
from cat.browse.viewer import facts
from cat.browse.viewer.drawing import PagePictures
from cat.browse.viewer.index import Passage
from cat.browse.viewer.panel import Panel
from cat.browse.viewer.publishing import Files
from cat.browse.viewer.rendering import HOME, folder_of, render
from cat.browse.viewer.withholding import notice
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.files import dump_json, shown
from cat.workers.pool import Pool

_TEMPLATES = {"tabular": "dataset.html", "archive": "archive.html", "referenced": "referenced.html"}
_DAMAGE: tuple[type[Exception], ...] = (CatError, *DAMAGE, ValueError, jinja2.UndefinedError)


class Card(Struct):
    """An entry on the library page."""

    slug: str
    title: str
    kind: str
    withheld: bool
    authors: str | None = None
    counts: dict[str, int] = {}
    keywords: list[Json] = []


class Built(Struct):
    card: Card
    files: Files = {}
    passages: list[Passage] = []
    problems: list[str] = []
    notes: list[str] = []
    needs_source: bool = False
    """Some of its figures are not shown for want of its source."""


class Shelf:
    def __init__(self, library: Library, site: str, pool: Pool | None) -> None:
        """Without a `pool` to render them, no source's pages are shown."""
        self._library, self._site = library, site
        self._pages = PagePictures(library, pool) if pool else None
        self._withheld, self._links = Withheld(library), Links(library)
        self.paths = [entry.path for entry in library.entries()]
        self._by_slug = {path.name: path for path in self.paths}
        self._title = cache(lambda slug: listed(Entry(self._by_slug[slug])).title)

    def build(self) -> Iterator[Built]:
        """A damaged entry must not stop the others, or what was withheld since the last build would stay published."""
        for entry in map(Entry, self.paths):
            try:
                yield self._entry(entry)
            except _DAMAGE as error:
                yield self._damaged(entry, error)

    def _damaged(self, entry: Entry, error: Exception) -> Built:
        card = Card(entry.slug, entry.slug, "Damaged", self._withheld.covers(entry))
        page = render("damaged.html", site=self._site, root="../../", card=card)
        problem = str(error) if isinstance(error, CatError) else f"{shown(entry.path)}: {damaged_records(entry)}"
        return Built(card, {f"{folder_of(entry.slug)}/{HOME}": page}, problems=[problem])

    def _entry(self, entry: Entry) -> Built:
        withheld = notice(self._withheld.items(entry))
        card = Card(entry.slug, entry.title, facts.kind_name(entry), bool(withheld), facts.authors(entry))
        card.counts = listed(entry).counts
        page = partial(render, site=self._site, root="../../", card=card, withheld=withheld)
        main_page = partial(
            page,
            described=entry.description,
            description=facts.description(entry),
            particulars=facts.particulars(entry),
            verdicts=facts.verdicts(entry, card.withheld),
            refers_to=self._links.refers_to(entry.slug),
            referred_to_by=self._links.referred_to_by(entry.slug),
            title_of=self._title,
            address_of=_address,
        )
        built, files = Built(card), dict[str, bytes | Path]()
        if entry.kind == "paged":
            panel = self._panel(entry, built)
            files = {HOME: main_page("document.html", panel=panel)} | panel.exhibits.files | _text_pages(panel, page)
        else:
            files[HOME] = main_page(_TEMPLATES.get(entry.kind, "entry.html"))
            built.passages += _record_passages(entry, card.withheld)
        built.files |= {f"{folder_of(entry.slug)}/{name}": content for name, content in files.items()}
        built.passages.insert(0, _own_passage(entry, card))
        return built

    def _panel(self, entry: Entry, built: Built) -> Panel:
        panel = Panel(entry, built.card.withheld, self._keywords(entry))
        built.card.keywords = panel.document.get("keywords", [])
        built.passages += panel.passages()
        built.files[f"assets/library/entries/{entry.slug}.doc.json"] = dump_json(panel.document)
        if missing := missing_text(entry):
            built.notes.append(f"{shown(entry.path)}: {missing}")
        if self._pages and (wanted := sorted(panel.exhibits.unpictured)):
            found = self._pages.of(entry, wanted)
            built.needs_source = len(found) < len(wanted)
            for page, picture in sorted(found.items()):
                if isinstance(picture, bytes):
                    panel.exhibits.show_page(page, picture)
                else:
                    built.problems.append(f"{shown(entry.path)}: page {page} could not be drawn: {picture.reason}")
        return panel

    def _keywords(self, entry: Entry) -> Json | None:
        stored: Json | None = entry.json(keywords.KEYWORDS, Json)
        return stored or msgspec.json.decode(self._missing_keywords.get(entry.slug, b"null"))

    @cached_property
    def _missing_keywords(self) -> dict[str, bytes]:
        """Worked out for the entries that have no file of them. Encoded, they take a tenth of the memory."""
        missing = {}
        with contextlib.suppress(*_DAMAGE):
            for entry, found in keywords.compute(self._library):
                if not entry.has(keywords.KEYWORDS):
                    missing[entry.slug] = msgspec.json.encode(found)
        return missing


def _address(end: End) -> str:
    """From one entry's page to the row of a section in another's."""
    return f"../{quote(end.entry)}/{HOME}" + (f"#{quote(end.section)}" if end.section else "")


def _text_pages(panel: Panel, page: partial[bytes]) -> Files:
    if (reading := panel.reading) is None:
        return {}
    bodies = panel.exhibits.in_text(reading)
    return {
        reading.file(number): page("text.html", panel=panel, reading=reading, number=number, part=part, bodies=bodies)
        for number, part in enumerate(reading.parts, 1)
    }


def _own_passage(entry: Entry, card: Card) -> Passage:
    identity = entry.description.get("identity") or {}
    about = [card.authors, identity.get("document_number"), identity.get("publisher")]
    about += [*(one["term"] for one in card.keywords), entry.source.get("file") or entry.slug]
    return Passage(HOME, card.title, "", " · ".join(filter(None, about)), card.kind, opens=True)


def _record_passages(entry: Entry, withheld: bool) -> Iterator[Passage]:
    described = entry.description
    if written := facts.description(entry):
        yield Passage(HOME, "", "", written["text"], f"Description, {written['status']}")
    for sheet in described.get("sheets", []):
        headers = "" if withheld else " | ".join(sheet["headers"])
        yield Passage(f"{HOME}#sheets", sheet["name"], "", headers, "Sheet", opens=True)
    if members := described.get("entries"):
        yield Passage(f"{HOME}#members", "", "", " · ".join(member["path"] for member in members), "Files")
    for row in described.get("outline", []):
        yield Passage(f"{HOME}#outline", row["title"], f"p. {row['page']}" if row["page"] else "", "", "Outline", True)
