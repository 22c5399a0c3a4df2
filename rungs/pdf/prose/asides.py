"""Put each comment and link target after the block that it lies on."""

from itertools import takewhile

from rungs.pdf.page import Aside, Line, Page
from rungs.pdf.prose.block import Block
from rungs.reading import Box, Origin


def place_asides(page: Page, sections: list[list[Block]], linked: set[str]) -> None:
    """`sections` are the blocks of each section on the page; `linked` gathers the targets given in the margins."""
    on_page = [
        (blocks, block)
        for blocks in sections
        for block in takewhile(lambda block: block.origins[-1].page == page.number, reversed(blocks))
    ]
    boxes = [(line, *place) for place in on_page for line in place[1].lines]
    after: dict[Block, Block] = {}
    for aside in sorted(page.asides, key=lambda aside: (round(aside.box[1]), aside.box[0])):
        middle = (aside.box[1] + aside.box[3]) / 2
        near = [place for place in boxes if place[0].y0 < middle < place[0].y1] or boxes
        distances = [_distance(aside.box, line) for line, _, _ in near]
        nearest = min(distances, default=1.0)
        if nearest and aside.kind == "link":
            # A link on a logo or in the running head would otherwise come back on every page.
            if aside.text in linked:
                continue
            linked.add(aside.text)
        line, origin = _written(aside, page)
        if not boxes:
            sections[-1].append(Block("aside", [line], [origin]))
            continue
        _, blocks, block = near[distances.index(nearest)]
        if block not in after:
            after[block] = Block("aside", [], [])
            blocks.insert(blocks.index(block) + 1, after[block])
        after[block].lines.append(line)
        after[block].origins.append(origin)


def _distance(box: Box, line: Line) -> float:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return max(line.x0 - x, 0, x - line.x1) / 4 + max(line.y0 - y, 0, y - line.y1)


def _written(aside: Aside, page: Page) -> tuple[Line, Origin]:
    text = f"> {aside.text}" if aside.kind == "comment" else "Link: " + aside.text.replace(" ", "%20")
    x0, y0, x1, y1 = map(round, page.displayed(aside.box))
    return Line(text, *aside.box, 0.0, ""), Origin(0, page.number, None, (x0, y0, x1, y1))
