"""A table that is printed on its side, on a page whose other text is upright."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from rungs.pdf.lines.characters import is_unspaced
from rungs.pdf.page import Line, Page, PageTable, Word
from rungs.pdf.tables.bands import box_of, lines_in, most
from rungs.pdf.tables.graphics import is_crowded_with_curves
from rungs.pdf.tables.thresholds import FEW, FEWEST_ROWS, SNAP
from rungs.reading import Box

Search = Callable[[Page, Callable[[], list[Word]]], None]


def take_sideways(page: Page, words: Callable[[], list[Word]], search: Search) -> None:
    """Search the turned lines as a page of their own. Headings turned over upright columns are no such table."""
    lines = [line for line in page.lines if not line.upright and _is_on_its_side(line)]
    if len(lines) <= FEWEST_ROWS or is_crowded_with_curves(box_of(lines), len(lines), page):
        return
    if most(is_unspaced(line.text[0]) for line in lines):  # These are written downwards.
        return
    if len({round(one.x1) for one, after in pairwise(lines) if abs(one.x1 - after.x1) < SNAP}) < 2:
        return
    by_place: dict[float, list[Line]] = defaultdict(list)
    for line in lines:
        for place in range(int(line.x0), int(line.x1) + 1):
            by_place[place].append(line)
    own = [word for word in words() if any(_holds(line, word) for line in by_place.get((word[0] + word[2]) // 2, ()))]
    turned = Page(page.number, page.height, page.width, turn=90 if _reads_upwards(own) else 270)
    back = Page(page.number, page.width, page.height, turn=360 - turned.turn)
    originals = {}
    for line in lines:
        x0, y0, x1, y1 = back.displayed(line.box)
        turned.lines.append(replace(line, x0=x0, y0=y0, x1=x1, y1=y1, upright=True, spans=()))
        originals[id(turned.lines[-1])] = line
    kept = list(turned.lines)
    turned.drawings, turned.fills = list(map(back.displayed, page.drawings)), page.fills
    turned.curves = list(map(back.displayed, page.curves))
    search(turned, lambda: [(*back.displayed(word[:4]), word[4]) for word in own])
    left = set(map(id, turned.lines))
    for table in turned.tables:
        box = turned.displayed(table.box)
        cells = [originals[id(line)] for line in lines_in(table.box, kept) if id(line) not in left]
        if sum(line.upright for line in lines_in(box, page.lines)) < FEW * len(cells):
            _move(table, cells, turned, page)


def _is_on_its_side(line: Line) -> bool:
    """One line thick, which text set aslant is not."""
    return line.x1 - line.x0 < 2 * line.size


def _holds(line: Line, word: Word) -> bool:
    return 2 * line.x0 < word[0] + word[2] < 2 * line.x1 and 2 * line.y0 < word[1] + word[3] < 2 * line.y1


def _reads_upwards(words: list[Word]) -> bool:
    return most(after[1] < before[1] for before, after in pairwise(words) if abs(after[0] - before[0]) < SNAP)


def _move(table: PageTable, cells: list[Line], turned: Page, page: Page) -> None:
    box: Box = turned.displayed(table.box)
    for doubt in [doubt for doubt in turned.doubts if doubt.box == turned.place(table.box)]:
        page.doubt("table", doubt.reason, box, doubt.flag)
    taken = set(map(id, cells))
    page.lines = [line for line in page.lines if id(line) not in taken]
    page.tables.append(replace(table, box=box, row_boxes=list(map(turned.displayed, table.row_boxes))))
    page.tables.sort(key=lambda table: (table.box[1], table.box[0]))
