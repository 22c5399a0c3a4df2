"""Tables that run on from one page to the next."""

import re
from functools import reduce
from itertools import pairwise

from rungs.lexicon import CONTINUED
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.lines.wrapping import wrapped
from rungs.pdf.page import Line, Page, PageTable
from rungs.pdf.tables.bands import most
from rungs.pdf.tables.cells import finished
from rungs.pdf.tables.doubts import doubt_headless
from rungs.pdf.tables.finding import move_into_table
from rungs.pdf.tables.grid import grids_of
from rungs.pdf.tables.pieces import Pieces
from rungs.pdf.tables.ruled import read_grid
from rungs.pdf.tables.rules import page_rules
from rungs.pdf.tables.thresholds import COLUMN_DRIFT, FEW, MOST_RULES, NOTE_SIZE, SNAP
from rungs.pdf.tables.wording import BREAK, caption_kind, is_amount

_CONTINUED = re.compile(CONTINUED)
_NUMBER = re.compile(r"\d+(?:[-.–]\d+)*")


def take_lone_rows(pages: list[Page]) -> None:
    """Find the last rows that ran over to a page alone. Lines must still be as drawn, but without furniture."""
    for before, page in pairwise(pages):
        if before.tables and _ends_page(before):
            _take_lone_row(before.tables[-1], page)


def join_tables(pages: list[Page], spelling: Spelling) -> None:
    """Mark each table that is the rest of the one before, and how many of its rows repeat the header."""
    _mend_broken_words(pages, spelling)
    first_part = None
    for before, page in pairwise(pages):
        if not (before.tables and page.tables):
            continue
        last, table = before.tables[-1], page.tables[0]
        if first_part is None or not last.continues:
            first_part = last
        repeated = _repeated_rows(first_part, table)
        if _nothing_between(before, page, first_part) and _same_columns(last, table, repeated):
            table.continues, table.repeated_rows = True, repeated
    for page in pages:
        doubt_headless(page)


def _mend_broken_words(pages: list[Page], spelling: Spelling) -> None:
    def mended(above: str, below: str) -> str:
        return (above if spelling.is_cut(above, below) else wrapped(above, below, spelling)) + below

    for row in (row for page in pages for table in page.tables for row in table.rows):
        row[:] = [reduce(mended, cell.split(BREAK)) if BREAK in cell else cell for cell in row]


def _repeated_rows(first_part: PageTable, table: PageTable) -> int:
    count = 0
    for header, row in zip(first_part.rows[: first_part.header_rows + 1], table.rows[:-1], strict=False):
        if header != row:
            break
        count += 1
    return count


def _nothing_between(before: Page, page: Page, first_part: PageTable) -> bool:
    last, table = before.tables[-1], page.tables[0]
    if table.caption_source == "above":
        return _same_number(first_part.caption, table.caption)
    if last.caption_source == "below":
        return _same_number(last.caption, table.caption)
    return _ends_page(before) and all(
        _CONTINUED.search(line.text) for line in page.lines if line.y1 < table.box[1] + SNAP
    )


def _ends_page(page: Page) -> bool:
    """Whether nothing but footnotes and a "continued" follows the page's last table."""
    last = page.tables[-1]
    height = min(bottom - top for _, top, _, bottom in last.row_boxes)
    after = [line for line in page.lines if line.y0 > last.box[3] - SNAP and not _is_footnote(line, page, height)]
    return last.box[3] > page.height / 2 and all(_CONTINUED.search(line.text) for line in after)


def _is_footnote(line: Line, page: Page, row_height: float) -> bool:
    return (
        line.y0 > (1 - FEW) * page.height and line.y1 - line.y0 < NOTE_SIZE * row_height and not caption_kind(line.text)
    )


def _same_number(caption: str | None, other: str | None) -> bool:
    numbers = [_NUMBER.findall(text or "")[:1] for text in (caption, other)]
    return bool(numbers[0]) and numbers[0] == numbers[1]


def _same_columns(last: PageTable, table: PageTable, repeated: int) -> bool:
    if len(last.column_edges) != len(table.column_edges):
        return False
    if repeated:
        return True
    # A table too wide for its page goes on with the same row labels under new column heads.
    if table.caption_source == "above" or (table.rows[0][0] and table.rows[0][0] == last.rows[0][0]):
        return False
    if _has_own_headings(table):
        return False
    drawn = last.strategy == table.strategy == "lines"
    tolerance = SNAP if drawn else COLUMN_DRIFT * (last.box[2] - last.box[0])
    return _are_same_edges(last.column_edges, table.column_edges, tolerance)


def _has_own_headings(table: PageTable) -> bool:
    """Words or years over columns of amounts. Joined on, these would stand under another table's headings."""
    heads = [cell for row in table.rows[: table.header_rows] for cell in row[1:] if cell]
    columns = list(zip(*table.rows, strict=True))[1:]
    headed = [
        column
        for column in columns
        if any(column[: table.header_rows]) and most(is_amount(cell) for cell in column[table.header_rows :] if cell)
    ]
    return len(headed) > 1 and not any(map(is_amount, heads))


def _take_lone_row(last: PageTable, page: Page) -> None:
    """If `page` opens with a grid that has the columns of `last`, it is a table, however small."""
    if last.strategy != "lines" or not page.lines:
        return
    top = min([line.y1 for line in page.lines])
    if page.tables and page.tables[0].box[1] < top:
        return
    rules = page_rules(page)
    if len(rules.across) + len(rules.down) > MOST_RULES:
        return
    grids = [grid for grid in grids_of(rules.across, rules.down) if grid.ys[0] < top < grid.ys[-1]]
    layouts = read_grid(grids[0], page.lines, Pieces(page.lines, list)) if grids else []
    if layouts and _keeps_to(finished(layouts[0]).column_edges, last.column_edges):
        move_into_table(layouts[0], page)


def _keeps_to(edges: list[float], known: list[float]) -> bool:
    """Whether it is as wide, and its walls are among the `known` ones. A table inside a cell adds more to those."""
    shift = known[0] - edges[0]
    is_among = all(any(abs(edge + shift - other) < SNAP for other in known) for edge in edges)
    return is_among and abs(edges[-1] + shift - known[-1]) < SNAP and len(edges) > max(2, len(known) / 2)


def _are_same_edges(edges: list[float], others: list[float], tolerance: float) -> bool:
    """Whether the columns are equally wide. Facing pages have different margins."""
    shift = others[0] - edges[0]
    return len(edges) == len(others) and all(
        abs(new - old - shift) < tolerance for old, new in zip(edges, others, strict=True)
    )
