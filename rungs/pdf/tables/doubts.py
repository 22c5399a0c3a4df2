"""What is left uncertain about a page's tables, in words for the reader."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import pairwise

from rungs.document.doubts import flagged
from rungs.document.marking import plain
from rungs.pdf.page import Page, PageTable
from rungs.pdf.tables.bands import bands_of, lines_in, most, share, text_size
from rungs.pdf.tables.captions import caption_lines, offers
from rungs.pdf.tables.cells import Cell, Layout, pieces_in
from rungs.pdf.tables.graphics import touching
from rungs.pdf.tables.header import has_amounts
from rungs.pdf.tables.signs import is_parted
from rungs.pdf.tables.thresholds import LARGEST_BOX, LINE_STEP, NEARLY_ALL, SNAP
from rungs.pdf.tables.verdict import figure_columns
from rungs.pdf.tables.wording import caption_kind, is_amount, is_figure, is_note
from rungs.reading import Box

UNCERTAIN = "table uncertain"
_BROKEN = re.compile(r" \w*[a-z](?:-| the| of| and| to)$")
_FIGURES_IN_A_ROW = re.compile(r"[-–−+$ ]*\d(?:[\d.,]*\d)?%?(?: ?\([\d.]+\))? +[-–−+$]?\d+[.,]\d")


def doubt_cells(layout: Layout, page: Page) -> None:
    """One doubt at most, for the first sign that text may be in the wrong row or column."""
    figures = figure_columns(layout)
    reason = next(iter(layout.guesses), None) or _crowded(layout, figures) or _unclear_headings(layout, figures)
    reason = reason or _cut_sentence(layout)
    if reason := reason or _unlabelled(layout, figures) or _second_header(layout, figures) or _scanned(layout, page):
        page.doubt("table", f"in this table {plain(reason)}", layout.box, UNCERTAIN)


def _second_header(layout: Layout, figures: list[int]) -> str | None:
    known = {cell.text for row in layout.rows[: layout.header_rows] for cell in row.values()}
    for row in layout.body[1:-1]:
        cells = [cell for column, cell in row.items() if column in figures]
        is_new = len({cell.text for cell in cells} - known) > 1
        if is_new and all(cell.pieces[0].bold and not is_amount(cell.text) for cell in cells):
            return f"the row with “{cells[0].text}” may give new headings to the figures under it"
    return None


def _cut_sentence(layout: Layout) -> str | None:
    for above, row in pairwise(layout.body):
        for column, cell in row.items():
            if cell.text[0].islower() and column in above and _BROKEN.search(last := above[column].pieces[-1].text):
                return f"the row with “{last}” may go on in the next"
    return None


def _scanned(layout: Layout, page: Page) -> str | None:
    """A scan's rules are not seen and its lines have no order, so only a full table of single lines is sure."""
    is_plain = all(len(row) == layout.width == len(pieces_in(row)) for row in layout.body if len(row) > 1)
    if is_plain or not (page.ocr_reason or page.has_ocr_layer):
        return None
    return "the rows and columns were worked out from a scan's text, and some cells are empty or run over lines"


def _crowded(layout: Layout, figures: list[int]) -> str | None:
    for row in layout.body:
        for column, cell in row.items():
            if column in figures and _holds_several(cell):
                return f"the cell that starts “{cell.text}” may hold the figures of several rows or columns"
            if layout.strategy == "text" and column and cell.right - cell.left > 1 and is_amount(cell.text):
                return f"“{cell.text}” stands between two columns"
    return None


def _holds_several(cell: Cell) -> bool:
    if " " in cell.text and _FIGURES_IN_A_ROW.match(cell.text):
        return True
    amounts = [piece for piece in cell.pieces if is_amount(piece.text) and piece.text[0] not in "([±"]
    are_alike = len(amounts) > 1 and amounts[0].size == amounts[1].size
    return are_alike and not any(piece.text[-1] in "-–,/" for piece in amounts[:-1])  # Else a range or a list.


