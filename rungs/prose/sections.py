"""A prose document's Reading: its blocks, split at its headings."""

from collections.abc import Sequence

from rungs.document.blocks import AnyBlock, Doubt, Figure, Heading
from rungs.document.characters import one_line
from rungs.facts import Prose
from rungs.office.blocks import Blocks, arranged, plain
from rungs.office.ledger import Ledger
from rungs.reading import Reading, Section

_DEEPEST = 10
"""No format defines more levels of heading."""
_INFERRED = "It marks no headings, so they were inferred from bold and large lines."


def reading(
    facts: Prose,
    blocks: Blocks,
    ledger: Ledger,
    title: str,
    language: str | None,
    margins: Sequence[AnyBlock] = (),
    inferred: bool = False,
) -> Reading:
    """`margins` are page headers and footers. They belong under no heading, so they close the front matter."""
    front, headed = _split(blocks)
    # First, odd and even pages often repeat one header.
    front += {repr(block): block for block in margins}.values()
    parts = [(_headed_section(heading, content), content) for heading, content in headed]
    opening = arranged(front)
    if not headed:
        parts = [(Section("Document", opening, unit="document"), front)]
    elif opening:
        parts.insert(0, (Section("Front matter", opening, unit="front-matter"), front))
    else:
        parts[0][1].extend(front)
    figures = [
        (block, position, None)
        for position, (_, content) in enumerate(parts, 1)
        for block in content
        if isinstance(block, Figure)
    ]
    division = "Split at the author's own headings." if headed else "It has no headings, so it is one section."
    return Reading(
        facts,
        [section for section, _ in parts],
        title=one_line(title) or (None if inferred else _top_heading([heading for heading, _ in headed])),
        language=one_line(language or "") or None,
        note=ledger.note(_INFERRED if inferred else division if headed or opening else "It holds no text."),
        images=ledger.images(figures),
        unread=ledger.unread,
        doubts=[*ledger.doubts, *([Doubt("heading", _INFERRED)] if inferred else [])],
        headings_inferred=inferred,
    )


def _split(blocks: Blocks) -> tuple[Blocks, list[tuple[Heading, Blocks]]]:
    front: Blocks = []
    headed: list[tuple[Heading, Blocks]] = []
    current = front
    for block in blocks:
        if not isinstance(block, Heading):
            current.append(block)
        elif plain(block.text):
            current = []
            headed.append((block, current))
    return front, headed


def _headed_section(heading: Heading, content: Blocks) -> Section:
    number = one_line(heading.number or "").rstrip(".") or None
    return Section(plain(heading.text), arranged(content), level=min(heading.level, _DEEPEST), number=number)


def _top_heading(headings: list[Heading]) -> str | None:
    """The first heading names the document only if everything else is beneath it."""
    if headings and headings[0].level == 1 and all(heading.level > 1 for heading in headings[1:]):
        return plain(headings[0].text)
    return None
