"""Running heads, footers and page numbers: the outermost rows that pages have in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from rungs.pdf.page import Line, Page

ZONE = 0.2
"""The share of the page's height, at either end, in which furniture is looked for. LaTeX's reaches 0.17."""
MARGIN = 0.085
"""The share in which body text is hardly ever set: just under an inch."""
MAX_ROWS = 5
LARGEST = 24.0
"""Points. No running head or page number is set larger."""
LARGE = 1.15
"""Times the body's size. Larger text that repeats is a heading, such as "Chapter 3", unless most pages have it."""

_DIGITS = re.compile(r"\d+")
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"\W*(?:(?:page|seite|p\.|стр\.?|第)\s*)?(\d{{1,5}}|{_ROMAN})(?:\s*(?:/|of|von|de|из)\s*\d+)?[\W页]*", re.I
)
_OUTER_NUMBERS = re.compile(r"^\W*(\d{1,5})\b(?![.,]\d)|(?<![\d.,])(\d{1,5})\W*$")
_LABELLED = re.compile(
    r"(?:chapter|part|section|article|appendix|step|question|fig\w*\.?|table)\s*\d+\W*(?:\(?cont.*)?", re.I
)


class _Row(Struct, eq=False):
    """The lines that stand side by side near the top or bottom of a page."""

    page: Page
    lines: list[Line]
    depth: int
    """Points from the page's edge to the row's foot."""
    size: float
    apart: bool
    """Whether clear space, or the margin, sets it off from the body."""


def strip_running_rows(pages: list[Page], body_size: float) -> None:
    for from_top in (True, False):
        stacks = [rows for page in pages if (rows := _outer_rows(page, from_top, len(pages) < 4))]
        _peel(stacks, len(pages), body_size)
    _strip_lone_numbers(pages, body_size)


def shape_of(text: str) -> str:
    """What stays the same from page to page."""
    return "0" if _PAGE_NUMBER.fullmatch(text) else _DIGITS.sub("0", text).replace(" ", "")


def _outer_rows(page: Page, from_top: bool, is_short: bool) -> list[_Row]:
    """From the edge inwards. A short document's margin may hold a letterhead, so being there is not enough."""
    # Lines just past the zone are taken too, to measure the space beside the last row in it.
    reach = (ZONE + 0.05) * page.height
    if from_top:
        reach = min([reach, *[table.box[3] for table in page.tables]])
        near = [line for line in page.lines if line.y1 < reach and line.upright]
    else:
        reach = max([page.height - reach, *[table.box[3] for table in page.tables]])
        near = [line for line in page.lines if line.y1 > reach and line.upright]
    groups: list[list[Line]] = []
    for line in sorted(near, key=attrgetter("y1"), reverse=not from_top):
        if groups and abs(line.y1 - groups[-1][0].y1) < 0.5 * line.size:
            groups[-1].append(line)
        elif len(groups) > MAX_ROWS:
            break
        else:
            groups.append([line])
    rows = []
    for index, (first, *others) in enumerate(groups[:MAX_ROWS]):
        depth = first.y1 if from_top else page.height - first.y1
        if depth > ZONE * page.height or first.size > LARGEST:
            break
        in_margin = depth < MARGIN * page.height and not is_short
        apart = in_margin or _has_space_within(groups[index : index + 3], first.size)
        rows.append(_Row(page, [first, *others], round(depth), first.size, apart))
    return rows


def _has_space_within(groups: list[list[Line]], size: float) -> bool:
    """Whether a gap follows the first row, or the second of a head of two rows."""
    if len(groups) == 1:
        return True
    pitch = abs(groups[1][0].y1 - groups[0][0].y1)
    return pitch > 1.8 * size or (len(groups) == 3 and abs(groups[2][0].y1 - groups[1][0].y1) > 2.2 * size)


def _peel(stacks: list[list[_Row]], page_count: int, body_size: float) -> None:
    """Take off each page's outermost row while, at that depth, most pages repeat themselves."""
    share = 0.5
    while stacks:
        stripped: set[_Row] = set()
        for band in _at_one_depth([rows[0] for rows in stacks]):
            for row, lines in _running(band, share, page_count, body_size):
                row.page.set_aside(lines)
                if len(lines) == len(row.lines):
                    stripped.add(row)
        share = 0.8  # Further in lie the body's first lines, and table heads repeat too.
        waiting = [rows for rows in stacks if rows[0] not in stripped]
        stacks = [rows[1:] for rows in stacks if rows[0] in stripped and len(rows) > 1]
        # A page that lacks the outer row may have the next; and its body shows where body text starts.
        stacks += [rows for rows in waiting if not _is_moved(rows[0])] if stacks else []


def _is_moved(row: _Row) -> bool:
    return any(line is moved for line in row.lines for moved in row.page.furniture)


