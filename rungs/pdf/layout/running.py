"""Running heads, footers and page numbers: the outermost rows that pages have in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile
from operator import attrgetter

from msgspec import Struct

from rungs.document.boxes import hull
from rungs.lexicon import CAPTION_WORD, OUT_OF, PAGE_WORD
from rungs.pdf.layout.gutters import OVERLAP_EM
from rungs.pdf.measures import FEWEST_REPEATS, HEADING_SIZE, SAME_ROW_EM
from rungs.pdf.page import Line, Page

ZONE = 0.2
"""The share of the page's height, at either end, in which furniture is looked for. LaTeX's reaches 0.17."""
MARGIN = 0.085
"""The share in which body text is hardly ever set: just under an inch."""
LOWEST_QUARTER = 0.75
"""Of the page's height. A lone page number stands below this."""
MAX_ROWS = 5
"""The tallest running head, such as a letterhead repeated on each page."""
SPACED_EM = 1.8
"""From baseline to baseline. The lines of a paragraph are closer, unless it is double spaced."""
INNER_SPACED_EM = 2.0
"""The same after a head's second or third row, where a gap is more often the body's own."""
FEW_PAGES = 5
"""With more, the left pages and the right ones each repeat their own furniture."""
LARGEST = 24.0
"""Points. No running head or page number is set larger."""
PAST_ZONE = 0.05
"""Of the page's height. Lines this far past the zone are read too, to measure the space after its last row."""
OUTER_SHARE = 0.5
"""Of the outermost rows at one depth, those that must repeat for any to be furniture."""
INNER_SHARE = 0.8
"""The same further in, where the body's first lines lie, and the headers of tables repeat too."""
SCAN_SLACK = 8
"""Points by which a row's depth varies between scanned pages, which shift on the glass."""
SET_OFF_SHARE = 0.6
"""Of the rows that repeat, those that must stand clear of the body. Otherwise only page numbers are taken."""
USUAL_SHARE = 0.7
"""Where this share of rows repeat, the rest in their style are running heads too, each of a one-page section."""
LARGE_HEAD_SHARE = 0.6
"""Of the pages. Large text that repeats on fewer is a heading, such as "Exercises", not a running head."""
NUMBERED_HEAD_SHARE = 0.3
"""The same beside the page's number, where only the left or the right pages may have the head."""
LARGE_NUMBER_SHARE = 0.4
"""Of the pages. A large number that fewer have is a chapter's."""
TITLE_PAGE_LINES = 5
"""On a page with no more lines than this, large text is the page's own title."""
FIXED_SHARE = 0.8
"""A number in the margin that is the same in this share of rows is a year or the count of pages."""
COPIED_SHARE, COPIES_SAMPLE = 0.7, 12
"""Of the text in the middle of the first so many pages. In a form letter, all but the names and sums repeats."""

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d]+")
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(rf"\W*(?:{PAGE_WORD}\s*)?(?:(?-i:[A-Z])[-–])?(\d{{1,5}}|{_ROMAN})(?:{OUT_OF})?[\W页]*", re.I)
_OUTER_NUMBERS = re.compile(r"^\W*(\d{1,5})\b(?![.,]\d)|(?<![\d.,])(\d{1,5})\W*$|" + PAGE_WORD + r" (\d{1,5})\b")
_LABELLED = re.compile(
    rf"(?:chapter|part|section|article|appendix|step|question|{CAPTION_WORD})\s*\d+\W*(?:\(?cont.*)?", re.I
)


class _Row(Struct, eq=False):
    """The lines that stand side by side near the top or bottom of a page."""

    page: Page
    lines: list[Line]
    depth: int
    """Points from the page's edge to the row's foot."""
    in_margin: bool
    spaced: bool
    """Whether clear space sets it off from the body."""


def strip_running_rows(pages: list[Page], body_size: float) -> None:
    are_copies = _are_copies(pages[:COPIES_SAMPLE])
    for from_top in (True, False):
        stacks = [rows for page in pages if (rows := _outer_rows(page, from_top))]
        if are_copies:
            stacks = [outer for rows in stacks if (outer := list(takewhile(_is_surely_outside, rows)))]
        _strip_from_edge(stacks, len(pages), body_size)
    _strip_lone_numbers(pages, body_size)


def _are_copies(pages: list[Page]) -> bool:
    """Whether the middle of the pages repeats too, as in a form letter. Then repeating shows nothing."""
    lines = Counter(
        [
            (line.text, round(line.y1))
            for page in pages
            for line in page.lines
            if ZONE < line.y1 / page.height < 1 - ZONE
        ]
    )
    lengths = [(len(text) * count, count) for (text, _), count in lines.items()]
    repeated = sum([length for length, count in lengths if count > max(1, len(pages) / 2)])
    return repeated > COPIED_SHARE * sum([length for length, _ in lengths])


def _is_surely_outside(row: _Row) -> bool:
    return row.in_margin or all(_PAGE_NUMBER.fullmatch(line.text) for line in row.lines)


