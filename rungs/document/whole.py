"""Sections as one document, each under its heading."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rungs.document.blocks import AnyBlock, Heading, Origin
from rungs.document.reader import read_markdown


def under_heading(title: str, level: int, origins: Sequence[Origin], blocks: Sequence[AnyBlock]) -> Iterator[AnyBlock]:
    """Headings among `blocks`, such as "Speaker notes", go beneath it."""
    heading = Heading(title, level, origins=[replace(origin, offset=0) for origin in origins[:1]])
    if ("$" in title or "~~" in title) and len(found := read_markdown(f"# {title}")) == 1:
        # A title spells a formula and struck words as Markdown does.
        spelt = [mark for mark in found[0].marks if mark.kind in ("math", "struck")]
        heading.text, heading.marks = (found[0].text, found[0].marks) if spelt else (title, [])
    yield heading
    for block in blocks:
        yield replace(block, level=max(block.level, level + 1)) if isinstance(block, Heading) else block
