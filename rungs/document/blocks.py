"""What a section is made of. Every block has plain `text`; its marks and origins hold offsets into that."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from msgspec import Struct

from rungs.document.characters import one_line

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 in points from the top left of the page as it is displayed."""

MarkKind = Literal["sup", "sub", "struck", "math", "code", "note", "link", "image", "strong", "emphasis"]
DoubtKind = Literal["glyph", "formula", "table", "order", "hidden-text", "ocr", "figure", "heading", "text"]


class Origin(Struct, array_like=True, gc=False):
    """Where the text came from, from `offset` (in code points) up to the next Origin."""

    offset: int
    page: int | None
    """The page, slide or notebook cell."""
    line: int | None = None
    """Counted within the page, cell or file. Without a box, later line breaks in the text count on from it."""
    box: Box | None = None


class Mark(Struct, omit_defaults=True, gc=False):
    """A stretch of a block's text that is set apart. The text of a `math` mark is LaTeX; a `note` covers no text."""

    kind: MarkKind
    start: int
    end: int
    target: str = ""
    """A link's or image's address, or a footnote's label."""


class Doubt(Struct, frozen=True, omit_defaults=True):
    """Something that was read and may be wrong, or was left out on purpose."""

    kind: DoubtKind
    reason: str
    """A plain sentence for the user. It never quotes text that the page hides."""
    page: int | None = None
    box: Box | None = None
    """None for the whole page."""
    flag: str = ""
    """A few words to stand in the Markdown before the block, where that would read as something that it is not."""


class Block(Struct, tag_field="kind", omit_defaults=True, kw_only=True):
    """A rung may give `text` with marks in it (see `marking`); they move to `marks` when it joins a Section."""

    marks: list[Mark] = []
    origins: list[Origin] = []
    doubts: list[Doubt] = []
    span: tuple[int, int] | None = None
    """Where it stands in the Markdown that it was read back from."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Paragraph(Block, tag="paragraph"):
    text: str
    quoted: bool = False


class Heading(Block, tag="heading"):
    """One within a section, such as "Speaker notes"."""

    text: str
    level: int = 2
    number: str | None = None
    """Of a heading that is about to become a section."""


class ListItem(Block, tag="list-item"):
    """Items that follow each other are a list."""

    text: str
    depth: int = 0
    marker: str = "-"
    """As printed, such as "3." or "(b)"; "-" for a bullet, and empty for a further paragraph of the item before."""


class Code(Block, tag="code"):
    text: str
    language: str = ""


class Formula(Block, tag="formula"):
    """A displayed formula. The text is LaTeX, with any equation number as a \\tag."""

    text: str


class Caption(Block, tag="caption"):
    """It stands next to its figure or table."""

    text: str


class Footnote(Block, tag="footnote"):
    text: str
    label: str


class Comment(Block, tag="comment"):
    """What a reviewer attached to the document."""

    text: str


class Figure(Block, tag="figure"):
    """The text is its author's description, or else the lettering in it."""

    text: str = ""
    image: str | None = None
    """The digest of its Image, where one stored picture is the whole figure."""
    address: str = ""
    """Where the image link leads: a file, or a place on a page such as #page=3&viewrect=72,90,400,250."""
    caption: str | None = None


class Verbatim(Block, tag="markdown"):
    """Part of a source that is itself Markdown. It is stored as written, and read back as the blocks that it holds."""

    text: str


class CellSpan(Struct, array_like=True, frozen=True, gc=False):
    """A merged cell. Its text is in its top left position, and the positions that it covers are empty."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Table(Block, tag="table"):
    """The text has a line for each row, with tabs between its cells."""

    text: str
    header_rows: int = 1
    spans: list[CellSpan] = []
    caption: str | None = None
    caption_source: Literal["below", "above", "none"] = "none"
    id: str | None = None
    """Its id in an entry's tables/index.json."""
    continues: bool = False
    """It is the rest of the table before it, which stands in an earlier section."""
    box: Box | None = None
    column_edges: list[float] = []
    strategy: Literal["lines", "text"] = "lines"
    confidence: float | None = None

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], row_origins: Iterable[Origin] = (), **fields: Any) -> Self:
        """`row_origins` has one origin for each row, or for the first few; their offsets are set here."""
        width = max(map(len, rows))
        lines = ["\t".join([*map(one_line, row), *[""] * (width - len(row))]) for row in rows]
        origins, offset = [], 0
        for origin, line in zip(row_origins, lines, strict=False):
            origins.append(Origin(offset, origin.page, origin.line, origin.box))
            offset += len(line) + 1
        return cls("\n".join(lines), origins=origins, **fields)

    @property
    def pages(self) -> list[int]:
        return sorted({origin.page for origin in self.origins if origin.page is not None})


AnyBlock = Paragraph | Heading | ListItem | Code | Formula | Caption | Footnote | Comment | Figure | Verbatim | Table
