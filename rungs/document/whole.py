"""Sections as one document, each under its heading."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rungs.document.blocks import AnyBlock, Footnote, Heading, Mark, Origin, Paragraph
from rungs.document.reader import read_markdown


def under_heading(title: str, level: int, origins: Sequence[Origin], blocks: Sequence[AnyBlock]) -> Iterator[AnyBlock]:
    """Headings among `blocks`, such as "Speaker notes", go beneath it."""
    heading = Heading(title, level, origins=[replace(origin, offset=0) for origin in origins[:1]])
    if ("$" in title or "~~" in title) and len(found := read_markdown(f"# {title}")) == 1:
        # A title spells a formula and struck words as Markdown does.
        spelt = [mark for mark in found[0].marks if mark.kind in ("math", "struck")]
        heading.text, heading.marks = (found[0].text, found[0].marks) if spelt else (title, [])
    yield heading
    cited = {mark.target for block in blocks for mark in block.marks if mark.kind == "note"}
    for block in blocks:
        if isinstance(block, Heading):
            yield replace(block, level=max(block.level, level + 1))
        else:
            yield _as_printed(block) if isinstance(block, Footnote) and block.label not in cited else block


def _as_printed(note: Footnote) -> Paragraph:
    """A heading or a listing cannot cite a note, and GitHub shows none that is not cited."""
    number = note.label.partition("-p")[0]
    shift = len(number) + 1
    marks = [replace(mark, start=mark.start + shift, end=mark.end + shift) for mark in note.marks]
    return Paragraph(
        f"{number} {note.text}",
        marks=[Mark("sup", 0, len(number)), *marks],
        origins=[replace(origin, offset=origin.offset and origin.offset + shift) for origin in note.origins],
        doubts=note.doubts,
    )
