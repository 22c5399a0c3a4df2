"""A block before its text is joined: the lines that print a paragraph, list item, listing or footnote."""

from typing import Literal

from msgspec import Struct

from rungs.document.blocks import AnyBlock, Box, Origin
from rungs.pdf.page import Line


class Group(Struct, eq=False):
    kind: Literal["prose", "item", "code", "note", "caption", "formula"]
    lines: list[Line]
    origins: list[Origin]
    """One for each line. Offsets are filled in when the lines are joined."""
    marker: str = ""
    """A list item's bullet or number, or a footnote's label, as its first line starts with it."""
    breaks: set[int] = set()
    """The lines that the author began afresh, as in an address; all others are wrapped."""
    open_ended: bool = False
    """Its last line is full, so it may go on in the next column."""
    label: str = ""
    """A footnote's, made unique in the document."""


class Inset(Struct, eq=False):
    """A block that is complete as it is found: a table, figure, comment or link."""

    block: AnyBlock
    box: Box
    page: int
    """The last that it stands on."""


Part = Group | Inset
