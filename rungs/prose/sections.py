"""A prose document's Reading: its blocks, split at its author's own headings."""

from collections.abc import Sequence

from rungs.document.characters import one_line
from rungs.facts import Prose
from rungs.office import render
from rungs.office.blocks import Block, Heading, Paragraph, Picture, plain
from rungs.office.ledger import Ledger
from rungs.office.pictures import distinct_images
from rungs.reading import Reading, Section

_DEEPEST = 10
"""No format defines more levels of heading."""


def reading(
    facts: Prose, blocks: list[Block], ledger: Ledger, title: str, language: str | None, margins: Sequence[Block] = ()
) -> Reading:
    """`margins` are page headers and footers. They belong under no heading, so they close the front matter."""
    front, headed = _split(blocks)
    front += _distinct(margins)
    parts = [(_headed_section(heading, content), content) for heading, content in headed]
    front_text = render.render(front)
    if not headed:
        parts = [(Section("Document", front_text, unit="document"), front)]
    elif front_text:
        parts.insert(0, (Section("Front matter", front_text, unit="front-matter"), front))
    else:
        parts[0][1].extend(front)
    pictures = [
        (block, position)
        for position, (_, content) in enumerate(parts, 1)
        for block in content
        if isinstance(block, Picture)
    ]
    division = "Split at the author's own headings." if headed else "It has no headings, so it is one section."
    return Reading(
        facts,
        [section for section, _ in parts],
        title=one_line(title) or _top_heading([heading for heading, _ in headed]),
        language=one_line(language or "") or None,
        note=ledger.note(division if headed or front_text else "It holds no text."),
        images=distinct_images([(picture, position, None) for picture, position in pictures]),
        unread=ledger.unread,
    )


def _split(blocks: list[Block]) -> tuple[list[Block], list[tuple[Heading, list[Block]]]]:
    front: list[Block] = []
    headed: list[tuple[Heading, list[Block]]] = []
    current = front
    for block in blocks:
        if isinstance(block, Heading) and plain(block.text):
            current = []
            headed.append((block, current))
        else:
            current.append(block)
    return front, headed


def _distinct(margins: Sequence[Block]) -> list[Block]:
    """First, odd and even pages often repeat one header."""
    return list({block.text if isinstance(block, Paragraph) else repr(block): block for block in margins}.values())


def _headed_section(heading: Heading, content: list[Block]) -> Section:
    number = one_line(heading.number or "").rstrip(".") or None
    return Section(plain(heading.text), render.render(content), level=min(heading.level, _DEEPEST), number=number)


def _top_heading(headings: list[Heading]) -> str | None:
    """The first heading names the document only if everything else is beneath it."""
    if headings and headings[0].level == 1 and all(heading.level > 1 for heading in headings[1:]):
        return plain(headings[0].text)
    return None
