"""Whether some rows and columns are a table. The less is drawn, the more the text has to show."""

import re
from collections import Counter
from operator import itemgetter

from rungs.pdf.page import Line, Page
from rungs.pdf.tables import lookalikes
from rungs.pdf.tables.bands import Band, box_of, lines_in, lines_of, offset, share
from rungs.pdf.tables.cells import Layout
from rungs.pdf.tables.graphics import is_crowded_with_curves, is_drawing, is_wired, may_be_figure, touching
from rungs.pdf.tables.signs import is_parted
from rungs.pdf.tables.thresholds import FEW, FEWEST_ROWS, NEARLY_ALL, SAME_LINE
from rungs.pdf.tables.wording import is_figure, is_marker

DRAWING = "it is the lettering of a chart or diagram"
_CONTENTS = "it is a table of contents or an index"
_ONE_COLUMN = "too few of its rows have more than one cell"
_OTHER_CAPTION = "its caption calls it something else"
_TOO_LITTLE = "it has no caption, and too little of rules, figures or bold headings"
_GAP = re.compile("   +")
_SPARSE = "most of its cells would be empty"
_LIST = "it is a list"
_PROSE = "it is prose in columns"
_CODE = "it is code"


def grid_objection(layout: Layout, page: Page, caption: str | None) -> str | None:
    """Why text in drawn cells is no table, or None if it is one. `caption` is what the nearest calls it."""
    if is_drawing(layout, page):
        return DRAWING
    if may_be_figure(layout, page) and caption in ("figure", "chart"):
        return DRAWING
    if layout.filled_share < FEW and max(map(len, layout.rows[: layout.header_rows + 2])) < NEARLY_ALL * layout.width:
        return _SPARSE
    return tagged_objection(layout, page, caption)


def tagged_objection(layout: Layout, page: Page, caption: str | None) -> str | None:
    """The same for text that is tagged as a table. Authors also use tables only to place things."""
    if layout.full_rows < 2:
        return _ONE_COLUMN
    if layout.width == 2 and all(0 in row and is_marker(row[0].text) for row in layout.rows):
        return _LIST
    return _PROSE if lookalikes.is_sections(layout) else _page_part(layout, page, caption)


def first_objection(region: list[Band], page: Page, rules: int, caption: str | None) -> str | None:
    """What a quick look at some lines rules out, before their cells are worked out."""
    if lookalikes.is_led_to_pages(region):
        return _CONTENTS
    lines = lines_of(region)
    if is_crowded_with_curves(box := box_of(lines), len(lines), page):
        return DRAWING
    if caption == "table" or (rules > 2 and not caption):
        return None
    if (caption or rules < 2) and len(touching(page.curves, box)) > 2:
        return DRAWING
    rows = [band.lines for band in region if len(band.lines) > 1 or is_parted(band)]
    counts = Counter([len(row) + sum([len(_GAP.findall(line.text)) for line in row]) for row in rows])
    width, count = max(counts.items(), key=itemgetter(1), default=(0, 0))
    has_figures = sum(map(_has_figure, rows)) > max(FEW * len(rows), rules < 2)
    if caption:
        return None if has_figures and 2 * count > len(rows) else _OTHER_CAPTION
    if has_figures:
        return _CONTENTS if rules < 2 and lookalikes.ends_in_pages(rows) else None
    if rules < 2 and lookalikes.is_code(lines):
        return _CODE
    is_headed = any(all(line.bold for line in row) for row in rows[:2]) and (width > 2 or rules > 0)
    return None if is_headed or (width > 2 and count >= max(FEWEST_ROWS, NEARLY_ALL * len(rows))) else _TOO_LITTLE


def _has_figure(row: list[Line]) -> bool:
    texts = [line.text for line in row[1:]] or row[0].text.split()[1:]
    return any(is_figure(text) and not is_marker(text) for text in texts)


