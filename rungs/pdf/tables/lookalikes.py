"""Text that lines up like a table and is not one."""

import re
from itertools import pairwise

from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import Band
from rungs.pdf.tables.draft import Draft
from rungs.pdf.tables.wording import has_leader, is_marker, is_number

_PAGE_NUMBER = re.compile(r"(?:[A-Z\d]{1,2}-)?(\d{1,4})|[ivxlc]{1,6}")
_SECTION_NUMBER = re.compile(r"(?:\w+ )?[A-Z\d]{1,4}(?:[.-]\d+)*[.:]?")
_LED_TO_PAGE = re.compile(r"(?:\. ?\.|…) *(?:(?:[A-Z\d]{1,2}-)?\d{1,4}|[ivxlc]{1,6})(?:, \d+)*$")
_PAGE = r"(?:page|seite|p[áa]gina|стр\.?|页)"
_PAGE_OF = re.compile(rf"\b{_PAGE}\s*:?\s*\d+|\b\d+ (?:of|von|de|sur|из) \d+\b", re.I)
_PADDED = re.compile(r"0\d")  # As in a dump of bytes.
_MATH_FONT = re.compile(r"CM(?:MI|SY|EX)|MSBM|Math|MT(?:MI|SY|EX)|[tp]x(?:mi|sy|ex)", re.I)
_RELATION = re.compile(r"[=≤≥≈≡∈⊢⊆→⇒↦∑∫]|::")


def is_running_box(draft: Draft, page: Page) -> bool:
    _, top, _, bottom = draft.box
    if bottom < 0.1 * page.height or top > 0.91 * page.height:
        return True
    at_edge = bottom < 0.2 * page.height or top > 0.84 * page.height
    return at_edge and any(_PAGE_OF.search(line.text) for line in draft.lines)


def is_led_to_pages(region: list[Band]) -> bool:
    """Dots that lead to a page number, as in a contents page or an index."""
    texts = [" ".join([line.text for line in band.lines]) for band in region]
    return sum(1 for text in texts if has_leader(text) and _LED_TO_PAGE.search(text[-20:])) > 0.3 * len(texts)


def is_contents(draft: Draft) -> bool:
    """Titles, perhaps numbered, that end in page numbers which rise."""
    entries = [_page_numbers([row[column][-1].text for column in sorted(row)]) for row in draft.rows]
    numbers = [pages[0] for pages in entries if pages]
    if any(len(pages) > 1 for pages in entries):
        numbers = [pages[side] for side in (0, 1) for pages in entries if len(pages) == 2]
    if len(numbers) < max(3 if draft.strategy == "text" else 8, 0.5 * len(draft.rows)):
        return False
    heads = [cell[0].text for _, cell in sorted(draft.rows[0].items())]
    if len(heads) > 1 and not (any(map(_PAGE_NUMBER.fullmatch, heads)) or re.match(_PAGE, heads[-1], re.I)):
        return False
    rising = sum(before <= after for before, after in pairwise(numbers)) >= 0.85 * (len(numbers) - 1)
    return rising and len(set(numbers)) > max(2, 0.3 * len(numbers))


def _page_numbers(texts: list[str]) -> list[int]:
    """The page of each entry in a row, which holds two where the contents are set in columns; none for other rows."""
    pages: list[int] = []
    while len(texts) > 1 and (match := _PAGE_NUMBER.fullmatch(texts.pop())) and not is_number(texts.pop()):
        pages.insert(0, int(match[1] or 0))
        if len(texts) % 2 and _SECTION_NUMBER.fullmatch(texts[-1]):
            texts.pop()
        if not texts:
            return pages
    return []


def is_list(draft: Draft) -> bool:
    """Markers, line numbers or section numbers, each with one thing beside it."""
    rows = [[row[column][0].text for column in sorted(row)] for row in draft.rows if len(row) > 1]
    return sum(map(_is_item, rows)) > 0.6 * len(rows)


def _is_item(texts: list[str]) -> bool:
    *labels, last = texts
    is_numbered = len(labels) == 1 and labels[0].replace(".", "").rstrip(":").isdigit()
    return not is_number(last) and (is_numbered or 2 * sum(1 for text in labels if is_marker(text)) >= len(labels))


def is_listing(draft: Draft) -> bool:
    """Lines numbered from the very first, where a table would have its header, or numbered lines of code."""
    numbers = [row[0][0].text.split()[0].rstrip(":") if 0 in row else "" for row in draft.rows]
    if draft.width == 2 and "1" in numbers[1:-1]:
        first = numbers.index("1")
        return numbers[first + 1] == "2" and draft.rows[first][max(draft.rows[first])][0].mono and first > 1
    return numbers[:2] == ["1", "2"]


def is_sections(draft: Draft) -> bool:
    """Headings with prose beneath them, and a word or two out to the right of each."""
    cells = [row[0] for row in draft.rows if 0 in row and len(row[0]) > 2]
    prose = [cell for cell in cells if max(len(line.text) for line in cell) > 50]
    headed = sum((cell[0].font, cell[0].color) != (cell[-1].font, cell[-1].color) for cell in prose)
    return draft.width < 4 and headed > 0.6 * len(draft.rows) and sum(map(len, prose)) > 0.6 * len(draft.lines)


def is_code(lines: list[Line]) -> bool:
    """A fixed-width font, unless what is set in it is mostly figures."""
    if 2 * sum(len(line.text) for line in lines if line.mono) < sum(len(line.text) for line in lines):
        return False
    words = [word for line in lines for word in line.text.split() if word.strip(".-")]
    return sum(1 for word in words if is_number(word) and not _PADDED.match(word)) < 0.55 * len(words)


def is_mathematics(draft: Draft) -> bool:
    rows = [[piece for cell in row.values() for piece in cell] for row in draft.rows]
    related = sum(any(_RELATION.search(piece.text) for piece in row) for row in rows)
    return (
        related > 0.5 * len(rows)
        or sum(1 for line in draft.lines if _MATH_FONT.search(line.font)) > len(draft.lines) / 4
    )


def is_prose(draft: Draft) -> bool:
    """Two columns or more of long lines, and little else."""
    columns: dict[int, list[int]] = {}
    for row in draft.rows:
        for column, pieces in row.items():
            columns.setdefault(column, []).extend([len(piece.text) for piece in pieces])
    wordy = [lengths for lengths in columns.values() if sum(lengths) > 24 * len(lengths)]
    return len(wordy) > 1 and sum(map(len, wordy)) > 0.7 * sum(map(len, columns.values()))


def is_written_by_column(draft: Draft) -> bool:
    """Programs write a table a row at a time, and the columns of a page one after the other."""
    blocks = [[piece.block for cell in row.values() for piece in cell] for row in draft.rows]
    return sum(max(above) > min(below) for above, below in pairwise(blocks)) > 0.3 * len(blocks)
