"""A paragraph, list item, listing, footnote, table or aside, as the lines that print it."""

from typing import Literal

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.reading import Origin

Kind = Literal["prose", "item", "code", "note", "table", "aside"]


class Block(Struct, eq=False):
    kind: Kind
    lines: list[Line]
    origins: list[Origin]
    """One for each line. Offsets are filled in when the text is written."""
    marker: str = ""
    """A list item's bullet or number, or a footnote's label, as its first line starts with it."""
    breaks: set[int] = set()
    """The lines that the author began afresh, as in an address; all others are wrapped."""
    open_ended: bool = False
    """Its last line is full, so it may go on in the next column."""
