"""Things that line up like a table and are not one."""

import re
from collections import Counter
from itertools import pairwise

from rungs.pdf.page import Line, Page
from rungs.pdf.tables.draft import Draft
from rungs.pdf.tables.pieces import has_leader
from rungs.pdf.tables.wording import is_marker, is_number

_PAGE_NUMBER = re.compile(r"(?:[A-Z\d]{1,2}-)?(\d{1,4})|[ivxlc]{1,6}")
_SECTION_NUMBER = re.compile(r"(?:\w+ )?[A-Z\d]{1,4}(?:[.-]\d+)*[.:]?")
_PAGE_OF = re.compile(r"\b(?:page|seite|p[áa]gina|стр\.?)\s*:?\s*\d+|\b\d+ (?:of|von|de|sur|из) \d+\b", re.I)
_MATH_FONT = re.compile(r"CM(?:MI|SY|EX)|MSBM|Math|MT(?:MI|SY|EX)|[tp]x(?:mi|sy|ex)|Symbol", re.I)
_RELATION = re.compile(r"[=≤≥≈≡∈⊢⊆→⇒↦∑∫]|::")


def is_running_box(draft: Draft, page: Page) -> bool:
    _, top, _, bottom = draft.box
    if bottom < 0.1 * page.height or top > 0.91 * page.height:
        return True
    at_edge = bottom < 0.2 * page.height or top > 0.84 * page.height
    return at_edge and any(_PAGE_OF.search(line.text) for line in draft.lines)


def is_drawing(draft: Draft, page: Page) -> bool:
    """Curves and slanted lines that are larger than a tick or an icon belong to a chart or a diagram."""
    left, top, right, bottom = draft.box
    size = draft.lines[0].size
    large = small = 0
    for x0, y0, x1, y1 in page.curves:
        if x0 < right and x1 > left and y0 < bottom and y1 > top:
            is_backdrop = x1 - x0 > 0.9 * (right - left) and filled_share(draft) > 0.6
            if min(x1 - x0, y1 - y0) < 2 * size:
                small += 1
            elif not is_backdrop:
                large += 1
    if draft.strategy == "lines":
        return (large > 0 and filled_share(draft) < 0.75) or (small > 2 and filled_share(draft) < 0.4)
    return large > 0 or (small > 2 and filled_share(draft) < 0.7)


def filled_share(draft: Draft) -> float:
    columns = {column for row in draft.rows for column in row}
    return sum(map(len, draft.rows)) / (len(draft.rows) * len(columns))


def is_contents(draft: Draft) -> bool:
    """Titles, perhaps numbered, that end in page numbers which rise or are led up to by dots."""
    numbers, titled = [], 0
    for row in draft.rows:
        *cells, last = [row[column] for column in sorted(row)]
        if cells and (match := _PAGE_NUMBER.fullmatch(last[-1].text)):
            titles = [cell for cell in cells if not _SECTION_NUMBER.fullmatch(cell[0].text)]
            titled += len(titles) == 1 and not is_number(titles[0][0].text)
            numbers.append(int(match[1] or 0))
    if titled < max(2, 0.5 * len(draft.rows)):
        return False
    rising = sum(before <= after for before, after in pairwise(numbers)) >= 0.85 * (len(numbers) - 1)
    return rising and (draft.strategy == "text" or len(numbers) > 7)


def is_index(lines: list[Line]) -> bool:
    """Leader dots that end in one page number, as in a contents page or an index."""
    led = [line.text for line in lines if "." in line.text and has_leader(line.text)]
    return 2 * len(led) > 0.6 * len(lines)


def is_list(draft: Draft) -> bool:
    """Markers, line numbers or section numbers, each with one thing beside it."""
    rows = [row for row in draft.rows if len(row) > 1]
    pairs = [row[min(row)][0].text for row in rows if len(row) == 2]
    return sum(1 for text in pairs if is_marker(text) or text.replace(".", "").rstrip(":").isdigit()) > 0.7 * len(rows)


def is_code(lines: list[Line]) -> bool:
    """A fixed-width font, unless what is set in it is mostly figures."""
    if 2 * sum(len(line.text) for line in lines if line.mono) < sum(len(line.text) for line in lines):
        return False
    words = [word for line in lines for word in line.text.split()]
    return sum(1 for word in words if is_number(word)) < 0.55 * len(words)


def is_mathematics(lines: list[Line]) -> bool:
    return sum(1 for line in lines if _MATH_FONT.search(line.font) or _RELATION.search(line.text)) > 0.25 * len(lines)


def is_prose(draft: Draft) -> bool:
    """Columns of running text: in each, long lines, many of which begin in mid-sentence."""
    columns: dict[int, list[str]] = {}
    for row in draft.rows:
        for column, pieces in row.items():
            columns.setdefault(column, []).extend([piece.text for piece in pieces])
    wordy = [texts for texts in columns.values() if sum(map(len, texts)) > 24 * len(texts)]
    return sum(map(len, wordy)) > 0.85 * sum(map(len, columns.values())) and len(wordy) > 1


def aligned_share(draft: Draft) -> float:
    """The share of the body's cells that have the same left edge, right edge or centre as another in their column."""
    cells = [(column, pieces[0]) for row in draft.rows[1:] for column, pieces in row.items()]
    marks = [
        (
            (column, 0, round(piece.x0 / 3)),
            (column, 1, round(piece.x1 / 3)),
            (column, 2, round((piece.x0 + piece.x1) / 6)),
        )
        for column, piece in cells
    ]
    counts = Counter([mark for three in marks for mark in three])
    return sum(counts[left] > 1 or counts[right] > 1 or counts[centre] > 1 for left, right, centre in marks) / len(
        marks
    )


def figure_columns(draft: Draft) -> int:
    """How many columns after the first hold mostly figures, and hold them in most rows."""
    counts = Counter(
        [column for row in draft.rows for column, pieces in row.items() if column and is_number(pieces[0].text)]
    )
    full_rows = sum(len(row) > 1 for row in draft.rows)
    return sum(count >= max(2, 0.5 * full_rows) for count in counts.values())
