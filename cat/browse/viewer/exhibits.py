"""An entry's figures and tables, as far as the entry holds them and may show them."""

from collections.abc import Iterator
from itertools import product
from operator import itemgetter

from msgspec import Struct

from cat.browse.places import Places
from cat.browse.texts import caption_line
from cat.browse.viewer.index import Passage
from cat.browse.viewer.markup import caption_start
from cat.browse.viewer.publishing import Files
from cat.browse.viewer.reading import Reading, Shown
from cat.entry import narrative
from cat.entry.entry import Json
from cat.entry.images import IMAGES
from cat.entry.pictures import Pictures, inspection, is_alt_text
from cat.entry.tables import TABLES

# SVG is not among them: opened by itself, it could run a script.
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif", b"RIFF": "webp", b"BM": "bmp"}
_SHOWN_ROLES = ("figure", "undetermined")
_PICTURED = ("figure", "chart")


class Picture(Struct):
    file: str | None
    description: str | None
    state: str | None
    """Whose words the description is, and whether they were reviewed."""


class Plate(Struct):
    """A page's pictures and captions. Which caption is whose was not determined, so they are shown together."""

    page: int
    place: str
    captions: list[Json] = []
    pictures: list[Picture] = []
    lettering: list[str] = []
    """The words that touch the page's drawings."""
    is_whole_page: bool = False


class Table(Struct):
    caption: str | None
    place: str
    section: str | None
    page: int | None
    rows: list[list[str]] | None
    """None if the cells are withheld, or only the caption was found."""


