"""The one model that every rung fills. Pages, slides and lines count from 1, cells from 0."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rungs.document import tables
from rungs.document.blocks import AnyBlock, Doubt, Origin, Table
from rungs.document.blocks import Box as Box
from rungs.document.doubts import attach
from rungs.document.marking import move_marks_out, plain
from rungs.document.writer import markdown
from rungs.facts import Facts


class Pages(Struct, gc=False):
    start: int
    end: int
    label_start: str | None = None
    label_end: str | None = None


class Slide(Struct):
    number: int
    titled: bool
    """Whether the title is the slide's own title placeholder."""
    hidden: bool = False


class Cells(Struct):
    start: int
    end: int
    code_cells: int


class Lines(Struct):
    file: str
    start: int
    end: int


class Section(Struct):
    title: str
    """It may be given with marks in it, and is kept as `marking.plain` spells them."""
    blocks: list[AnyBlock]
    place: Pages | Slide | Cells | Lines | None = None
    unit: Literal["heading", "front-matter", "document", "page", "slide", "file"] = "heading"
    level: int = 1
    number: str | None = None
    title_origins: list[Origin] = []
    """Where the heading is printed, if it is left out of the blocks."""

    def __post_init__(self) -> None:
        self.title = plain(self.title)
        for block in self.blocks:
            move_marks_out(block)

    @property
    def text(self) -> str:
        """As Markdown, with no files for its figures."""
        return markdown(self.blocks)


class Placement(Struct, gc=False):
    page: int
    """The page or slide; in a document without pages, the section's position, from 1."""
    coverage: float | None = None
    """The share of the page's area, where the format says."""
    images_on_page: int = 1


class Image(Struct):
    """One distinct picture, with every place where it is shown."""

    digest: str
    """Hex SHA-256 that identifies the picture, whether or not its bytes are kept."""
    extension: str
    placements: list[Placement]
    role: Literal["figure", "page-scan", "chrome", "undetermined"] = "figure"
    stored: Path | None = None
    """From Request.keep_image; None where the bytes are not wanted or not in the file."""
    alt: str | None = None
    """A description that the author wrote, never an editor's automatic caption or a file name."""
    decorative: bool = False
    """Marked so by the author."""
    linked: bool = False
    """Shown from an address, so the source holds no bytes to look at."""


class WholeTable(Struct):
    """A table with the parts that continue it in later sections."""

    section: int
    """Index into Reading.sections."""
    parts: list[Table]

    @property
    def rows(self) -> tables.Rows:
        """As plain text, with the header once."""
        return tables.plain_rows(tables.marked_rows(self.joined))

    @property
    def pages(self) -> list[int]:
        return sorted({page for part in self.parts for page in part.pages})

    @property
    def caption(self) -> str | None:
        return self.parts[0].caption and plain(self.parts[0].caption)

    @property
    def joined(self) -> Table:
        """As one block, without origins."""
        first, *rest = self.parts
        if not rest:
            return replace(first, origins=[], doubts=[])
        rows, spans = tables.marked_rows(first), list(first.spans)
        for part in rest:
            shift = len(rows) - part.header_rows
            spans += [replace(span, row=span.row + shift) for span in part.spans if span.row >= part.header_rows]
            rows += tables.marked_rows(part)[part.header_rows :]
        whole = replace(first, text=Table.of(rows).text, marks=[], origins=[], doubts=[], spans=spans)
        move_marks_out(whole)
        return whole


Declinable = Literal["table", "heading", "figure", "formula"]


class Declined(Struct, gc=False):
    """Why something that looked like a table or a heading was not taken for one."""

    what: Declinable
    reason: str
    page: int
    box: Box | None = None
    text: str = ""


class Unread(Struct, omit_defaults=True):
    """A page, shape, sheet or member that could not be read."""

    where: str
    why: str
    coverage: Literal["unmet", "not-derivable"] | None = None
    """For a page with ink and no text: unmet if OCR was wanted and failed, not derivable if it was turned off."""


class Furniture(Struct, array_like=True, gc=False):
    """A running head, footer or page number that was moved out of the body."""

    page: int
    text: str
    box: Box


class Reading(Struct):
    facts: Facts
    """What only this kind of source has; its type says which rung read it."""
    sections: Sequence[Section] = []
    title: str | None = None
    """What the source calls itself, in its own metadata or top heading. Never a guess from its first page."""
    language: str | None = None
    """BCP 47, where the source declares one."""
    note: str | None = None
    """How the source was divided, and what was left out on purpose."""
    images: list[Image] = []
    images_undetermined: str | None = None
    """Why the pictures cannot be listed, where they cannot."""
    unread: list[Unread] = []
    furniture: list[Furniture] = []
    doubts: list[Doubt] = []
    """A rung lists here those that it knows by page and box, and puts any other on its block."""
    declined: list[Declined] = []
    headings_inferred: bool = False
    """Of a document without pages, whose author marked none."""

    @property
    def blocks(self) -> Iterator[AnyBlock]:
        return (block for section in self.sections for block in section.blocks)

    @property
    def tables(self) -> list[WholeTable]:
        found: list[WholeTable] = []
        for index, section in enumerate(self.sections):
            for block in section.blocks:
                if isinstance(block, Table) and block.continues and found:
                    found[-1].parts.append(block)
                elif isinstance(block, Table):
                    found.append(WholeTable(index, [block]))
        return found

    def share_doubts(self) -> None:
        """Afterwards `doubts` lists them all, and each block holds those that touch it."""
        own = [doubt for block in self.blocks for doubt in block.doubts]
        attach(self.doubts, self.blocks)
        self.doubts = sorted(dict.fromkeys(self.doubts + own), key=lambda doubt: doubt.page or 0)
