"""An entry's full text, laid out in parts with the source's pages marked. Never made for a withheld entry."""

import math
import re
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from cat.browse.pieces import pieces
from cat.browse.places import Places
from cat.browse.texts import holds_heading, own_heading, source_text, with_paths
from cat.browse.viewer.drawing import Region
from cat.browse.viewer.figures import Figures
from cat.browse.viewer.formulas import displayed_formula, with_formulas
from cat.browse.viewer.images import Images
from cat.browse.viewer.markup import Insert, inline
from cat.browse.viewer.rendering import macro, within
from cat.browse.viewer.tables import ShownTable, shown_table, table_html
from cat.entry.content import Content
from cat.entry.entry import SectionInfo
from cat.entry.locations import Location
from cat.entry.structure import UNREAD
from rungs.document.blocks import AnyBlock, Caption, Code, Doubt, Figure, Footnote, Formula, ListItem, Origin, Table
from rungs.document.marking import plain_text

PART_CHARACTERS = 250_000
"""About 100 pages, which a phone lays out at once."""
OPENING_CHARACTERS = 420
DEEPEST_ITEM = 5
LONGEST_BLOCK = 20_000
LINES_BETWEEN_MARKS = 5

_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*", re.I)


class Stretch(Struct):
    """A section, or as much of it as lies in one part."""

    info: SectionInfo
    depth: int
    folio: str
    """The mark of the page that it starts on."""
    title: str
    """Its heading, as HTML."""
    cited: str
    """Its heading in a citation: empty where ingest made it up."""
    continued: bool = False
    html: list[str] = []
    absence: str | None = None
    """Why there is no text, if there is none."""


class Part(Struct):
    number: int
    stretches: list[Stretch] = []
    is_last: bool = False


class Held(Struct):
    """What a part holds, by which static/text.js takes an address to the right one."""

    ids: list[str] = []
    resumes_at: int | None = None
    """The page, cell or line at which its first section goes on from the part before."""


class SectionText(Struct):
    href: str
    opening: str = ""
    """A little more than OPENING_CHARACTERS, if it has that many."""
    absence: str | None = None


def file_of(part: int) -> str:
    return "text.html" if part == 1 else f"text-{part}.html"