def _unclear_headings(layout: Layout, figures: list[int]) -> str | None:
    if not layout.header_rows:
        return None
    if layout.strategy == "lines":
        is_scale = share(cell.text.replace(" ", "").isdecimal() for cell in layout.rows[0].values()) > NEARLY_ALL
        is_loose = is_scale and any(cell.right - cell.left > 1 for cell in layout.rows[0].values())
        return "the numbers at the top may mark a scale, as over the fields of a register" if is_loose else None
    headings: dict[int, str] = {}
    for row in layout.rows[: layout.header_rows]:
        for cell in row.values():
            for column in range(cell.left, cell.right):
                headings[column] = " ".join([headings.get(column, ""), *[piece.text for piece in cell.pieces]]).strip()
    if any(column not in headings for column in figures) and any(column in headings for column in figures):
        return "a column of figures has no heading, so the headings may stand over the wrong columns"
    leaves = [
        cell
        for top, row in enumerate(layout.rows[: layout.header_rows])
        for cell in row.values()
        if top + cell.height == layout.header_rows
    ]
    ends = {column for cell in leaves for column in range(cell.left, cell.right)}
    ends.update(
        [cell.left for row in layout.rows[: layout.header_rows] for cell in row.values() if cell.right - cell.left == 1]
    )
    if bare := [column for column in figures if column in headings and column not in ends]:
        return f"a column of figures under “{headings[bare[0]]}” has no heading of its own"
    wide = [cell for cell in leaves if len(set(figures).intersection(range(cell.left, cell.right))) > 1]
    if (
        wide
        and most(cell.right - cell.left == 1 for cell in leaves if cell.left)
        and " " in wide[0].text
        and wide[0].text[0] != "("
    ):
        return f"“{wide[0].text}” stands over several columns, and may be the headings of each"
    counts = Counter(headings.values())
    lowest = [cell for cell in layout.rows[layout.header_rows - 1].values() if cell.right - cell.left == 1]
    repeated = [cell for cell in lowest if cell.left in figures and counts[headings[cell.left]] > 1]
    if repeated and counts[headings.get(0, "")] < 2:
        return (
            f"several columns are headed “{headings[repeated[0].left]}”, so a heading above them may have been missed"
        )
    return None


def _unlabelled(layout: Layout, figures: list[int]) -> str | None:
    """A label alone next to figures alone may be one row, or two."""
    if layout.strategy == "lines" or not figures:
        return None
    body, covered = layout.body, 0
    for index, row in enumerate(body):
        covered = row[0].height if 0 in row else covered - 1
        is_bare = covered < 1 and len(row) > 1 and all(is_figure(cell.text) for cell in row.values())
        labels = [other[0] for other in body[max(index - 1, 0) : index] if other.keys() == {0}]
        if is_bare and labels and not labels[0].text.endswith(":"):
            return f"the figures under “{labels[0].text}” have no label of their own"
    return None


def doubt_surroundings(page: Page) -> None:
    """Rows that may have been left outside a table, and marks in its cells that are drawn and not typed."""
    for table in page.tables:
        if _mark_drawn_cells(table, page):
            page.doubt("table", "some cells of this table hold a drawn mark or a picture, which is not read", table.box)
        elif _has_rows_outside(table, page):
            page.doubt("table", "a line just above or below this table may be its heading or another row", table.box)


def doubt_headless(page: Page) -> None:
    """Several columns of figures say nothing without their headings."""
    for table in page.tables:
        if not (table.header_rows or table.continues) and len(table.column_edges) - 1 > 2:
            page.doubt("table", "no headings were found for the columns of this table", table.box)


def doubt_missing(page: Page) -> None:
    """A table's caption beside text that was turned down, which then reads as prose."""
    captions = {table.caption for table in page.tables}
    if not (starts := [line for line in caption_lines(page) if caption_kind(line.text) == "table"]):
        return
    for declined in page.declined:
        if declined.what != "table" or not declined.box:
            continue
        box = _undisplayed(page, declined.box)
        if not touching([table.box for table in page.tables], box) and any(
            offer.kind == "table" and offer.text not in captions for offer in offers(box, starts, page)
        ):
            reason = f"text with a table's caption was not read as a table, because {declined.reason}"
            page.doubt("table", reason, box, "table not read")
            return


def _undisplayed(page: Page, box: Box) -> Box:
    width, height = (page.height, page.width) if page.turn in (90, 270) else (page.width, page.height)
    return Page(page.number, width, height, turn=-page.turn % 360).displayed(box)


def _has_rows_outside(table: PageTable, page: Page) -> bool:
    left, top, right, bottom = table.box
    reach = LINE_STEP * text_size(page.lines) if page.lines else 0
    near = bands_of(lines_in((left, top - reach, right, bottom + reach), page.lines))
    return any(
        len(band.lines) > 1
        and is_parted(band)
        and not is_note(band.lines[0].text)
        and (
            has_amounts(band)
            or (band.middle < top and most(line.x0 > table.column_edges[1] - SNAP for line in band.lines))
        )
        for band in near
    )


def _mark_drawn_cells(table: PageTable, page: Page) -> bool:
    """An empty cell would read as "no" where the page shows a tick."""
    marks = touching(page.curves + page.pictures, table.box)
    covered = {
        (span.row + down, span.column + across)
        for span in (table.spans if marks else ())
        for down in range(span.rows)
        for across in range(span.columns)
    }
    found = False
    for x0, y0, x1, y1 in marks:
        column = bisect_right(table.column_edges, x0) - 1
        if min(x1 - x0, y1 - y0) < SNAP or not 0 <= column < len(table.rows[0]) or x1 > table.column_edges[column + 1]:
            continue
        row = min(range(len(table.rows)), key=lambda row: abs(sum(table.row_boxes[row][1::2]) - y0 - y1))
        if not table.rows[row][column] and (row, column) not in covered:
            table.rows[row][column] = flagged("drawn mark" if max(x1 - x0, y1 - y0) < LARGEST_BOX else "picture")
            found = True
    return found
