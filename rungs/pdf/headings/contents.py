"""The printed contents pages, read as a list of titles with their page numbers."""

import re
from itertools import pairwise

from msgspec import Struct

from rungs.pdf.headings.folding import fold
from rungs.pdf.headings.locating import Wanted
from rungs.pdf.headings.numbering import ROMANS, read_number, starts_with_number
from rungs.pdf.headings.vocabulary import CAPTION, CONTENTS, LISTS_OF_FLOATS
from rungs.pdf.page import Line, Page

FRONT_PAGES = 25
MOST_PAGES = 80
BACK_PAGES = 6
"""French and Russian books print their contents last."""
TITLE_LINES = 60
"""How far down a page the word "Contents" is looked for."""
LIST_TITLE_CHARACTERS = 36
"""Every title of such a list, in every language that we know, is shorter."""
FEWEST_ENTRIES = 5
"""Lines with page numbers that make a list, where nothing says that one is coming."""
FEWEST_EXPECTED_ENTRIES = 3
"""The same under "Contents", or on the page after a list."""
FEWEST_UNPAGED_ENTRIES = 4
"""The same under "Contents" where no page numbers are printed."""
LEADING_ROWS = 4
"""So few rows between "Contents" and the first page number are entries too. More are a paragraph."""
LONGEST_ENTRY = 80
"""Characters. In a list with no page numbers, a longer line is the text after it."""
NEXT_HEADING_SIZE = 1.25
"""Times the first entry's size. A larger line is the heading after such a list."""
WIDEST_STEP_EM = 4
"""From baseline to baseline. More space ends such a list."""
MOST_LOOSE_NUMBERS = 200
"""Page numbers that stand apart from their titles. A page with more is a table."""
NUMBER_REACH_LINES = 3
"""A page number that comes later than this in reading order was read with its own column."""
MOST_UNPAGED_ROWS = 6
"""More rows in a run without a page number are a paragraph, and end the list."""
LEADER_DOTS = 7
"""More than a section's number and an ellipsis have between them."""
RISING_SHARE = 0.8
"""Of the page numbers, those that must not be lower than the one before. Front matter and appendices restart."""
RISING_WITH_LEADERS = 0.7
"""The same where leader dots already show it to be a list."""
FEW_VALUES = 3
"""With no more different numbers than this, the column holds marks or counts, not pages."""
FLUSH_RIGHT = 6
"""Points by which page numbers may miss the right edge of their column."""
ENTRIES_PER_FLUSH = 3
"""One entry in this many must end flush with the longest. The rest may be in another column."""
LINES_PER_ENTRY = 3
"""On average, fewer lines than this lie between two entries. In running text that ends in numbers, more do."""
WRAP_STEP_EM = 1.7
"""From baseline to baseline. A row this close below an unfinished entry carries it on."""
WRAP_SIZE_SLACK = 0.15
"""The share by which the two rows may differ in size. A part's title is set larger still."""
_LEADER = " .·…_-–—•․‧⋯．\t\u00a0\u2003\ufffd"
UNREAD = "?"
"""Stands for a page number that is there but cannot be read."""
_PAGE_NUMBER = re.compile(
    r"(?:(?<![^\W_])(?:[A-Z]{1,2}-|\d{1,2}-)?\d{1,4}|(?<=[\s.])(?:[ivxl]{1,7}|[IVX]{1,5}(?<=\.\.[IVX])))$"
)


class Entry(Struct, gc=False):
    text: str
    label: str | None
    """The page number, as printed."""
    page: int
    line: int
    last_line: int
    indent: float
    head: str = ""
    """The lines before the last, of an entry that may be wrapped or may be two."""

    @property
    def wanted(self) -> Wanted:
        return Wanted.of(self.text)


class Contents(Struct):
    entries: list[Entry] = []
    regions: dict[int, range] = {}
    """By page, the lines that list headings or captions and so are not headings themselves."""