class FullText:
    """`parts()` reads the entry, one part in memory at a time, and fills in the other attributes."""

    def __init__(self, content: Content, places: Places, figures: Figures, images: Images, with_pages: bool) -> None:
        self._content, self._places, self._figures, self._images = content, places, figures, images
        self._with_boxes = with_pages and images.has_boxes
        self.sections: dict[str, SectionText] = {}
        self.pages: dict[int, str] = {}
        """Where each page's text starts."""
        self.held = [Held()]
        self.tables: list[ShownTable] = []
        self.table_ids: set[str] = set()
        self.doubts: dict[Doubt, str] = {}
        """Where each is explained."""
        language = (record := places.entry.record) and record.language
        self.language = language if language and _LANGUAGE_TAG.fullmatch(language) else None
        self._part, self._size, self._anchors = Part(1), 0, 0
        self._at = Location("section")
        self._cropped: set[Region] = set()

    def parts(self) -> Iterator[Part]:
        sections = self._places.entry.sections
        # In a document without pages, a picture's page is its section's position.
        next_pages = [*(one.page_start or position for position, one in enumerate(sections[1:], 2)), math.inf]
        for (section, path), next_page in zip(with_paths(self._places.entry), next_pages, strict=False):
            if self._size >= PART_CHARACTERS:
                yield self._finish_part(None)
            yield from self._section(section, len(path) - 1)
            self._part.stretches[-1].html += [macro("unplaced", one) for one in self._figures.unplaced(next_page)]
        self._part.is_last = True
        if self._part.stretches:
            yield self._part

    def _finish_part(self, resumes_at: int | None) -> Part:
        finished, self._part, self._size = self._part, Part(self._part.number + 1), 0
        self.held.append(Held([], resumes_at))
        return finished

    def _href(self, anchor: str) -> str:
        self.held[-1].ids.append(anchor)
        return f"{file_of(self._part.number)}#{quote(anchor)}"

    def _new_anchor(self, kind: str) -> tuple[str, str]:
        """An id, and the address that leads to it."""
        self._anchors += 1
        return (anchor := f"{kind}-{self._anchors}"), self._href(anchor)

    def _open(self, section: SectionInfo, depth: int, location: Location, continued: bool = False) -> Stretch:
        folio = self._folio(location, section.id)
        title = with_formulas(section.heading.strip() or "(untitled)")
        self._part.stretches.append(stretch := Stretch(section, depth, folio, title, own_heading(section), continued))
        self.sections.setdefault(section.id, SectionText(self._href(section.id)))
        self._size += len(folio) + len(title)
        return stretch

    def _section(self, section: SectionInfo, depth: int) -> Iterator[Part]:
        stretch = self._open(section, depth, self._content.locator.heading(section))
        text, is_first = self.sections[section.id], True
        for blocks in self._content.stretches(section, source_text(self._places.entry, section), printed_tables=True):
            if is_first and holds_heading(section, blocks):
                stretch.title = inline(blocks[0].text, blocks[0].marks) or stretch.title
                blocks = blocks[1:]
            is_first = False
            for block, caption in _with_captions(list(self._in_pieces(section, blocks))):
                if self._size >= PART_CHARACTERS and (turn := self._turn_before(section, block)):
                    yield self._finish_part(_number(turn))
                    stretch = self._open(section, depth, turn, continued=True)
                self._add(stretch, block, caption)
                if len(text.opening) <= OPENING_CHARACTERS and (words := caption or block).kind != "figure":
                    opening = plain_text(words, 0, 2 * OPENING_CHARACTERS).replace("\t", " · ")
                    text.opening = " ".join([text.opening, *opening.split()]).strip()
        if not stretch.html:
            text.absence = stretch.absence = self._absence(section)

    def _turn_before(self, section: SectionInfo, block: AnyBlock) -> Location | None:
        """A long section is cut only where an address can tell its two sides apart."""
        location = self._content.locate(section, block)
        return location if (_number(location) or 0) > (_number(self._at) or 0) else None

    def _absence(self, section: SectionInfo) -> str:
        stored = self._places.entry.text(section)
        if stored is None:
            return "(its text file is missing)"
        return "(its text could not be read)" if stored.strip() == UNREAD else "(no content carried)"

    def _folio(self, location: Location, heading: str | None = None) -> str:
        """The label is drawn by the style sheet, so that it is not copied or found with the words around it."""
        self._at, number = location, _number(location)
        attributes = f' data-at="{number}"' if number is not None else ""
        if location.unit == "line" and heading is None:
            return f'<span class="folio"{attributes}></span>'
        anchor = f"at-{location.unit}-{location.page}"
        if location.page is not None and location.page not in self.pages:
            self.pages[location.page] = self._href(anchor)
            attributes += f' id="{anchor}"'
        place = escape(within(location))
        action = f"Cite this heading{place and ', '}{place}" if heading else f"Cite {place}"
        return (
            f'<a class="folio" href="#{quote(heading or anchor)}"{attributes} data-label="{escape(_label(location))}" '
            f'data-place="{place}" title="{action}"></a>'
        )

    def _inserts(self, section: SectionInfo, block: AnyBlock) -> list[Insert]:
        """A mark wherever the page turns, and if pages can be opened, the box of each printed line."""
        if section.file is not None or not block.origins:
            location = self._content.locate(section, block)
            is_new = (_number(location), location.page_end) != (_number(self._at), self._at.page_end)
            return ([(0, self._folio(location))] if is_new else []) + self._line_marks(section, block)
        inserts = []
        for origin in block.origins if self._at.unit != "section" else ():
            if origin.page is not None and (origin.page != self._at.page or self._at.page_end):
                inserts.append((origin.offset, self._folio(self._content.locate(section, block, origin.offset))))
            if self._with_boxes and origin.box:
                box = " ".join(f"{edge:.0f}" for edge in origin.box)
                inserts.append((origin.offset, f'<i data-box="{origin.page} {box}"></i>'))
        return inserts

    def _line_marks(self, section: SectionInfo, block: AnyBlock) -> list[Insert]:
        """Within a block of a text file. The browser counts the lines between two, except in a table."""
        if section.file is None or isinstance(block, Figure | Formula):
            return []
        ends = [found.end() for found in re.finditer("\n", block.text)]
        marked = ends if isinstance(block, Table) else ends[LINES_BETWEEN_MARKS - 1 :: LINES_BETWEEN_MARKS]
        return [(offset, self._folio(self._content.locate(section, block, offset))) for offset in marked]

    def _in_pieces(self, section: SectionInfo, blocks: list[AnyBlock]) -> Iterator[AnyBlock]:
        """A plain text file is one block, however long, and a part can end only between blocks."""
        for block in blocks:
            if not (section.file and isinstance(block, Code) and len(block.text) > LONGEST_BLOCK):
                yield block
                continue
            for start, end in pieces(block.text, LONGEST_BLOCK):
                origin = Origin(0, None, self._content.locate(section, block, start).line)
                yield replace(block, text=block.text[start:end], origins=[origin])

    def _add(self, stretch: Stretch, block: AnyBlock, caption: Caption | None) -> None:
        """A page mark at a block's start stands before the block, where no scrolling box can clip it."""
        inserts = self._inserts(stretch.info, block)
        lead = inserts.pop(0)[1] if inserts and not inserts[0][0] and "folio" in inserts[0][1] else ""
        html = self._block(stretch, block, caption, inserts)
        if doubts := list(dict.fromkeys(block.doubts + (caption.doubts if caption else []))):
            html = self._doubted(html, doubts)
        elif isinstance(block, ListItem) and stretch.html and stretch.html[-1].endswith("</ul>"):
            stretch.html[-1] = stretch.html[-1].removesuffix("</ul>")
            lead, html = "", html.removeprefix("<ul>").replace(">", f">{lead}", 1)
        stretch.html.append(lead + html)
        self._size += len(block.text)

    def _block(self, stretch: Stretch, block: AnyBlock, caption: Caption | None, inserts: list[Insert]) -> str:
        if isinstance(block, Table):
            return self._table(stretch, block, inserts)
        if isinstance(block, Formula):
            return "".join(html for _, html in inserts) + displayed_formula(block.text)
        if isinstance(block, Figure):
            anchor, href = self._new_anchor("figure")
            figure = self._figures.in_text(block, self._at.page, href)
            words = caption and inline(caption.text, caption.marks, self._inserts(stretch.info, caption))
            return macro("figure_in_text", figure, anchor, "".join(html for _, html in inserts), words)
        return _prose(block, inline(block.text, block.marks, inserts))

    def _table(self, stretch: Stretch, table: Table, inserts: list[Insert]) -> str:
        anchor, href = self._new_anchor("table")
        first = self._content.locate(stretch.info, table)
        paged = first.unit == "page" and len(table.pages) > 1
        place = self._places.page(table.pages[0], table.pages[-1]) if paged else first
        shown = shown_table(table, stretch.info.heading, first.page, within(place), href)
        self.tables += [] if table.continues else [shown]
        self.table_ids.add(table.id or "")
        return f'<div id="{anchor}">{table_html(table, shown.name, inserts)}</div>'

    def _doubted(self, html: str, doubts: list[Doubt]) -> str:
        """Every block that a doubt touches is marked. The first has the reason and the crop."""
        notes = []
        for doubt in doubts:
            if doubt not in self.doubts:
                anchor, self.doubts[doubt] = self._new_anchor("doubt")
                region = self._images.doubted(doubt)
                notes.append((anchor, doubt, None if region in self._cropped else self._images.drawn.get(region)))
                self._cropped.add(region)
        return macro("doubtful", html, "; ".join(doubt.reason.rstrip(".") for doubt in doubts), notes)


