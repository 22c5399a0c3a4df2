"""What a scan finds in one entry. Nothing here depends on any other entry, so a scan can be cached."""

from functools import cached_property
from typing import Literal

from msgspec import Raw, Struct, msgpack

from cat.entry.links import Kind
from rungs.document.blocks import Box

ID, UNCLEAR = "id", "unclear"
"""Labels: under a header such as `Part no.`, and of a citation that could be a power or an equation's number."""
WORK = "@work"
"""The key of an entry as a whole, which a reference cites."""

Form = Literal["own", "field", "heading", "row", "item", "lead", "model", "bullet", "tail", "contents"]
"""How a line may define an identifier: as the document's own number, in an `ID:` field, at the start of a heading,
in a table's key column, as the number of the item that a page is about, at the start of a paragraph, on a model's
word, at the start of a list item or inner line, in brackets at the end of a heading, or in a table of contents."""


class Spelling(Struct, frozen=True, array_like=True, gc=False):
    text: str
    key: str
    family: str = ""
    """The letters that a code begins with."""


class Mark(Struct, array_like=True, gc=False):
    """A span that may be an identifier."""

    spellings: list[Spelling]
    """The longest first: `DIN P 114` may be that, or `P 114`."""
    kind: Kind = "code"
    form: Form | None = None
    """None where the span can only be a use."""
    about: str = ""
    """What a definition calls the thing."""
    context: str = ""
    """A definition's text, up to the next definition."""
    of: str = ""
    """The words after a span that name its document, as in `Section 2 of [JWS]`."""
    after: str = ""
    """The words before it that may do so, as in `RFC 7515, Section 2`."""
    proposed: bool = False
    """By a model."""
    label: str = ""
    """What the text calls it: a kind of document such as `invoice`, or a kind of clause."""
    work: str = ""
    """The key of the reference that a citation points to, or that a clause is cited from."""
    amended: bool = False
    """Its sentence changes the clause, as in `Section 2 is deleted`."""

    @property
    def text(self) -> str:
        return self.spellings[0].text

    @property
    def key(self) -> str:
        return self.spellings[0].key

    @property
    def family(self) -> str:
        return self.spellings[0].family


class Place(Struct, frozen=True, array_like=True, gc=False):
    section: str | None = None
    page: int | None = None
    line: int | None = None
    box: Box | None = None


class Line(Struct, array_like=True, gc=False):
    text: str
    place: Place
    marks: list[Mark]


class Reference(Struct, array_like=True, gc=False):
    """A work that the entry cites."""

    line: Line
    text: str
    authors: str
    title: str
    years: list[str]
    doi: str
    arxiv: str


class Work(Struct, frozen=True, array_like=True, gc=False):
    """What a reference may know the entry by. Titles and names are `squeezed`."""

    doi: str = ""
    arxiv: str = ""
    titles: tuple[str, ...] = ()
    byline: str = ""


class Body(Struct):
    lines: list[Line] = []
    references: dict[str, Reference] = {}
    """By key."""
    linked_files: list[str] = []
    """The names that its hyperlinks lead to."""


class Scan(Struct, array_like=True, dict=True):
    """Every run needs all of this but the body, which stays packed until the entry is linked again."""

    slug: str
    file: str
    title: str
    stamp: str = ""
    edition: str = ""
    tabular: bool = False
    first_heading: str = ""
    title_code: Line | None = None
    """A code that opens the title, and may be the document's number or only its subject."""
    work: Work = Work()
    parties: tuple[str, ...] = ()
    """The firms that its head names, each by one word, `squeezed`."""
    claims: list[Line] = []
    """The lines that may define a code, each with those marks alone."""
    packed: Raw = Raw(b"\x80")

    @cached_property
    def body(self) -> Body:
        return msgpack.decode(self.packed, type=Body)

    def fill(self, body: Body) -> None:
        self.packed = Raw(msgpack.encode(body))
        claimed = ((line, [one for one in line.marks if one.form and one.kind != "clause"]) for line in body.lines)
        self.claims = [Line(line.text, line.place, marks) for line, marks in claimed if marks]


class Spot(Struct, frozen=True, gc=False, eq=False):
    """A mark, where it stands."""

    scan: Scan
    line: Line
    mark: Mark

    @property
    def slug(self) -> str:
        return self.scan.slug

    @property
    def name(self) -> str:
        """What the graph and the decision log know a definition by."""
        return f"{self.scan.slug}/{self.mark.key}"

    def shares_line(self, other: "Spot") -> bool:
        return (self.slug, self.line.place, self.line.text) == (other.slug, other.line.place, other.line.text)
