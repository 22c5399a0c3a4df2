"""What a scan finds in one entry. Nothing here depends on any other entry, so a scan can be cached."""

from typing import Literal

from msgspec import Struct

from cat.entry.links import Kind
from rungs.reading import Box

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


class Scan(Struct):
    slug: str
    file: str
    title: str
    stamp: str = ""
    tabular: bool = False
    first_heading: str = ""
    lines: list[Line] = []
    title_code: Line | None = None
    """A code that opens the title, and may be the document's number or only its subject."""
    bibliography: dict[str, str] = {}
    """What each citation label, such as `[JWS]`, stands for."""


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