def _with_captions(blocks: list[AnyBlock]) -> Iterator[tuple[AnyBlock, Caption | None]]:
    """A figure takes the caption that is its own."""
    taken = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block is not taken:
            taken = (
                following if isinstance(block, Figure) and block.caption and isinstance(following, Caption) else None
            )
            yield block, taken


def _prose(block: AnyBlock, words: str) -> str:
    if isinstance(block, ListItem):
        aside, marker = (" aside", "•") if block.marker == "-" else ("", escape(block.marker))
        depth = min(block.depth, DEEPEST_ITEM)
        item = f'<span class="marker{aside}">{marker}</span> {words}'
        return f'<ul><li class="depth-{depth}" aria-level="{depth + 1}" dir="auto">{item}</li></ul>'
    if isinstance(block, Code):
        return f'<pre class="{"output" if block.language == "output" else "code"}">{words}</pre>'
    if isinstance(block, Footnote):
        return f'<p class="footnote" dir="auto"><sup class="aside">{escape(block.label)}</sup> {words}</p>'
    if block.kind == "paragraph":
        html = f'<p dir="auto">{words}</p>'
        return f"<blockquote>{html}</blockquote>" if getattr(block, "quoted", False) else html
    # The page's outline is the entry's sections, so a heading within one only looks like a heading.
    return f'<p class="{block.kind}" dir="auto">{words}</p>'


def _number(location: Location) -> int | None:
    return location.line if location.unit == "line" else location.page


def _label(location: Location) -> str:
    """Short enough for the margin."""
    if location.unit == "line":
        return f"line {location.line}" if location.line else "cite"
    return within(location).partition(" (")[0].replace("PDF page ", "PDF p. ") or "cite"
