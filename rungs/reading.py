"""The one model that every rung fills. Pages, slides and lines count from 1, cells from 0."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from rungs.facts import Facts

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 in points from the top left of the page as it is displayed."""

TITLE_OFFSET = -1
"""The offset of an Origin that places a heading which is left out of its section's text."""


class Origin(Struct, array_like=True, gc=False):
    """Where a section's text came from, from `offset` (in code points) up to the next Origin."""

    offset: int
    page: int | None
    """The page, slide or notebook cell."""
    line: int | None = None
    """Counted within the page, cell or file. Without a box, later line breaks in the text count on from it."""
    box: Box | None = None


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
    text: str
    """Markdown, without white space at either end."""
    place: Pages | Slide | Cells | Lines | None = None
    unit: Literal["heading", "front-matter", "document", "page", "slide", "file"] = "heading"
    level: int = 1
    number: str | None = None
    origins: list[Origin] = []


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


class Table(Struct):
    """A table that also stands, as `markdown`, in its section's text. The first row is the header."""

    rows: list[list[str]]
    markdown: str
    section: int
    """Index into Reading.sections."""
    pages: list[int] = []
    box: Box | None = None
    column_edges: list[float] = []
    strategy: Literal["lines", "text"] = "lines"
    confidence: float | None = None
    caption: str | None = None
    caption_source: Literal["below", "above", "none"] = "none"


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
    sections: list[Section] = []
    title: str | None = None
    """What the source calls itself, in its own metadata or top heading. Never a guess from its first page."""
    language: str | None = None
    """BCP 47, where the source declares one."""
    note: str | None = None
    """How the source was divided, and what was left out on purpose."""
    images: list[Image] = []
    images_undetermined: str | None = None
    """Why the pictures cannot be listed, where they cannot."""
    tables: list[Table] = []
    unread: list[Unread] = []
    furniture: list[Furniture] = []
