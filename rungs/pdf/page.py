"""A page as plain data. Every later step works on this, so MuPDF reads each page once."""

from typing import Literal

from msgspec import Struct

from rungs.document.blocks import CellSpan, Doubt, DoubtKind
from rungs.document.marking import plain
from rungs.pdf.picture import Picture
from rungs.reading import Box, Declinable, Declined, Unread

Word = tuple[float, float, float, float, str]
"""A box and its text."""


class Span(Struct, gc=False):
    text: str
    x0: float
    x1: float
    size: float
    font: str
    bold: bool
    italic: bool
    color: int


class Line(Struct, gc=False):
    """Text on one baseline, with the style of most of its characters. Its marks are in it: see document/marking.py."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    size: float
    font: str
    bold: bool = False
    italic: bool = False
    mono: bool = False
    color: int = 0
    block: int = 0
    """Lines that MuPDF or Tesseract grouped share a number; a form field's value has -1."""
    upright: bool = True
    """Runs the way that most of the page does."""
    tag: str = ""
    """In a tagged PDF, the standard name of the heading element that holds the line: Title, H, H1 to H6."""
    spans: tuple[Span, ...] = ()
    """Only where the style changes within the line."""
    gapped: bool = False
    """Joined across a gap too wide for a space, as from a label to its value or a title to its page number."""
    formula: bool = False
    """It stands for a whole displayed formula: its text is one math mark, and its box is the formula's."""

    @property
    def box(self) -> Box:
        return self.x0, self.y0, self.x1, self.y1


class PageTable(Struct):
    box: Box
    rows: list[list[str]]
    row_boxes: list[Box]
    column_edges: list[float]
    strategy: Literal["lines", "text"]
    confidence: float | None = None
    caption: str | None = None
    caption_source: Literal["below", "above", "none"] = "none"
    continues: bool = False
    """The rest of the last table on the page before."""
    repeated_rows: int = 0
    """How many leading rows of a continuation only repeat the header."""
    before: int = 0
    """Index into Page.lines, in reading order, of the line that follows the table."""
    header_rows: int = 1
    spans: list[CellSpan] = []


class TaggedCell(Struct, gc=False):
    box: Box
    """Around its text."""
    is_heading: bool


class PageFigure(Struct, eq=False):
    box: Box
    pictures: list[Picture]
    paths: int
    caption: list[Line]
    lettering: list[Line] = []

    @property
    def caption_text(self) -> str | None:
        return plain(" ".join([line.text for line in self.caption])) or None

    @property
    def is_one_picture(self) -> bool:
        """Whether a picture's own file shows all of it. Four paths are a frame."""
        return len(self.pictures) == 1 and self.paths <= 4 and not self.lettering


class Aside(Struct, gc=False):
    """What the page carries without printing it."""

    kind: Literal["link", "comment"]
    text: str
    box: Box


class Page(Struct):
    """Coordinates are in points from the top left, turned so that most of the text is upright."""

    number: int
    width: float
    height: float
    rotation: int = 0
    lines: list[Line] = []
    """The body. Each step moves its own lines out: tables, then furniture; what is left is put in reading order."""
    drawings: list[Box] = []
    """Rules and rectangles."""
    fills: list[int | None] = []
    """The colour that fills each of `drawings`; None where it is stroked."""
    curves: list[Box] = []
    """Every other path."""
    colours: list[tuple[Box, int]] = []
    """Of every path, filled or stroked."""
    pictures: list[Box] = []
    placed: list[Picture] = []
    """What each of `pictures` shows."""
    tables: list[PageTable] = []
    furniture: list[Line] = []
    unmapped: int = 0
    """How many characters have no Unicode value."""
    has_misstated_fonts: bool = False
    """A bitmap font states a wrong size, by which MuPDF has misjudged the spaces."""
    ocr_reason: str | None = None
    """Why the lines came from OCR, where they did."""
    has_ocr_layer: bool = False
    """The lines are what some earlier program read in the page's scan."""
    hidden: list[Box] = []
    """Where text that does not show was left out."""
    barred: list[str] = []
    """The words that were blacked out, to keep them out of titles and bookmarks too. They are never stored."""
    unread: list[Unread] = []
    asides: list[Aside] = []
    turn: int = 0
    """Degrees clockwise by which the displayed page was turned to make its text upright."""
    figures: list[PageFigure] = []
    doubts: list[Doubt] = []
    declined: list[Declined] = []
    tagged_tables: list[list[list[TaggedCell]]] = []
    """The filled cells in each row of each table that the page's tags state."""

    def doubt(self, kind: DoubtKind, reason: str, box: Box | None = None, flag: str = "") -> None:
        self.doubts.append(Doubt(kind, reason, self.number, box and self.place(box), flag))

    def decline(self, what: Declinable, reason: str, box: Box, text: str = "") -> None:
        self.declined.append(Declined(what, reason, self.number, self.place(box), plain(text)))

    def place(self, box: Box) -> Box:
        """A box of ours as it is recorded: on the displayed page, in whole points."""
        x0, y0, x1, y1 = self.displayed(box)
        return round(x0), round(y0), round(x1), round(y1)

    def set_aside(self, lines: list[Line]) -> None:
        """Move some of the body's lines to the furniture."""
        moved = set(map(id, lines))
        self.furniture += lines
        self.lines = [line for line in self.lines if id(line) not in moved]

    def turn_to(self, turn: int) -> None:
        """Turn what the page already holds to another way up."""
        for _ in range((turn - self.turn) % 360 // 90):
            for line in self.lines:
                line.x0, line.y0, line.x1, line.y1 = self._quarter_turned(line.box)
                line.upright, line.spans = False, ()
            for picture in self.placed:
                picture.box = self._quarter_turned(picture.box)
            for aside in self.asides:
                aside.box = self._quarter_turned(aside.box)
            self.pictures, self.drawings, self.curves = (
                list(map(self._quarter_turned, boxes)) for boxes in (self.pictures, self.drawings, self.curves)
            )
            self.width, self.height = self.height, self.width
        self.turn = turn

    def _quarter_turned(self, box: Box) -> Box:
        return self.height - box[3], box[0], self.height - box[1], box[2]

    def displayed(self, box: Box) -> Box:
        """A box of ours on the page as it is displayed."""
        x0, y0, x1, y1 = box
        match self.turn:
            case 90:
                return y0, self.width - x1, y1, self.width - x0
            case 180:
                return self.width - x1, self.height - y1, self.width - x0, self.height - y0
            case 270:
                return self.height - y1, x0, self.height - y0, x1
        return box
