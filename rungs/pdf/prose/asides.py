"""Put each comment and link target after the block that it lies on."""

from itertools import takewhile

from rungs.document.blocks import Box, Comment, Origin, Paragraph
from rungs.pdf.page import Aside, Page
from rungs.pdf.prose.group import Group, Inset, Part

ACROSS_WEIGHT = 0.25
"""A note in the margin belongs to the line beside it, however far across, before one just above or below."""


def place_asides(page: Page, sections: list[list[Part]], linked: set[str]) -> None:
    """`sections` are the parts of each section on the page; `linked` gathers the targets given in the margins."""
    boxes = [
        (box, parts, part)
        for parts in sections
        for part in takewhile(lambda part: _last_page(part) == page.number, reversed(parts))
        for box in _boxes(part)
    ]
    last_after: dict[Part, Inset] = {}
    for aside in sorted(page.asides, key=lambda aside: (round(aside.box[1]), aside.box[0])):
        middle = (aside.box[1] + aside.box[3]) / 2
        near = [place for place in boxes if place[0][1] < middle < place[0][3]] or boxes
        distances = [_distance(aside.box, box) for box, _, _ in near]
        nearest = min(distances, default=1.0)
        if nearest and aside.kind == "link":
            # A link on a logo or in the running head would otherwise come back on every page.
            if aside.text in linked:
                continue
            linked.add(aside.text)
        inset = _inset(aside, page)
        if not boxes:
            sections[-1].append(inset)
            continue
        _, parts, part = near[distances.index(nearest)]
        parts.insert(parts.index(last_after.get(part, part)) + 1, inset)
        last_after[part] = inset


def _last_page(part: Part) -> int | None:
    return part.origins[-1].page if isinstance(part, Group) else part.page


def _boxes(part: Part) -> list[Box]:
    return [line.box for line in part.lines] if isinstance(part, Group) else [part.box]


def _distance(box: Box, other: Box) -> float:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return ACROSS_WEIGHT * max(other[0] - x, 0, x - other[2]) + max(other[1] - y, 0, y - other[3])


def _inset(aside: Aside, page: Page) -> Inset:
    origins = [Origin(0, page.number, None, page.place(aside.box))]
    if aside.kind == "comment":
        return Inset(Comment(aside.text, origins=origins), aside.box, page.number)
    return Inset(Paragraph("Link: " + aside.text.replace(" ", "%20"), origins=origins), aside.box, page.number)
