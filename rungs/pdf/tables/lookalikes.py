"""Text that lines up like a table and is not one."""

import re
from itertools import pairwise

from rungs.document.marking import MATH
from rungs.lexicon import OUT_OF, PAGE_WORD
from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import Band, most, share
from rungs.pdf.tables.cells import Layout, in_order, pieces_in
from rungs.pdf.tables.thresholds import FEW, FEWEST_CHAPTERS, MARGIN, NEARLY_ALL, SENTENCE, WIDEST_SPACE
from rungs.pdf.tables.wording import has_leader, is_marker, is_number, starts_with_bullet

_PAGE_NUMBER = re.compile(r"(?:[A-Z\d]{1,2}-)?(\d{1,4})|[ivxlc]{1,6}")
_SECTION_NUMBER = re.compile(r"(?:\w+ )?[A-Z\d]{1,4}(?:[.-]\d+)*[.:]?")
_LED_TO_PAGE = re.compile(r"(?:\. ?\.|…) *(?:(?:[A-Z\d]{1,2}-|[A-Z])?\d{1,4}|[ivxlc]{1,6})(?:, \d+)*$")
_PAGE_OF = re.compile(rf"{PAGE_WORD}\s*:?\s*\d+\b(?!\s*[^\W\d页頁a-z])|\b\d+(?!\s*/){OUT_OF}\b")
_PAGE_HEADING = re.compile(PAGE_WORD + r"(?!\w)")
_PADDED = re.compile(r"0\d")  # As in a dump of bytes.
_MATH_FONT = re.compile(r"CM(?:MI|SY|EX)|MSBM|Math|MT(?:MI|SY|EX)|[tp]x(?:mi|sy|ex)", re.I)
_RELATION = re.compile(r"[=≤≥≈≡∈⊢⊆→⇒↦∑∫]|::")


def is_running_box(layout: Layout, page: Page) -> bool:
    """It lies in the margin or, with a page number in it, near there."""
    _, top, _, bottom = layout.box
    depth = min(bottom, page.height - top) / page.height
    return depth < MARGIN or (depth < 2 * MARGIN and any(_PAGE_OF.search(line.text) for line in layout.lines))