def text_objection(layout: Layout, page: Page, rules: int, caption: str | None) -> str | None:
    """The same for text that only lines up. `rules` counts those that run its width."""
    if layout.full_rows < max(2, FEW * len(layout.rows)):
        return _ONE_COLUMN
    if layout.filled_share < FEW:
        return _SPARSE
    is_declared = caption == "table" and (rules > 0 or max(layout.full_rows, layout.width) > 2)
    if not is_declared and (objection := _undeclared_objection(layout, rules, caption)):
        return objection
    if (
        rules <= 2
        and sum(len(row) > 1 for row in layout.body) >= FEWEST_ROWS
        and _aligned_share(layout) < (FEW if rules > 1 else 1 - FEW)
    ):
        return "its cells do not line up"
    if is_drawing(layout, page) or (rules < 2 and caption != "table" and is_wired(layout, page)):
        return DRAWING
    if sum(line.upright for line in lines_in(layout.box, page.lines)) > len(layout.lines):
        return "other text stands among its cells"
    return _page_part(layout, page, caption)


def _page_part(layout: Layout, page: Page, caption: str | None) -> str | None:
    if lookalikes.is_running_box(layout, page):
        return "it is a running head or foot"
    if (lookalikes.is_contents(layout) or lookalikes.is_index(layout)) and caption != "table":
        return _CONTENTS
    return None


def _undeclared_objection(layout: Layout, rules: int, other_caption: str | None) -> str | None:
    figures, headed = figure_columns(layout), _is_headed(layout)
    if other_caption and not (figures and layout.filled_share > NEARLY_ALL):
        return _OTHER_CAPTION
    if not _is_convincing(layout, rules, len(figures), headed):
        return _TOO_LITTLE
    if lookalikes.is_listing(layout) and not figures:
        return _CODE
    if lookalikes.is_sections(layout) or (not figures and lookalikes.is_sentence(layout)):
        return _PROSE
    if rules > 1 and (headed or (rules > 2 and layout.width > 2)):
        return None
    if lookalikes.is_code(layout.lines):
        return _CODE
    if rules > 2:
        return None
    if lookalikes.is_list(layout):
        return _LIST
    if lookalikes.is_mathematics(layout) and not (figures and rules + len(figures) > 2):
        return "it is mathematics"
    return _PROSE if not figures and (lookalikes.is_prose(layout) or lookalikes.is_written_by_column(layout)) else None


def _is_convincing(layout: Layout, rules: int, figures: int, headed: bool) -> bool:
    """Rules, columns of figures and a bold header each count; without any, only a full, regular block will do."""
    if layout.full_rows == 2:
        return rules > 1 and (figures > 1 or headed or (rules > 2 and (figures > 0 or layout.width > 2)))
    if rules > 2 or figures > 1:
        return True
    if headed and len(set().union(*layout.rows[: layout.header_rows or 1])) >= layout.width - figures:
        return layout.width > 2 or rules > 0 or figures > 0
    if layout.full_rows < FEWEST_ROWS or layout.filled_share <= NEARLY_ALL:
        return False
    seldom_wraps = share(len(cell.pieces) == 1 for row in layout.rows for cell in row.values()) > NEARLY_ALL
    return bool(figures) or (
        layout.width > 2 and seldom_wraps and share(len(row) == layout.width for row in layout.rows) > NEARLY_ALL
    )


def _is_headed(layout: Layout) -> bool:
    """Whether the first row is bold and the body is not."""
    first, *_, last = [all(cell.pieces[0].bold for cell in row.values()) for row in layout.rows]
    return first and not (last and all(line.bold for line in layout.lines))


def figure_columns(layout: Layout) -> list[int]:
    """The columns after the first that hold a figure in at least half of the rows."""
    texts = [(column, cell.pieces[0].text) for row in layout.rows for column, cell in row.items() if column]
    counts = Counter([column for column, text in texts if is_figure(text) and not is_marker(text)])
    return [column for column, count in counts.items() if count >= max(min(2, len(layout.body)), layout.full_rows / 2)]


def _aligned_share(layout: Layout) -> float:
    """The share of the body's cells that are flush or centred with the one above or below."""
    columns: dict[int, list[Line]] = {}
    for row in layout.body:
        for column, cell in row.items():
            columns.setdefault(column, []).append(cell.pieces[0])
    return share(
        any(
            offset(line, other) < SAME_LINE * line.size
            for other in lines[max(index - 2, 0) : index + 2]
            if other is not line
        )
        for lines in columns.values()
        for index, line in enumerate(lines)
    )
