"""Bullets that are drawn as shapes, as browsers draw them."""

from rungs.pdf.page import Page
from rungs.pdf.text.strips import MOST_MARKS, by_strip

SMALLEST, LARGEST = 2, 7
"""Points across a bullet."""
WIDEST = 0.55
"""Ems. A larger square is a check box."""
LEAST_RISE_EM = 0.1
"""A bullet's foot is this far above that of its line; a lower dot is a full stop or a leader."""
NEAREST, FARTHEST = 0.2, 1.6
"""Ems between a bullet and its item."""


def adopt_bullets(page: Page) -> None:
    """A dot or small square just before a line is its bullet."""
    dots = [
        box
        for box in page.curves + page.drawings
        if SMALLEST < box[2] - box[0] < LARGEST and SMALLEST < box[3] - box[1] < LARGEST
    ]
    if not 0 < len(dots) <= MOST_MARKS:
        return
    near = by_strip(page.lines, [(dot[1] + dot[3]) / 2 for dot in dots])
    for x0, y0, x1, y1 in dots:
        row = [
            line
            for line in near(y0, y1)
            if line.y0 < y0 and y1 < line.y1 - LEAST_RISE_EM * line.size and line.x1 > x0 - line.size
        ]
        line = min(row, key=lambda line: line.x0, default=None)
        is_round = abs(x1 - x0 - (y1 - y0)) < 1
        if (
            line
            and is_round
            and NEAREST * line.size < line.x0 - x1 < FARTHEST * line.size
            and x1 - x0 < WIDEST * line.size
        ):
            line.text, line.x0 = f"• {line.text}", x0
            if line.spans:
                line.spans[0].text = "• " + line.spans[0].text.lstrip()
