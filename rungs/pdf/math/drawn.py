"""The rules and curves of a page, of which formulas take theirs."""

from msgspec import Struct

from rungs.pdf.page import Page
from rungs.reading import Box

THICKEST = 1.6
"""Points. A fraction's bar is about a twenty-fifth of the size."""
MOST = 600
"""Of each kind. On a page with more, most are a drawing's, and only those level with mixed text are kept."""
_REACH = 50
"""Points from such text."""


class Drawn(Struct):
    """What is not yet part of a formula."""

    rules: list[Box]
    uprights: list[Box]
    curves: list[Box]

    def boxes(self) -> set[Box]:
        return {*self.rules, *self.uprights, *self.curves}


def drawn_on(page: Page, masks: list[Box]) -> Drawn:
    drawn = Drawn([], [], [])
    for box in dict.fromkeys(page.drawings + page.curves + masks):
        width, height = box[2] - box[0], box[3] - box[1]
        if height < THICKEST and width > max(THICKEST, 2 * height):
            drawn.rules.append(box)
        elif width < THICKEST and height > 2 * THICKEST:
            drawn.uprights.append(box)
    drawn.curves = [box for box in page.curves if min(box[2] - box[0], box[3] - box[1]) >= THICKEST]
    return Drawn(_few(drawn.rules, page), _few(drawn.uprights, page), _few(drawn.curves, page))


def _few(boxes: list[Box], page: Page) -> list[Box]:
    if len(boxes) <= MOST:
        return boxes
    mixed = {
        height: (line.x0 - _REACH, line.x1 + _REACH)
        for line in page.lines
        if line.spans
        for height in range(int(line.y0 - line.size), int(line.y1) + 1)
    }
    return [box for box in boxes if (ends := mixed.get(int(box[1]))) and ends[0] < box[0] < ends[1]][:MOST]


def take_out(page: Page, used: set[Box]) -> None:
    """A fraction's bar is no longer there to be taken for a table's rule or a strike."""
    if used:
        kept = [index for index, box in enumerate(page.drawings) if box not in used]
        page.drawings, page.fills = [page.drawings[index] for index in kept], [page.fills[index] for index in kept]
        page.curves = [box for box in page.curves if box not in used]
