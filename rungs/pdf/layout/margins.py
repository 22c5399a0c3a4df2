"""Furniture that is not a head or foot: line numbers, watermarks, notices up the side."""

from collections import Counter
from itertools import pairwise

from rungs.pdf.layout.running import shape_of
from rungs.pdf.page import Line, Page

FEWEST_LINE_NUMBERS = 8


def strip_line_numbers(pages: list[Page], body_size: float) -> None:
    """A manuscript or bill numbers its lines on most pages, in small print or afresh on each; a list does neither."""
    numbered = []
    for missed, page in enumerate(pages):
        if numbers := _line_numbers(page, body_size):
            numbered.append((page, numbers))
        elif missed - len(numbered) > len(pages) / 2:
            return
    for page, numbers in numbered if len(numbered) > max(1, len(pages) / 2) else ():
        page.set_aside(numbers)


def _line_numbers(page: Page, body_size: float) -> list[Line]:
    numbers = [line for line in page.lines if line.text.isdecimal() and len(line.text) < 6]
    prose = [line for line in page.lines if len(line.text) > 30] if len(numbers) >= FEWEST_LINE_NUMBERS else []
    if not prose:
        return []
    left, right = min([line.x0 for line in prose]), max([line.x1 for line in prose])
    found = []
    for side in ([line for line in numbers if line.x1 < left], [line for line in numbers if line.x0 > right]):
        values = [int(line.text) for line in sorted(side, key=lambda line: line.y1)]
        steps = Counter([later - earlier for earlier, later in pairwise(values)])
        is_count = len(side) >= FEWEST_LINE_NUMBERS and max(steps[1], steps[5]) > 0.8 * len(side)
        if is_count and (values[0] in (1, 5) or side[0].size < 0.95 * body_size):
            found += side
    return found


def strip_sideways(pages: list[Page]) -> None:
    """Watermarks and notices up the margin, and the running heads of a page whose body lies on its side."""
    sideways = [(page, lines) for page in pages if (lines := [line for line in page.lines if not line.upright])]
    if not sideways:
        return
    running = {shape_of(line.text) for page in pages if not page.turn for line in page.furniture}
    places = Counter([place for _, lines in sideways for place in set(map(_place, lines))])
    often = max(3, 0.3 * len(pages))
    for page, lines in sideways:
        page.set_aside(
            [line for line in lines if places[_place(line)] >= often or (page.turn and shape_of(line.text) in running)]
        )


def _place(line: Line) -> tuple[str, int, int]:
    return shape_of(line.text), round((line.x0 + line.x1) / 20), round((line.y0 + line.y1) / 20)