class Exhibits:
    """Of a withheld entry, only the captions."""

    def __init__(self, places: Places, withheld: bool) -> None:
        self._places, self._entry = places, places.entry
        self.files: Files = {}
        self._plates: dict[int, Plate] = {}
        self.unpictured: set[int] = set()
        """The pages with a figure that only the source can show."""
        captions = self._entry.structure.get("figures") or []
        for caption in captions:
            if caption["kind"] != "table":
                self._plate(caption["page"]).captions.append(caption)
        self.pictures_recorded = (self._entry.json(IMAGES, Json) or {}).get("images") is not None
        self.passed_over = 0 if withheld else self._add_pictures(Pictures(self._entry))
        listed = (self._entry.json(TABLES, Json) or {}).get("tables")
        self.tables_recorded = listed is not None
        self.tables = self._tables(listed or [], [one for one in captions if one["kind"] == "table"], withheld)

    @property
    def plates(self) -> list[Plate]:
        return [self._plates[page] for page in sorted(self._plates)]

    def _plate(self, page: int) -> Plate:
        return self._plates.setdefault(page, Plate(page, str(self._places.page(page) or "")))

    def _add_pictures(self, pictures: Pictures) -> int:
        """Return how many are no figures: logos, ornaments, page scans."""
        figures = {key: row for key, row in pictures.rows.items() if row.get("role", "figure") in _SHOWN_ROLES}
        is_pdf = self._entry.source.get("mimetype_sniffed") == "application/pdf"
        for key, row in figures.items():
            plate, written = self._plate(pictures.page(key)), narrative.leading(row.get("narrative"))
            picture = Picture(self._copy(row.get("file")), None, None)
            if written and written["state"] != "rejected":
                picture.description = written["text"]
                picture.state = "The author’s alt text" if is_alt_text(written) else f"Description, {written['state']}"
            if key in pictures.placed or picture.description:
                plate.pictures.append(picture)
            elif not any(one.file for one in plate.pictures):
                labels = pictures.drawings.get(key, {}).get("labels", [])
                plate.lettering = [label["text"] for label in labels if label["intersectsDrawing"]]
            # A verdict can make a figure of a page scan or of furniture, whose bytes were not kept.
            unkept = is_pdf and inspection(row) and not picture.file
            if unkept if key in pictures.placed else _lacks_picture(plate):
                self.unpictured.add(plate.page)
        return len(pictures.rows) - len(figures)

    def _copy(self, name: str | None) -> str | None:
        """Named by what its bytes are, so that no host serves it as anything else."""
        if not name or not (path := self._entry.file(name)).is_file():
            return None
        with path.open("rb") as file:
            start = file.read(4)
        ending = next((ending for signature, ending in _SIGNATURES.items() if start.startswith(signature)), None)
        if ending is None:
            return None
        self.files[published := f"images/{path.stem}.{ending}"] = path
        return published

    def show_page(self, page: int, picture: bytes) -> None:
        self.files[name := f"images/page-{page:03}.png"] = picture
        self._plates[page].is_whole_page = True
        self._plates[page].pictures.insert(0, Picture(name, "The whole page that the figure is on.", "From the source"))

    def _tables(self, listed: list[Json], captions: list[Json], withheld: bool) -> list[Table]:
        tables = []
        for one in listed:
            first, *further = one.get("pages") or [None]
            place = self._places.page(first, max(further, default=None)) if first else None
            if one.get("caption") or not withheld:
                rows = None if withheld else one["rows"]
                tables.append(Table(one.get("caption"), str(place or ""), one.get("section_id"), first, rows))
        named = {(page, _letters(one.get("caption") or "")) for one in listed for page in one.get("pages") or []}
        for caption in captions:
            page, words = caption["page"], _letters(caption["number"] + caption["title"])[:20]
            if not any(abs(page - other) <= 1 and words in text for other, text in named):
                tables.append(Table(caption_line(caption), str(self._places.page(page) or ""), None, page, None))
        return sorted(tables, key=lambda table: table.page or 0)

    def in_text(self, reading: Reading) -> dict[str, list[tuple[str, Plate | None]]]:
        """Each section's HTML in stretches, with the plate that follows each."""
        sections = list(reading.sections.values())
        cuts: dict[str, list[tuple[int, Plate]]] = {key: [] for key in reading.sections}
        for plate in self.plates:
            if sections and any(picture.file for picture in plate.pictures):
                owner, offset = _spot(plate, sections)
                cuts[owner.info.id].append((offset, plate))
        return {key: _stretches(reading.sections[key].html, found) for key, found in cuts.items()}

    def passages(self, with_captions: bool) -> Iterator[Passage]:
        """Captions are wanted where the text that holds them is not searched."""
        for plate in self.plates:
            href = f"index.html#figures-{plate.page}"
            for picture in plate.pictures:
                if picture.description and picture.state:
                    yield Passage(href, "", plate.place, picture.description, picture.state)
            for caption in plate.captions if with_captions else ():
                yield Passage(href, "", plate.place, caption_line(caption), "Caption")
        for position, table in enumerate(self.tables if with_captions else (), 1):
            yield Passage(f"index.html#table-{position}", "", table.place, table.caption or "", "Caption")


def _lacks_picture(plate: Plate) -> bool:
    """Whether its pictures are too few for its figures, so that what is drawn on the page is one of them."""
    captioned = sum(caption["kind"] in _PICTURED for caption in plate.captions)
    return sum(bool(picture.file) for picture in plate.pictures) < max(captioned, 1)


def _spot(plate: Plate, sections: list[Shown]) -> tuple[Shown, int]:
    """Before its caption if that is found, else at the end of the first section on its page."""
    near = [one for one in sections if (one.info.page_start or 0) <= plate.page <= (one.info.page_end or 0)]
    for section, caption in product(near, plate.captions):
        if caption["kind"] in _PICTURED and (offset := caption_start(section.html, caption["title"])) is not None:
            return section, offset
    # In a document without pages, a picture's page is its section's position.
    owner = near[0] if near else sections[min(plate.page, len(sections)) - 1]
    return owner, len(owner.html)


def _stretches(html: str, cuts: list[tuple[int, Plate]]) -> list[tuple[str, Plate | None]]:
    stretches: list[tuple[str, Plate | None]] = []
    start = 0
    for end, plate in sorted(cuts, key=itemgetter(0)):
        stretches.append((html[start:end], plate))
        start = end
    return [*stretches, (html[start:], None)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
