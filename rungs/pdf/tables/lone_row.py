"""A ruled table's last row, alone at the top of the next page, where by itself it looked like any box."""

from rungs.pdf.lines.cutting import Cutter
from rungs.pdf.page import Page, PageTable
from rungs.pdf.tables.draft import finished, move_into_table
from rungs.pdf.tables.grid import grids_of
from rungs.pdf.tables.ruled import read_grid
from rungs.pdf.tables.rules import MOST_RULES, SNAP, page_rules


def take_lone_row(last: PageTable, page: Page) -> None:
    """If `page` opens with a grid that has the columns of `last`, make it a table."""
    if last.strategy != "lines" or not page.lines:
        return
    top = min([line.y1 for line in page.lines])
    if page.tables and page.tables[0].box[1] < top:
        return
    across, down = page_rules(page)
    if len(across) + len(down) > MOST_RULES:
        return
    grids = [grid for grid in grids_of(across, down) if grid.ys[0] < top < grid.ys[-1]]
    drafts = read_grid(grids[0], page.lines, Cutter(list)) if grids else []
    if drafts and are_same_edges(last.column_edges, finished(drafts[0]).column_edges, SNAP):
        move_into_table(drafts[0], page)


def are_same_edges(edges: list[float], others: list[float], tolerance: float) -> bool:
    """Whether the columns are equally wide. Facing pages have different margins."""
    shift = others[0] - edges[0]
    return len(edges) == len(others) and all(
        abs(new - old - shift) < tolerance for old, new in zip(edges, others, strict=True)
    )