def _at_one_depth(rows: list[_Row]) -> Iterator[list[_Row]]:
    by_depth: dict[int, list[_Row]] = defaultdict(list)
    for row in rows:
        by_depth[row.depth].append(row)
    for depth in sorted(by_depth, key=lambda depth: (-len(by_depth[depth]), depth)):
        # A scan's pages shift on the glass.
        slack = 8 if depth in by_depth and by_depth[depth][0].page.ocr_reason else 2
        if depth in by_depth:
            yield [row for near in range(depth - slack, depth + slack + 1) for row in by_depth.pop(near, [])]


def _running(band: list[_Row], share: float, page_count: int, body_size: float) -> list[tuple[_Row, list[Line]]]:
    """The furniture among rows that stand at one depth on their pages, if at least `share` of them repeat."""
    if len(band) < min(3, max(2, page_count - 1)):
        return []
    repeating = _repeating_lines(band, page_count, body_size)
    repeated = [row for row in band if repeating[row]]
    if len(repeated) < max(2, share * len(band)) or _is_all_there_is(repeated):
        return []
    if sum([row.apart for row in repeated]) < 0.6 * len(repeated):
        return [(row, row.lines) for row in repeated if all(_PAGE_NUMBER.fullmatch(line.text) for line in row.lines)]
    # Where most pages have a running head, the others have one too, though it names a section of a single page.
    sizes = {round(line.size, 1) for row in repeated for line in row.lines} if len(repeated) > 3 else set()
    fonts = {line.font for row in repeated for line in row.lines}
    found = []
    for row in band:
        alike = [line for line in row.lines if round(line.size, 1) in sizes and line.font in fonts]
        is_head = row.apart and (repeating[row] or (len(alike) == len(row.lines) and len(repeated) > 0.7 * len(band)))
        lines = [line for line in row.lines if line in repeating[row] or (is_head and line.size < LARGE * body_size)]
        if lines:
            found.append((row, lines))
    return found


def _is_all_there_is(rows: list[_Row]) -> bool:
    """Pages that hold one line each hold no furniture."""
    bare = [row for row in rows if len(row.page.lines) == len(row.lines) and not row.page.tables]
    return len(bare) > len(rows) / 2 and not all(_PAGE_NUMBER.fullmatch(row.lines[0].text) for row in bare)


def _repeating_lines(band: list[_Row], page_count: int, body_size: float) -> dict[_Row, list[Line]]:
    """Each row's lines that other pages have too, or that carry a number which counts the pages."""
    texts = Counter([line.text for row in band for line in row.lines])
    shapes = {text: shape_of(text) for text in texts}
    shape_counts = Counter([shapes[line.text] for row in band for line in row.lines])
    offsets = Counter(
        [offset for row in band for offset in {o for line in row.lines for o in _offsets(line, row.page)}]
    )

    def repeats(line: Line, row: _Row) -> bool:
        shape, counts_pages = shapes[line.text], any(offsets[offset] > 1 for offset in _offsets(line, row.page))
        in_margin = row.depth < MARGIN * row.page.height
        if line.size > LARGE * body_size:
            is_on_most = texts[line.text] > max(3, 0.6 * page_count) and len(row.page.lines) > 5
            return is_on_most or (shape == "0" and counts_pages and len(band) > 0.4 * page_count)
        if texts[line.text] > 1:
            return True
        if shape == "0" and _offsets(line, row.page):
            return counts_pages or (in_margin and shape_counts[shape] > 2)
        if _LABELLED.fullmatch(line.text) or not (counts_pages or in_margin or shape == "0"):
            return False
        return shape_counts[shape] > 1 or (counts_pages and len(band) > 3)

    return {row: [line for line in row.lines if repeats(line, row)] for row in band}


def _offsets(line: Line, page: Page) -> list[int]:
    """By how much each number that could be the page's is ahead of its place in the file."""
    if (alone := _PAGE_NUMBER.fullmatch(line.text)) and alone[1].isdecimal():
        return [int(alone[1]) - page.number]
    return [int(first or last) - page.number for first, last in _OUTER_NUMBERS.findall(line.text)]


def _strip_lone_numbers(pages: list[Page], body_size: float) -> None:
    """A chapter's first page, or a document's only one, often has its number where no other page does."""
    found = [{offset for line in page.furniture for offset in _offsets(line, page)} for page in pages]
    known = {offset for offset, count in Counter([o for offsets in found for o in offsets]).items() if count > 1} or {0}
    for page, offsets in zip(pages, found, strict=True):
        if len(page.lines) > 1 and not offsets & known:
            lowest = max(page.lines, key=attrgetter("y1"))
            alone = sum([line.y1 > lowest.y0 + 0.3 * lowest.size for line in page.lines]) == 1
            is_number = _PAGE_NUMBER.fullmatch(lowest.text) and known.intersection(_offsets(lowest, page))
            if is_number and alone and lowest.y0 > 0.75 * page.height and lowest.size < LARGE * body_size:
                page.set_aside([lowest])
