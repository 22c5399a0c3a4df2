"""Furniture that is not a head or foot: line numbers, watermarks, notices up the side."""

from collections import Counter
from itertools import pairwise

from rungs.pdf.layout.running import shape_of
from rungs.pdf.measures import AS_LARGE, FEWEST_REPEATS, PROSE_CHARACTERS
from rungs.pdf.page import Line, Page

FEWEST_LINE_NUMBERS = 8
"""A page numbered at every fifth line has about ten."""
SIDE_SHARE = 0.2
"""Of the page's width, at either side: the widest margin."""
REPEATING_SHARE = 0.3
"""Of the pages. Under a half, since left and right pages differ and chapters open without."""
TOO_MANY_DIGITS = 6
"""No document has so many lines; such a number is a code or an amount."""
NUMBERED_EVERY = 5
"""Where not every line is numbered, every fifth is."""
COUNTING_SHARE = 0.8
"""Of the numbers in a margin, those that must count on from the one above. The page's own number does not."""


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
    numbers = [line for line in page.lines if line.text.isdecimal() and len(line.text) < TOO_MANY_DIGITS]
    prose = (
        [line for line in page.lines if len(line.text) > PROSE_CHARACTERS]
        if len(numbers) >= FEWEST_LINE_NUMBERS
        else []
    )
    if not prose:
        return []
    left, right = min([line.x0 for line in prose]), max([line.x1 for line in prose])
    found = []
    for side in ([line for line in numbers if line.x1 < left], [line for line in numbers if line.x0 > right]):
        values = [int(line.text) for line in sorted(side, key=lambda line: line.y1)]
        steps = Counter([later - earlier for earlier, later in pairwise(values)])
        is_count = len(side) >= FEWEST_LINE_NUMBERS and max(steps[1], steps[NUMBERED_EVERY]) > COUNTING_SHARE * len(
            side
        )
        if is_count and (values[0] in (1, NUMBERED_EVERY) or side[0].size < AS_LARGE * body_size):
            found += side
    return found


def strip_side_heads(pages: list[Page], body_size: float) -> None:
    """Some journals print the page's number and running head in the outer margin, beside the text."""
    found = [(page, lines) for page in pages if (lines := _in_side_margins(page, body_size))]
    places = Counter([place for _, lines in found for place in set(map(_place, lines))])
    # Left and right pages each have their own.
    often = max(FEWEST_REPEATS, REPEATING_SHARE * len(pages))
    for page, lines in found:
        if repeated := [line for line in lines if places[_place(line)] >= often]:
            page.set_aside(repeated)


def _in_side_margins(page: Page, body_size: float) -> list[Line]:
    left, right = SIDE_SHARE * page.width, (1 - SIDE_SHARE) * page.width
    outer = [line for line in page.lines if (line.x1 < left or line.x0 > right) and line.size != body_size]
    prose = [line for line in page.lines if len(line.text) > PROSE_CHARACTERS] if outer else []
    if not prose:
        return []
    left, right = min([line.x0 for line in prose]) - body_size, max([line.x1 for line in prose]) + body_size
    outer = [line for line in outer if (line.x1 < left or line.x0 > right) and line.text[-1].isalnum()]
    # The number of a heading hangs in the margin too, but in its heading's size and on its row.
    return [
        line
        for line in outer
        if not any(other.size == line.size and other.y1 == line.y1 and other is not line for other in page.lines)
    ]


def strip_sideways(pages: list[Page]) -> None:
    """Watermarks and notices up the margin, and the running heads of a page whose body lies on its side."""
    sideways = [(page, lines) for page in pages if (lines := [line for line in page.lines if not line.upright])]
    if not sideways:
        return
    running = {shape_of(line.text) for page in pages if not page.turn for line in page.furniture}
    places = Counter([place for _, lines in sideways for place in set(map(_place, lines))])
    often = max(FEWEST_REPEATS, REPEATING_SHARE * len(pages))
    for page, lines in sideways:
        page.set_aside(
            [line for line in lines if places[_place(line)] >= often or (page.turn and shape_of(line.text) in running)]
        )


def _place(line: Line) -> tuple[str, int, int]:
    return shape_of(line.text), round((line.x0 + line.x1) / 20), round((line.y0 + line.y1) / 20)
