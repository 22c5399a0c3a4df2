"""Whether an inferred tree may be claimed. A wrong tree looks as sure as a right one, so doubt means pages."""

from collections import Counter
from statistics import fmean, median

from rungs.pdf.headings.vocabulary import CORRESPONDENCE
from rungs.pdf.page import Page
from rungs.pdf.tree import Heading

LEAST_HEADINGS = 2
LEAST_TESTED = 5
"""Shares of fewer headings than this mean nothing."""
FEW_PAGES = 6
MOST_CONCENTRATION = 0.6
LEAST_MEAN_CONFIDENCE = 0.6
MOST_EMPTY_SHARE = 0.25
EMPTY_CHARACTERS = 50


class Trust:
    def __init__(self, headings: list[Heading], pages: list[Page]) -> None:
        self.headings = headings
        self.pages = pages
        self.mean_confidence = round(fmean(heading.confidence or 0 for heading in headings), 3)
        self.sizes = _section_sizes(headings, pages)
        following = [heading.level for heading in headings[1:]] + [0]
        empty = [
            size < EMPTY_CHARACTERS and level <= heading.level and "contents" not in heading.evidence
            for heading, size, level in zip(headings, self.sizes, following, strict=True)
        ]
        self.empty_share = round(fmean(empty), 3)
        self.listed = 2 * sum("contents" in heading.evidence for heading in headings) > len(headings)
        self.corroborated = fmean(bool({"contents", "number", "tag"} & set(each.evidence)) for each in headings)

    def objection(self) -> str | None:
        """Why the tree is refused, if it is."""
        tests = (
            self._too_few,
            self._concentrated,
            self._unsure,
            self._hollow,
            self._partial,
            self._slides,
            self._not_prose,
        )
        return next((reason for test in tests if (reason := test())), None)

    def _too_few(self) -> str | None:
        least = LEAST_HEADINGS if self.corroborated or self.mean_confidence > 0.8 else LEAST_HEADINGS + 1
        if len(self.headings) < least:
            return f"only {len(self.headings)} of its lines may be a heading, too few to make a tree"
        return None

    def _concentrated(self) -> str | None:
        if len(self.headings) < LEAST_TESTED or len(self.pages) <= FEW_PAGES or self.listed:
            return None
        commonest = Counter(heading.page for heading in self.headings).most_common(2)
        share = sum(count for _, count in commonest) / len(self.headings)
        # Few headings, or few pages, crowd by chance: three in five may well share two pages of ten.
        if share > max(MOST_CONCENTRATION, 4 / len(self.headings), FEW_PAGES / len(self.pages)):
            return f"{share:.0%} of the headings found start on two pages, as a list read off a page would"
        return None

    def _unsure(self) -> str | None:
        if self.mean_confidence < LEAST_MEAN_CONFIDENCE:
            return f"the headings found have a mean confidence of {self.mean_confidence:.2f}, under {LEAST_MEAN_CONFIDENCE}"
        return None

    def _hollow(self) -> str | None:
        if len(self.headings) >= LEAST_TESTED and self.empty_share > MOST_EMPTY_SHARE:
            return f"{self.empty_share:.0%} of the sections would be empty, as under labels rather than headings"
        return None

    def _partial(self) -> str | None:
        """In a bundle, one document's headings would claim all the documents after it."""
        if len(self.pages) <= 2 or any("contents" in heading.evidence for heading in self.headings):
            return None
        first, last = self.headings[0].page, self.headings[-1].page
        if last - first + 1 < 0.2 * len(self.pages):
            return f"headings were found only on pages {first} to {last} of {len(self.pages)}"
        return None

    def _slides(self) -> str | None:
        wide = sum(page.width > 1.2 * page.height for page in self.pages)
        if wide < 0.8 * len(self.pages) or (self.corroborated > 0.7 and len(self.headings) > 1.5 * len(self.pages)):
            return None
        if median(sum(len(line.text) for line in page.lines) for page in self.pages) < 900:
            return "its pages are slides, each complete in itself"
        return None

    def _not_prose(self) -> str | None:
        """Letters, invoices and forms have lines in bold, but no chapters."""
        if len(self.pages) > FEW_PAGES or self.corroborated > 0.5:
            return None
        lines = [line for page in self.pages for line in page.lines]
        if len(self.pages) <= 3 and any(len(line.text) < 60 and CORRESPONDENCE.match(line.text) for line in lines):
            return "it is a letter or an invoice"
        blanks = sum(line.text[-1] in ":_☐□" or "____" in line.text or "......" in line.text for line in lines)
        if blanks > 0.25 * len(lines):
            return "it is a form"
        return None


def _section_sizes(headings: list[Heading], pages: list[Page]) -> list[int]:
    """The characters under each heading, counted only far enough to tell. A table or picture is not emptiness."""
    ends = [(heading.page, heading.line) for heading in headings[1:]] + [(len(pages), len(pages[-1].lines))]
    return [_size(heading, end, pages) for heading, end in zip(headings, ends, strict=True)]


def _size(heading: Heading, end: tuple[int, int], pages: list[Page]) -> int:
    size = -heading.run_in
    for page in pages[heading.page - 1 : end[0]]:
        start = heading.line + heading.length if page.number == heading.page else 0
        stop = end[1] if page.number == end[0] else len(page.lines)
        size += sum(len(line.text) for line in page.lines[start:stop][:EMPTY_CHARACTERS])
        top = page.lines[heading.line].y0 if page.number == heading.page else 0
        bottom = page.lines[stop].y0 if stop < len(page.lines) else page.height
        boxes = [*(table.box for table in page.tables), *page.pictures, *page.curves[:20]]
        size += EMPTY_CHARACTERS * any(top < (box[1] + box[3]) / 2 < bottom and box[3] - box[1] > 20 for box in boxes)
        if size >= EMPTY_CHARACTERS:
            break
    return size