def shape_of(text: str) -> str:
    """What stays the same from page to page."""
    return "0" if _PAGE_NUMBER.fullmatch(text) else _DIGITS.sub("0", text).replace(" ", "")


def _outer_rows(page: Page, from_top: bool) -> list[_Row]:
    """From the edge inwards."""
    reach = (ZONE + PAST_ZONE) * page.height
    if from_top:
        reach = min([reach, *[table.box[3] for table in page.tables]])
        near = [line for line in page.lines if line.y1 < reach and line.upright]
    else:
        reach = max([page.height - reach, *[table.box[3] for table in page.tables]])
        near = [line for line in page.lines if line.y1 > reach and line.upright]
    groups: list[list[Line]] = []
    for line in sorted(near, key=attrgetter("y1"), reverse=not from_top):
        if groups and abs(line.y1 - groups[-1][0].y1) < SAME_ROW_EM * line.size:
            groups[-1].append(line)
        elif len(groups) > MAX_ROWS:
            break
        else:
            groups.append([line])
    steps = [abs(inner[0].y1 - outer[0].y1) for outer, inner in pairwise(groups)]
    rows = []
    for index, lines in enumerate(groups[:MAX_ROWS]):
        first = lines[0]
        depth = first.y1 if from_top else page.height - first.y1
        if depth > ZONE * page.height or first.size > LARGEST:
            break
        spaced = _has_space_within(steps[index : index + 3], first.size)
        rows.append(_Row(page, lines, round(depth), depth < MARGIN * page.height, spaced))
    return rows


def _has_space_within(steps: list[float], size: float) -> bool:
    """Whether a gap follows the first row, or the last of a head of two or three rows."""
    return not steps or steps[0] / size > SPACED_EM or max(steps) / size > INNER_SPACED_EM


def _strip_from_edge(stacks: list[list[_Row]], page_count: int, body_size: float) -> None:
    """Take off each page's outermost row while, at that depth, most pages repeat themselves."""
    share = OUTER_SHARE
    while stacks:
        stripped: set[_Row] = set()
        for band in _at_one_depth([rows[0] for rows in stacks]):
            for row, lines in _running(band, share, page_count, body_size):
                row.page.set_aside(lines)
                if len(lines) == len(row.lines):
                    stripped.add(row)
        share = INNER_SHARE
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
        slack = SCAN_SLACK if depth in by_depth and _is_scanned(by_depth[depth][0].page) else 2
        if depth in by_depth:
            yield [row for near in range(depth - slack, depth + slack + 1) for row in by_depth.pop(near, [])]


def _is_scanned(page: Page) -> bool:
    return bool(page.ocr_reason or page.has_ocr_layer)


def _running(band: list[_Row], share: float, page_count: int, body_size: float) -> list[tuple[_Row, list[Line]]]:
    """The furniture among rows that stand at one depth on their pages, if at least `share` of them repeat."""
    if len(band) < min(FEWEST_REPEATS, max(2, page_count - 1)):
        return []
    tally = _Tally(band, page_count, body_size)
    repeating = {row: lines for row in band if (lines := [line for line in row.lines if tally.repeats(line, row)])}
    if len(repeating) < max(2, share * len(band)) or _is_all_there_is(list(repeating)):
        return []
    # A short document's margin may hold a letterhead, so being there is not enough.
    if sum([row.spaced or (row.in_margin and page_count > FEWEST_REPEATS) for row in repeating]) < SET_OFF_SHARE * len(
        repeating
    ):
        return [(row, row.lines) for row in repeating if all(_PAGE_NUMBER.fullmatch(line.text) for line in row.lines)]
    # Where most pages have a running head, the others have one too, though it names a section of a single page.
    is_usual = len(repeating) > max(FEWEST_REPEATS, USUAL_SHARE * len(band))
    styles = {_style(line) for row in repeating for line in row.lines} if is_usual else set()
    found = []
    for row in band:
        lines = repeating.get(row, [])
        if row.spaced and (lines or styles.issuperset(map(_style, row.lines))):
            lines = [line for line in row.lines if line.size < HEADING_SIZE * body_size or line in lines]
        if lines:
            found.append((row, lines))
    return found


def _style(line: Line) -> tuple[str, float]:
    return line.font, round(line.size, 1)


def _is_all_there_is(rows: list[_Row]) -> bool:
    """Pages that hold one line each hold no furniture."""
    bare = [row for row in rows if len(row.page.lines) == len(row.lines) and not row.page.tables]
    return len(bare) > len(rows) / 2 and not all(_PAGE_NUMBER.fullmatch(row.lines[0].text) for row in bare)


