"""Find where a page prints a title that a bookmark or a contents line gives."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from msgspec import Struct

from rungs.pdf.headings.folding import fold, folded_prefix_length
from rungs.pdf.headings.numbering import HAN_START, read_number
from rungs.pdf.lines.hyphens import HYPHENS, Spelling
from rungs.pdf.measures import AS_LARGE, SMALLER
from rungs.pdf.page import Line, Page

MOST_LINES = 6
LEAST_SIMILARITY = 85
"""Out of 100. Lets through a changed word in a title of five or so, and OCR's slips."""
LEAST_FUZZY_LENGTH = 10
LONGEST_MATCH = 1.35
"""Times the title's length. No longer text can reach LEAST_SIMILARITY, so none is compared."""
SHORTEST_MATCH = 0.74
"""Nor can any shorter."""
LABEL_CHARACTERS = 24
"""A label such as "Chapter Twenty-Seven" is shorter."""


class Place(Struct, gc=False):
    """A heading's printed text, measured as in `Heading`."""

    page: int
    line: int
    length: int
    run_in: int = 0
    exact: bool = True
    """Whether the page has the very words that were asked for, number and all."""

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.length + bool(self.run_in))

    def parts(self, page: Page) -> list[str]:
        texts = [line.text for line in page.lines[self.line : self.line + self.length]]
        if self.run_in:
            texts.append(page.lines[self.line + self.length].text[: self.run_in])
        return texts


class Wanted(Struct, gc=False):
    whole: str
    title: str
    """Without its number. Both are folded."""

    @classmethod
    def of(cls, text: str) -> "Wanted":
        number = read_number(text)
        whole = fold(text)
        return cls(whole, (fold(text[number.end :]) if number else "") or whole)


class PageIndex:
    """One page's lines, folded and joined, so that a title is found however it is wrapped."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.folded = [fold(line.text) for line in page.lines]
        self.text = "".join(self.folded)
        self.starts = [0, *accumulate(map(len, self.folded))]

    def places(self, wanted: Wanted) -> list[Place]:
        """Every place where the title starts a line, or follows the number that does."""
        return [place for start in self._occurrences(wanted.title) if (place := self._place(wanted, start))]

    def near_places(self, wanted: Wanted) -> list[Place]:
        """The run of whole lines most like the title, if one is like enough."""
        if len(wanted.whole) < LEAST_FUZZY_LENGTH:
            return []
        from rapidfuzz import fuzz, process

        runs = {}
        size = len(wanted.whole)
        for first, start in enumerate(self.starts[:-1]):
            for stop in range(first + 1, min(first + MOST_LINES, len(self.starts))):
                if self.starts[stop] - start > LONGEST_MATCH * size or not self.folded[first]:
                    break
                if self.starts[stop] - start > SHORTEST_MATCH * size:
                    runs[first, stop - first] = self.text[start : self.starts[stop]]
        best = process.extractOne(wanted.whole, runs, scorer=fuzz.ratio, score_cutoff=LEAST_SIMILARITY)
        return [Place(self.page.number, *best[2], exact=False)] if best else []

    def _occurrences(self, title: str) -> Iterator[int]:
        start = self.text.find(title) if title else -1
        while start >= 0:
            yield start
            start = self.text.find(title, start + 1)

    def _place(self, wanted: Wanted, start: int) -> Place | None:
        lines = self.page.lines
        end = start + len(wanted.title)
        first, last = bisect_right(self.starts, start) - 1, bisect_right(self.starts, end - 1) - 1
        lead = self.text[self.starts[first] : start]
        if last - first >= MOST_LINES or (lead and not _is_number(lead, lines[first], wanted)):
            return None
        if lines[first].mono and lines[first].text.startswith(("#", "//", "/*")):
            return None  # A comment in a listing.
        if not lead and first and _numbers_next(lines[first - 1], self.folded[first - 1], lines[first], wanted):
            first -= 1
        exact = self.text[self.starts[first] : end].endswith(wanted.whole)
        if end == self.starts[last + 1]:
            return Place(self.page.number, first, last - first + 1, 0, exact)
        text = lines[last].text
        taken = folded_prefix_length(text, end - self.starts[last])
        rest = text[taken:].lstrip(")]”’\"'?!.:：。—–")
        if len(fold(rest)) <= 2 and not any(map(str.isalpha, rest)):
            return Place(self.page.number, first, last - first + 1, 0, exact)  # Only a footnote mark is left.
        if text[taken].isalnum():
            return None
        run_in = len(text) - len(rest)
        if text[run_in - 1] in ".:：。—–?" or _style_changes_at(lines[last], run_in):
            return Place(self.page.number, first, last - first, run_in, exact)
        # The heading says more than the title does; in plain type, it is a sentence that starts with those words.
        stands_out = lines[last].bold or any(
            line.size < SMALLER * lines[last].size for line in lines[last + 1 : last + 2]
        )
        return Place(self.page.number, first, last - first + 1, 0, False) if stands_out else None


class Locator:
    """Indexes pages as they are first asked for."""

    def __init__(self, pages: list[Page], spelling: Spelling) -> None:
        self.pages = pages
        self._spelling = spelling
        self._indexes: dict[int, PageIndex] = {}

    def on(self, number: int) -> PageIndex:
        if number not in self._indexes:
            self._indexes[number] = PageIndex(self.pages[number - 1])
        return self._indexes[number]

    def first_line(self, place: Place) -> Line:
        return self.pages[place.page - 1].lines[place.line]

    def printed(self, place: Place) -> str:
        """The heading as it is to be shown: broken words mended, and without the stop that ends a run-in."""
        text, *others = place.parts(self.pages[place.page - 1])
        for part in others:
            if text[-1] in HYPHENS:
                text = self._spelling.join(text, part) + part
            elif text[-1] == "\xad":
                text = self._spelling.join_soft(text, part) + part
            else:
                text += part if min(text[-1], part[0]) > HAN_START else f" {part}"
        text = " ".join(text.split())
        return (text.rstrip(" .:：。—–-") if place.run_in else "") or text

    def prominence(self, place: Place) -> tuple[bool, bool, float, bool]:
        """Orders the places where one title is printed; the heading itself comes highest."""
        line = self.pages[place.page - 1].lines[place.line + max(place.length, 1) - 1]
        return not place.run_in, place.exact, round(line.size), line.bold


def _style_changes_at(line: Line, offset: int) -> bool:
    return any(abs(end - offset) <= 2 for end in accumulate(len(span.text) for span in line.spans[:-1]))


def _is_number(lead: str, line: Line, wanted: Wanted) -> bool:
    if lead + wanted.title == wanted.whole:
        return True
    number = read_number(line.text)
    return number is not None and fold(line.text[: number.end]) == lead


def _numbers_next(line: Line, folded: str, following: Line, wanted: Wanted) -> bool:
    """Whether `line` is only the number of the title on the `following` one, as "Chapter 3" is."""
    if not 0 < len(folded) < LABEL_CHARACTERS or line.y0 > following.y1:
        return False
    if folded + wanted.title == wanted.whole:
        return True
    number = read_number(line.text)
    if not number or number.end < len(line.text):
        return False
    return bool(number.division) or line.size >= AS_LARGE * following.size