def is_led_to_pages(region: list[Band]) -> bool:
    """Dots that lead to a page number or a square of a map, as in a contents page or an index."""
    if not has_leader(" ".join([line.text for band in region for line in band.lines])):
        return False
    texts = [" ".join([line.text for line in band.lines]) for band in region]
    return share(has_leader(text) and _LED_TO_PAGE.search(text[-SENTENCE // 2 :]) for text in texts) > FEW


def is_index(layout: Layout) -> bool:
    """The same in several columns, which a frame or shades make look like a grid."""
    return most(has_leader(line.text) and _LED_TO_PAGE.search(line.text[-SENTENCE // 2 :]) for line in layout.lines)


def ends_in_pages(rows: list[list[Line]]) -> bool:
    """Whether a long run of rows are each a title, then a page number no lower than the last."""
    entries = [_page_numbers([line.text for line in row]) for row in rows]
    numbers = [pages[0] for pages in entries if pages]
    rises = len(set(numbers)) >= FEWEST_CHAPTERS and numbers == sorted(numbers)
    return (
        rises
        and len(numbers) > NEARLY_ALL * len(rows)
        and (bool(entries[0]) or bool(_PAGE_HEADING.match(rows[0][-1].text)))
    )


def is_contents(layout: Layout) -> bool:
    """Titles, perhaps numbered, that end in page numbers which rise."""
    entries = [_page_numbers([cell.pieces[-1].text for cell in in_order(row)]) for row in layout.rows]
    numbers = [pages[0] for pages in entries if pages]
    if any(len(pages) > 1 for pages in entries):
        numbers = [pages[side] for side in (0, 1) for pages in entries if len(pages) == 2]
    if len(set(numbers)) <= 2 or len(numbers) < max(FEWEST_CHAPTERS * (layout.strategy == "lines"), len(entries) / 2):
        return False
    heads = [cell.text for cell in in_order(layout.rows[0])]
    if len(heads) > 1 and not (any(map(_PAGE_NUMBER.fullmatch, heads)) or _PAGE_HEADING.match(heads[-1])):
        return False
    rises = share(before <= after for before, after in pairwise(numbers)) > NEARLY_ALL
    return rises and len(set(numbers)) > FEW * len(numbers)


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


def is_list(layout: Layout) -> bool:
    """Markers, line numbers or section numbers, each with one thing beside it."""
    return most(_is_item([cell.text for cell in in_order(row)]) for row in layout.rows if len(row) > 1)


def _is_item(texts: list[str]) -> bool:
    *labels, last = texts
    is_numbered = len(labels) == 1 and labels[0].replace(".", "").rstrip(":").isdigit()
    is_marked = 2 * sum(1 for text in labels if is_marker(text)) >= len(labels) or all(map(starts_with_bullet, texts))
    return not is_number(last) and (is_numbered or is_marked)


def is_listing(layout: Layout) -> bool:
    """Lines numbered from the very first, where a table would have its header, or numbered lines of code."""
    numbers = [row[0].text.split()[0].rstrip(":") if 0 in row else "" for row in layout.rows]
    if layout.width == 2 and "1" in numbers[1:-1]:
        first = numbers.index("1")
        return numbers[first + 1] == "2" and in_order(layout.rows[first])[-1].pieces[0].mono and first > 1
    return numbers[:2] == ["1", "2"]


def is_sections(layout: Layout) -> bool:
    """Headings with prose beneath them, and a word or two out to the right of each."""
    cells = [row[0].pieces for row in layout.rows if 0 in row and len(row[0].pieces) > 2]
    prose = [cell for cell in cells if max(len(line.text) for line in cell) > SENTENCE]
    headed = sum((cell[0].font, cell[0].color) != (cell[-1].font, cell[-1].color) for cell in prose)
    return 2 * headed > len(layout.rows) and 2 * sum(map(len, prose)) > len(layout.lines)


def is_code(lines: list[Line]) -> bool:
    """A fixed-width font, unless what is set in it is mostly figures."""
    if 2 * sum([len(line.text) for line in lines if line.mono]) < sum([len(line.text) for line in lines]):
        return False
    words = [word for line in lines for word in line.text.split() if word.strip(".-")]
    return not most(is_number(word) and not _PADDED.match(word) for word in words)


def is_mathematics(layout: Layout) -> bool:
    is_related = most(any(_RELATION.search(piece.text) for piece in pieces_in(row)) for row in layout.rows)
    return (
        is_related
        or share(line.text[0] == MATH or _MATH_FONT.search(line.font) for line in layout.lines) > 1 - NEARLY_ALL
    )


def is_prose(layout: Layout) -> bool:
    """Two columns or more of long lines, and little else."""
    columns: dict[int, list[int]] = {}
    for row in layout.rows:
        for column, cell in row.items():
            columns.setdefault(column, []).extend([len(piece.text) for piece in cell.pieces])
    wordy = [lengths for lengths in columns.values() if 2 * sum(lengths) > SENTENCE * len(lengths)]
    return len(wordy) > 1 and sum(map(len, wordy)) > (1 - FEW) * sum(map(len, columns.values()))


def is_sentence(layout: Layout) -> bool:
    """Words with only a space between them, as where each was drawn apart to be underlined."""
    pairs = [pair for row in layout.rows for pair in pairwise([cell.pieces[0] for cell in in_order(row)])]
    return most(after.text.islower() and after.x0 - one.x1 < WIDEST_SPACE * after.size for one, after in pairs)


def is_written_by_column(layout: Layout) -> bool:
    """Programs write a table a row at a time, and the columns of a page one after the other."""
    blocks = [[piece.block for piece in pieces_in(row)] for row in layout.rows]
    return share(max(above) > min(below) for above, below in pairwise(blocks)) > FEW
