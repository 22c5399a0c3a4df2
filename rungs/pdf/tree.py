"""A document's chapter tree, as places in its pages."""

from typing import Literal

from msgspec import Struct

from rungs.facts import TocAlignment


class Heading(Struct):
    level: int
    number: str | None
    title: str
    page: int
    line: int
    """Index into Page.lines, in reading order, at which the section starts; len(lines) is the page's foot."""
    length: int = 1
    """How many whole lines print the heading. They leave the body, so `number` and `title` hold all their words."""
    run_in: int = 0
    """How many leading characters of the line after those belong to the heading too."""
    confidence: float | None = None
    evidence: list[str] = []

    @property
    def text(self) -> str:
        return f"{self.number} {self.title}" if self.number else self.title

    @property
    def is_printed(self) -> bool:
        """False for a bookmark whose title is not on its page."""
        return bool(self.length or self.run_in)

    @property
    def lines(self) -> range:
        """Indices of the lines that print it, with the one that it runs into."""
        return range(self.line, self.line + self.length + bool(self.run_in))


class Tree(Struct):
    source: Literal["outline", "inferred", "undetermined", "none", "outline-unusable"]
    headings: list[Heading] = []
    """In reading order. Empty where the document is to be split by page."""
    reason: str | None = None
    """Why no tree is claimed, or why the bookmarks were set aside."""
    inferred_entries: int | None = None
    mean_confidence: float | None = None
    empty_share: float | None = None
    method: Literal["contents", "font"] | None = None
    alignment: TocAlignment | None = None
    numbering_gaps: list[str] = []
    """Heading numbers that the document skips."""
