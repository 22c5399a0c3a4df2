"""Whether an inferred tree may be claimed. A wrong tree looks as sure as a right one, so doubt means pages."""

from collections import Counter
from operator import sub
from statistics import fmean

from rungs.pdf.headings.numbering import HAN_START
from rungs.pdf.headings.typography import PROSE_LENGTH
from rungs.pdf.page import Line, Page
from rungs.pdf.tree import Heading

LEAST_TESTED = 5
"""Shares of fewer headings than this mean nothing."""
FEW_PAGES = 6
"""A document with no more may have all its headings on two pages."""
MOST_CONCENTRATION = 0.6
"""The share of a document's headings that may start on any two pages."""
LEAST_MEAN_CONFIDENCE = 0.6
"""Each heading is over 0.5; a tree of such near misses is mostly wrong."""
MOST_EMPTY_SHARE = 0.25
"""Of the sections. Where more are empty, the lines that stand out are labels."""
EMPTY_CHARACTERS = 50
"""A section with fewer holds not even a sentence."""
LEAST_PROSE_SHARE = 0.34
"""Of the sections, those that must hold a sentence: over a third."""
LONG_SECTION = 10
"""Pages. No shorter section is suspected of hiding headings that were missed."""
MOST_IN_ONE_SECTION = 0.7
"""Of the pages. No author gives one section so many, and calls the rest its equals."""
LINES_READ = 40
"""Of each section: enough to tell whether it is empty, and whether it has a sentence."""
FEWEST_HEADINGS = 3
"""Two make a tree only if numbers, tags or a contents page bear them out, or the model is sure."""
SURE = 0.8
"""The mean confidence above which the model is sure."""
TOGETHER_BY_CHANCE = 4
"""So many headings may share two pages in any document."""
MOST_DENSITY = 2.5
"""Two pages may hold this many times the share of headings that they hold of the text."""
LEAST_SPAN = 0.2
"""Of the pages, those from the first heading to the last."""
EMPTY_LINES = 8
"""A section with more lines is not empty, however short they are."""
LOWEST_FIGURE = 20
"""Points. A lower graphic is a rule or an icon, and does not fill a section."""
FEWEST_SPACED_WORDS = 3
"""A line with fewer may be in a script without spaces, so its length is judged."""
SENTENCE_WORDS = 4
"""Words in lower case that make a line part of a sentence, unlike a name or an address."""


