"""Text that stands in rows and columns, was taken for neither a table nor columns, and so is read across."""

from itertools import groupby

from rungs.document.boxes import hull
from rungs.pdf.layout.gutters import FEWEST_COLUMN_LINES
from rungs.pdf.lines.captions import LEADER
from rungs.pdf.page import Line, Page
from rungs.pdf.tables.wording import is_number, is_year

_ACROSS = "Text stands side by side here, and no columns could be told apart, so it was read across."
_FIGURES = "figures stand in columns here, but were not read as a table, so they may be parted from their headings"


def doubt_rows(page: Page, unsure: list[list[Line]]) -> None:
    """`unsure` are the groups of sentences that were read across. The page's lines are in reading order."""
    for lines in unsure:
        page.doubt("order", _ACROSS, hull([line.box for line in lines]), "reading order uncertain")
    if unsure or sum([line.gapped for line in page.lines]) < FEWEST_COLUMN_LINES:
        return
    for are_rows, run in groupby(page.lines, _ends_in_figures):
        if are_rows and len(rows := list(run)) >= FEWEST_COLUMN_LINES:
            page.doubt("table", _FIGURES, hull([line.box for line in rows]), "table not read")


def _ends_in_figures(line: Line) -> bool:
    """Two or more, since one may be a page number, and is plain enough beside its label."""
    if not line.gapped or line.mono or LEADER.search(line.text):
        return False
    words = [word for word in line.text.split() if word not in "$€£%"]
    return len(words) > 2 and all(is_number(word) and not is_year(word) for word in words[-2:])
