"""A deck as either format's reader hands it over."""

import re

from msgspec import Struct

from rungs.document.blocks import (
    Figure,
    ListItem,
    Paragraph,
)
from rungs.lexicon import STOCK_DECK_TITLE
from rungs.office.blocks import Blocks, flatten, plain
from rungs.reading import Box


class Shape(Struct):
    blocks: Blocks
    box: Box | None = None
    loose: bool = False
    """Text outside any placeholder, whose place in the reading order nobody may have chosen."""


class SlideContent(Struct):
    title: str = ""
    """From the title placeholder alone."""
    title_box: Box | None = None
    hidden: bool = False
    shapes: list[Shape] = []
    template_shapes: list[Shape] = []
    """Fixed text of a master, layout or notes page."""
    notes: Blocks = []

    def take_title(self, placeholder: Blocks, box: Box | None) -> Blocks:
        """Make the placeholder's words the title, and return what else it holds."""
        words, rest = flatten(Paragraph(block.text) if isinstance(block, ListItem) else block for block in placeholder)
        self.title, self.title_box = plain(words), box
        return rest

    def figures(self) -> list[tuple[Figure, Box | None]]:
        shapes = [*self.shapes, Shape(self.notes)]
        return [(block, shape.box) for shape in shapes for block in shape.blocks if isinstance(block, Figure)]


class DeckContent(Struct):
    slides: list[SlideContent]
    size: tuple[float, float]
    """A slide's width and height in points; zero where the file does not say."""
    docinfo: dict[str, str]
    run_languages: set[str]
    default_language: str | None

    def title(self) -> str | None:
        stated = self.docinfo.get("Title")
        return None if stated is None or re.fullmatch(STOCK_DECK_TITLE, stated) else stated