class _Tally:
    """What the rows of one band have in common."""

    def __init__(self, band: list[_Row], page_count: int, body_size: float) -> None:
        self._rows, self._page_count, self._body_size = len(band), page_count, body_size
        self._texts = Counter([line.text for row in band for line in row.lines])
        self._shape_of = {text: shape_of(text) for text in self._texts}
        self._shapes = Counter([self._shape_of[line.text] for row in band for line in row.lines])
        self._wording = {row: _wording(row) for row in band} if page_count <= FEW_PAGES else {}
        self._wordings = Counter(self._wording.values())
        self._band = band

    @cached_property
    def _offsets(self) -> Counter[int]:
        return Counter([offset for row in self._band for offset in _offsets_in(row.lines, row.page)])

    def repeats(self, line: Line, row: _Row) -> bool:
        """Whether other pages have the line too, or it carries a number that counts the pages."""
        text, shape = line.text, self._shape_of[line.text]
        if line.size > HEADING_SIZE * self._body_size:
            if shape == "0":
                return self._counts_pages(line, row) and self._rows > LARGE_NUMBER_SHARE * self._page_count
            is_numbered = row.in_margin and any(self._counts_pages(other, row) for other in row.lines)
            share = NUMBERED_HEAD_SHARE if is_numbered else LARGE_HEAD_SHARE
            return (
                self._texts[text] > max(FEWEST_REPEATS, share * self._page_count)
                and len(row.page.lines) > TITLE_PAGE_LINES
            )
        is_fixed_total = text.isdecimal() and row.in_margin and self._texts[text] > FIXED_SHARE * self._rows
        if shape == "0" and _DIGITS.search(text) and not is_fixed_total:
            stands_alone = row.in_margin and row.spaced and len(row.lines) == 1
            return self._counts_pages(line, row) or (stands_alone and self._shapes[shape] > 2)
        if len(wording := self._wording.get(row, ())) > 2 and self._wordings[wording] > 1 and row.spaced:
            return True
        if self._texts[text] > 1:
            return len(row.lines) == 1 or any(map(str.isalnum, text))
        if _LABELLED.fullmatch(text):
            return False
        if self._shapes[shape] > 1:
            return shape == "0" or (row.in_margin and row.spaced) or self._counts_pages(line, row)
        may_be_heading = text[0].isdigit() and (line.bold or not (row.in_margin or line.size < self._body_size))
        return self._rows > FEWEST_REPEATS and not may_be_heading and self._counts_pages(line, row)

    def _counts_pages(self, line: Line, row: _Row) -> bool:
        return any(self._offsets[offset] > 1 for offset in _offsets_in([line], row.page))


def _wording(row: _Row) -> tuple[str, ...]:
    """What left and right pages have in common, though they mirror it."""
    return tuple(sorted(_WORD.findall(" ".join([line.text for line in row.lines]))))


def _offsets_in(lines: list[Line], page: Page) -> set[int]:
    """By how much each number that could be the page's is ahead of its place in the file."""
    return {number - page.number for line in lines for number in _outer_numbers(line.text)}


@lru_cache(maxsize=1024)
def _outer_numbers(text: str) -> list[int]:
    if not _DIGITS.search(text):
        return []
    if (alone := _PAGE_NUMBER.fullmatch(text)) and alone[1].isdecimal():
        return [int(alone[1])]
    return [int(first or last or named) for first, last, named in _OUTER_NUMBERS.findall(text)]


def _strip_lone_numbers(pages: list[Page], body_size: float) -> None:
    """A chapter's first page, or a document's only one, often has its number where no other page does."""
    found = [_offsets_in(page.furniture, page) for page in pages]
    last = [(page, offsets, line) for page, offsets in zip(pages, found, strict=True) if (line := _last_number(page))]
    counts = Counter([offset for offsets in found for offset in offsets])
    # A web page printed to PDF has its numbers wherever its own pages end.
    counts.update([offset for page, _, line in last for offset in _offsets_in([line], page)])
    known = {offset for offset, count in counts.items() if count > 1} or {0}
    for page, offsets, line in last:
        own = known & _offsets_in([line], page)
        is_low, is_set_apart = line.y0 > LOWEST_QUARTER * page.height, _is_centred_apart(line, page)
        is_placed = is_low or is_set_apart or any(counts[offset] > FEW_PAGES for offset in own)
        is_number = is_placed if own else is_low and is_set_apart and line.text[:2] not in ("19", "20")
        if is_number and not offsets & known and line.size < HEADING_SIZE * body_size:
            page.set_aside([line])


def _is_centred_apart(number: Line, page: Page) -> bool:
    """In the middle of the text's width, with a blank line above. A chart's last tick or a total has neither."""
    left, _, right, bottom = hull(
        [line.box for line in page.lines if line is not number and line.upright] or [number.box]
    )
    bottom = max([bottom, *[table.box[3] for table in page.tables]])
    off = min(abs(number.x0 + number.x1 - width) for width in (left + right, page.width)) / 2
    return off < SPACED_EM * number.size < number.y1 - bottom


def _last_number(page: Page) -> Line | None:
    """A number alone below all else."""
    lowest = max(page.lines, key=attrgetter("y1"), default=None)
    if lowest is None or len(page.lines) == 1 or not _PAGE_NUMBER.fullmatch(lowest.text):
        return None
    return lowest if sum([line.y1 > lowest.y0 + OVERLAP_EM * lowest.size for line in page.lines]) == 1 else None