class Trust:
    def __init__(self, headings: list[Heading], pages: list[Page]) -> None:
        self.headings = headings
        self.pages = pages
        self.mean_confidence = round(fmean(heading.confidence or 0 for heading in headings), 3)
        self.listed = 2 * sum("contents" in each.evidence for each in headings) > len(headings)
        self.corroborated = 2 * sum(bool({"contents", "number", "tag"} & {*each.evidence}) for each in headings) > len(
            headings
        )
        # A heading followed at once by its subheading is not an empty section.
        self.leaves = [
            _Body(heading, following, pages)
            for heading, following in zip(headings, [*headings[1:], None], strict=True)
            if not following or following.level <= heading.level
        ]
        self.empty_share = round(sum(body.is_empty() for body in self.leaves) / len(headings), 3)

    def objection(self) -> str | None:
        """Why the tree is refused, if it is."""
        tests = (
            self._too_few,
            self._concentrated,
            self._unsure,
            self._hollow,
            self._partial,
            self._lopsided,
            self._only_labels,
        )
        return next((reason for test in tests if (reason := test())), None)

    def _too_few(self) -> str | None:
        if len(self.headings) < (2 if self.corroborated or self.mean_confidence > SURE else FEWEST_HEADINGS):
            return "too few of its lines look like headings to make a tree"
        return None

    def _concentrated(self) -> str | None:
        if len(self.headings) < LEAST_TESTED or len(self.pages) <= FEW_PAGES or self.listed:
            return None
        starts = Counter(heading.page for heading in self.headings)
        if 2 * len(starts) >= len(self.pages):
            return None
        commonest = dict(starts.most_common(2))
        share = sum(commonest.values()) / len(self.headings)
        their_text = sum(len(self.pages[number - 1].lines) for number in commonest) / sum(
            len(page.lines) for page in self.pages
        )
        if share > max(MOST_CONCENTRATION, TOGETHER_BY_CHANCE / len(self.headings), MOST_DENSITY * their_text):
            return f"{share:.0%} of the headings found start on two pages, as a list read off a page would"
        return None

    def _unsure(self) -> str | None:
        if self.mean_confidence < LEAST_MEAN_CONFIDENCE:
            return f"the mean confidence of the headings found is {self.mean_confidence}, under {LEAST_MEAN_CONFIDENCE}"
        return None

    def _hollow(self) -> str | None:
        if len(self.headings) >= LEAST_TESTED and self.empty_share > MOST_EMPTY_SHARE:
            return f"{self.empty_share:.0%} of the sections would be empty, as under labels rather than headings"
        return None

    def _partial(self) -> str | None:
        """The last heading would claim all the pages that it has nothing to do with."""
        first, last = self.headings[0].page, self.headings[-1].page
        if not self.listed and last - first + 1 < LEAST_SPAN * len(self.pages):
            return f"headings were found only on pages {first} to {last} of {len(self.pages)}"
        return None

    def _lopsided(self) -> str | None:
        """Headings were missed in between, so one would claim pages that are not its own."""
        starts = [heading.page for heading in self.headings]
        length, start = max(zip(map(sub, [*starts[1:], len(self.pages)], starts), starts, strict=True))
        if not self.corroborated and length > max(LONG_SECTION, MOST_IN_ONE_SECTION * len(self.pages)):
            return f"no heading was found from page {start + 1} to page {start + length - 1} of {len(self.pages)}"
        return None

    def _only_labels(self) -> str | None:
        """Invoices, directories and forms have lines in bold, with no sentences beneath."""
        is_long = len(self.pages) > FEW_PAGES
        if (
            not self.corroborated
            and fmean(body.has_prose() or (is_long and body.has_figure) for body in self.leaves) < LEAST_PROSE_SHARE
        ):
            return "the lines that stand out are labels in a list or form, with no prose beneath them"
        return None


class _Body:
    """The start of what stands under a heading."""

    def __init__(self, heading: Heading, following: Heading | None, pages: list[Page]) -> None:
        self.heading = heading
        self.lines: list[Line] = []
        self.has_figure = False
        for number in range(heading.page, (following.page if following else len(pages)) + 1):
            page = pages[number - 1]
            start = heading.line + heading.length if number == heading.page else 0
            stop = following.line if following and number == following.page else len(page.lines)
            self.lines += page.lines[start : min(stop, start + LINES_READ)]
            top = page.lines[heading.line].y0 if number == heading.page else 0
            self.has_figure |= _has_figure(page, top, page.lines[stop].y0 if stop < len(page.lines) else page.height)
            if len(self.lines) >= LINES_READ:
                break

    def is_empty(self) -> bool:
        """A listed heading is one whatever it holds, and a numbered one may hold just "None."."""
        if self.has_figure or "contents" in self.heading.evidence or (self.lines and "number" in self.heading.evidence):
            return False
        return (
            sum(map(_length, self.lines[:EMPTY_LINES])) - self.heading.run_in < EMPTY_CHARACTERS
            and len(self.lines) <= EMPTY_LINES
        )

    def has_prose(self) -> bool:
        return any(_is_prose(line) for line in self.lines)


def _has_figure(page: Page, top: float, bottom: float) -> bool:
    boxes = [*(inset.box for inset in page.tables), *(inset.box for inset in page.figures), *page.curves[:20]]
    return any(top < (box[1] + box[3]) / 2 < bottom and box[3] - box[1] > LOWEST_FIGURE for box in boxes)


def _length(line: Line) -> int:
    """A Chinese character says as much as three letters."""
    return len(line.text) * (3 if line.text[len(line.text) // 2] > HAN_START else 1)


def _is_prose(line: Line) -> bool:
    words = line.text.split()
    if len(words) < FEWEST_SPACED_WORDS:
        return _length(line) > PROSE_LENGTH
    return sum(word.isalpha() and not word[0].isupper() for word in words) >= SENTENCE_WORDS