def read_contents(pages: list[Page]) -> Contents:
    contents = Contents()
    in_floats = False
    for page in pages:
        follows = page.number - 1 in contents.regions and len(contents.regions) < MOST_PAGES
        may_start = follows or page.number <= min(FRONT_PAGES, len(pages) // 2 + 2)
        if not may_start and (contents.entries or page.number <= len(pages) - BACK_PAGES):
            continue
        titles = _titles(page)
        announced = next((index for index, title in titles.items() if title in CONTENTS), None)
        if not (may_start or announced is not None) or not (entries := _listing(page, announced, follows)):
            continue
        contents.regions[page.number] = range(entries[0].line, entries[-1].last_line + 1)
        floats_start = 0 if in_floats and follows and announced is None else _floats_start(entries, titles)
        in_floats = floats_start is not None
        kept = [entry for entry in entries if floats_start is None or entry.line < floats_start]
        contents.entries += [entry for entry in kept if not CAPTION.match(entry.text)]
    # A short table of contents often comes before the full one.
    last = {(fold(entry.text), entry.label or index): entry for index, entry in enumerate(contents.entries)}
    contents.entries = sorted(last.values(), key=lambda entry: (entry.page, entry.line))
    return contents


def _floats_start(entries: list[Entry], titles: dict[int, str]) -> int | None:
    """The line from which the page lists figures or tables instead of headings."""
    if any(title in LISTS_OF_FLOATS and index < entries[0].line for index, title in titles.items()):
        return 0
    return next((entry.line for entry in entries if not entry.label and fold(entry.text) in LISTS_OF_FLOATS), None)


def _titles(page: Page) -> dict[int, str]:
    """The short lines that could name a list, folded."""
    return {
        index: fold(line.text)
        for index, line in enumerate(page.lines[:TITLE_LINES])
        if len(line.text) < LIST_TITLE_CHARACTERS
    }


def _listing(page: Page, announced: int | None, follows: bool) -> list[Entry]:
    """The page's entries, if it has a list of titles with rising page numbers or one headed "Contents"."""
    lines = page.lines
    if announced is None and sum(line.text[-1].isdigit() for line in lines) < (2 if follows else FEWEST_ENTRIES):
        return []
    rows = _rows(page, 0 if announced is None else announced + 1)
    numbered = _longest_stretch(rows)
    if _is_listing(numbered, lines, announced is not None, follows):
        start, stop = rows.index(numbered[0]), rows.index(numbered[-1]) + 1
        # What stands just above the first page number is a wrapped title or a part's.
        above = rows[start - 1].text if start else ""
        if announced is not None and start <= LEADING_ROWS:
            start = 0
        elif above and (follows or read_number(above)) and fold(above) not in LISTS_OF_FLOATS:
            start -= 1
        return _unwrap(rows[start:stop], lines)
    return [] if announced is None else _without_page_numbers(rows, lines)


def _without_page_numbers(rows: list[Entry], lines: list[Line]) -> list[Entry]:
    """The short lines that follow "Contents" in a document meant for the screen."""
    short: list[Entry] = []
    for row in rows:
        if len(row.text) > LONGEST_ENTRY or (
            short and _ends_list(lines[short[0].line], lines[short[-1].line], lines[row.line])
        ):
            break
        short.append(row)
    return short if len(short) >= FEWEST_UNPAGED_ENTRIES else []


def _ends_list(first: Line, last: Line, line: Line) -> bool:
    return line.size > NEXT_HEADING_SIZE * first.size or not -1 < line.y1 - last.y1 < WIDEST_STEP_EM * line.size


def _rows(page: Page, start: int) -> list[Entry]:
    """Each line with the page number that ends it or that stands to its right."""
    rows: list[Entry] = []
    loose = []
    for index, line in enumerate(page.lines[start:], start):
        text, label = _split_page_number(line.text)
        if text:
            rows.append(Entry(text, label, page.number, index, index, line.x0))
        elif label:
            loose.append((index, line, label))
    for index, number, label in loose[:MOST_LOOSE_NUMBERS]:
        middle = (number.y0 + number.y1) / 2
        beside = [
            row for row in rows if (line := page.lines[row.line]).y0 < middle < line.y1 and line.x1 <= number.x0 + 2
        ]
        if beside:
            row = max(beside, key=lambda row: page.lines[row.line].x1)
            row.text, row.label = page.lines[row.line].text.rstrip(_LEADER), label
            row.last_line = index if index - row.line < NUMBER_REACH_LINES else row.last_line
    return rows


def _split_page_number(text: str) -> tuple[str, str | None]:
    if text in ROMANS:
        return "", text
    title, _, leader = text.partition("....")
    if title.strip() and leader.strip(_LEADER):
        # OCR reads a row of dots as dots, noughts and letters, and often loses the number after it.
        tail = leader.rpartition(" ")[2].lstrip(".")
        return title.rstrip(_LEADER), tail if _PAGE_NUMBER.fullmatch(tail) and tail[0] != "0" else UNREAD
    match = _PAGE_NUMBER.search(text, max(0, len(text) - 9))
    if not match or ((number := read_number(text)) and number.division and number.end == len(text)):
        return text.rstrip(_LEADER), None
    return text[: match.start()].rstrip(_LEADER), match[0]


def _longest_stretch(rows: list[Entry]) -> list[Entry]:
    """The most rows with page numbers that no paragraph comes between."""
    stretches: list[list[Entry]] = [[]]
    between = 0
    for row in rows:
        if not row.label:
            between += 1
            continue
        if between > MOST_UNPAGED_ROWS:
            stretches.append([])
        stretches[-1].append(row)
        between = 0
    return max(stretches, key=len)


def _is_listing(numbered: list[Entry], lines: list[Line], announced: bool, follows: bool) -> bool:
    """Leader dots nearly settle it. Without them, the numbers must rise, line up and end most of the lines."""
    expected = announced or follows
    worded = [row for row in numbered if sum(map(str.isalpha, row.text[:24])) >= 2]
    leaders = sum(lines[row.line].text.count(".") >= LEADER_DOTS for row in worded)
    if len(worded) < (1 if expected and leaders else FEWEST_EXPECTED_ENTRIES if expected else FEWEST_ENTRIES):
        return False
    values = [int(label) for row in worded if (label := row.label or "").isdecimal()]
    rising = sum(a <= b for a, b in pairwise(values))
    if 2 * leaders > len(worded):
        return rising >= RISING_WITH_LEADERS * (len(values) - 1)
    right = max(lines[row.last_line].x1 for row in worded)
    flush = sum(right - lines[row.last_line].x1 < FLUSH_RIGHT for row in worded)
    if not announced and ENTRIES_PER_FLUSH * (flush - 1) <= len(worded):
        return False
    dense = LINES_PER_ENTRY * len(worded) > numbered[-1].line - numbered[0].line - len(numbered)
    return (
        dense
        and rising >= RISING_SHARE * (len(values) - 1)
        and (expected or len(set(values)) > FEW_VALUES)
        and len(values) > 1
    )


def _unwrap(rows: list[Entry], lines: list[Line]) -> list[Entry]:
    """Join each row that has no page number to the next, where that carries on its title."""
    entries: list[Entry] = []
    for row in rows:
        if entries and _wraps(entries[-1], row, lines):
            head = entries.pop()
            row = Entry(
                f"{head.text} {row.text}", row.label, row.page, head.line, row.last_line, head.indent, head.text
            )
        entries.append(row)
    # Facing pages have different margins, which the column of page numbers shares.
    right = max(lines[entry.last_line].x1 for entry in entries)
    for entry in entries:
        entry.indent -= right
    return entries


def _wraps(head: Entry, row: Entry, lines: list[Line]) -> bool:
    if head.label or fold(head.text) in LISTS_OF_FLOATS:
        return False
    if starts_with_number(row.text):
        return False
    if (own := read_number(head.text)) and own.end == len(head.text):
        return True
    above, line = lines[head.last_line], lines[row.line]
    return line.y1 - above.y1 < WRAP_STEP_EM * line.size and abs(above.size - line.size) < WRAP_SIZE_SLACK * line.size
