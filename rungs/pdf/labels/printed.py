"""The number that each page goes by: printed on it, declared by the PDF, or implied by its neighbours."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

import pymupdf
from msgspec import Struct

from rungs.facts import PageLabel
from rungs.lexicon import OUT_OF, PAGE_WORD, ROMAN_VALUES
from rungs.numerals import numeral
from rungs.pdf.labels.declared import LabelTreeError, declared_labels
from rungs.pdf.page import Page
from rungs.reading import Unread

PREFIX = r"(?:[A-Z][A-Za-z]*|\d{1,2})[-–]|(?:[A-Z]|\d{1,2})\.|[A-Z]"
NUMERAL = rf"(?P<prefix>{PREFIX})??(?P<numeral>\d{{1,5}}|[ivxlc]{{1,8}}|[IVXLC]{{1,8}})"
ORNAMENT = r"[\s\-–—|•·~*\[\]()]*"
WAYS_OF_PRINTING = [
    re.compile(pattern)
    for pattern in (
        rf"(?:{PAGE_WORD})\s*{NUMERAL}(?![^\W页頁])",
        rf"^{ORNAMENT}{NUMERAL}(?:{OUT_OF})?(?:{ORNAMENT}$|[\s|])",
        rf"[\s|]{NUMERAL}(?:{OUT_OF})?{ORNAMENT}$",
    )
]
NEIGHBOURHOOD = 4
"""A number is a page number if another counts in step with it this close by, across a plate and its blank back."""
PADDED_DIGITS = 3
"""A page number is padded with noughts to no more digits than this."""
LATEST_FIRST_NUMBER = 3
"""A cover and its back go unnumbered, so numbering that starts by this page counts them."""


class Printed(Struct, frozen=True, gc=False):
    """A way of numbering, and what it adds to the physical page. Every page of one run has the same."""

    prefix: str
    style: str
    offset: int

    def on(self, physical: int) -> str:
        return self.prefix + numeral(physical + self.offset, self.style)


def page_labels(document: pymupdf.Document | None, pages: list[Page]) -> tuple[list[PageLabel], list[str]]:
    """A label for each page, or none at all; and the pages whose printed number is not the one declared."""
    declared = _declared(document, pages)
    printed = _printed_runs(pages, declared)
    shown = {physical: run.on(physical) for physical, run in sorted(printed.items())}
    disputed = [page for page, label in shown.items() if page in declared and not _agree(declared[page], label)]
    conflicts = [f'page {page}: printed "{shown[page]}", but the PDF labels it "{declared[page]}"' for page in disputed]
    # Labels that most printed numbers contradict say nothing of the other pages either.
    trusted = declared if 2 * len(disputed) <= len(printed) else {}
    disputed_runs = {printed[page] for page in disputed}
    implied = {
        page: run.on(page) for page, run in _implied(printed).items() if page not in trusted or run in disputed_runs
    }
    numbers = [page.number for page in pages] if declared or printed else []
    return [_label(page, shown.get(page), implied.get(page), trusted.get(page)) for page in numbers], conflicts


def _label(physical: int, shown: str | None, implied: str | None, stated: str | None) -> PageLabel:
    if shown and _agree(stated, shown):
        return PageLabel(physical, shown, "printed", 1.0, ["printed", "pdf-labels"])
    if shown:
        return PageLabel(physical, shown, "printed", 0.9, ["printed"])
    if implied:
        return PageLabel(physical, implied, "interpolated", 0.7, ["sequence"])
    if stated:
        return PageLabel(physical, stated, "pdf-labels", 0.8, ["pdf-labels"])
    return PageLabel(physical, None, None, 0.0, [])


def _declared(document: pymupdf.Document | None, pages: list[Page]) -> dict[int, str]:
    try:
        return {} if document is None else declared_labels(document)
    except LabelTreeError:
        pages[0].unread.append(Unread("page labels", "their tree is damaged, so only printed page numbers are used"))
        return {}


def _agree(stated: str | None, shown: str) -> bool:
    return stated is not None and stated.casefold().replace("–", "-") == shown.casefold().replace("–", "-")


def _printed_runs(pages: list[Page], declared: dict[int, str]) -> dict[int, Printed]:
    """For each page with a number printed on it, the longest run that the number belongs to."""
    runs: dict[Printed, list[int]] = defaultdict(list)
    numbers_in: dict[str, list[tuple[str, str, int]]] = {}
    for page in pages:
        for line in page.furniture:
            if line.text not in numbers_in:
                numbers_in[line.text] = _numbers(line.text)
            for prefix, style, value in numbers_in[line.text]:
                run = runs[Printed(prefix, style, value - page.number)]
                if page.number not in run[-1:]:
                    run.append(page.number)
    pages_showing = Counter(way.on(physical) for way, physicals in runs.items() for physical in physicals)
    chosen: dict[int, Printed] = {}
    for way, physicals in sorted(runs.items(), key=lambda item: -len(item[1])):
        in_step = {page for pair in pairwise(physicals) if pair[1] - pair[0] <= NEIGHBOURHOOD for page in pair}
        for physical in physicals:
            is_front_matter = way == Printed("", "i", 0)
            alone_but_expected = is_front_matter or _agree(declared.get(physical, str(physical)), way.on(physical))
            if physical in in_step or (alone_but_expected and pages_showing[way.on(physical)] == 1):
                chosen.setdefault(physical, way)
    return chosen


def _numbers(text: str) -> list[tuple[str, str, int]]:
    """Each prefix, style and value that a running head may be giving as its page's number."""
    found = []
    for pattern in WAYS_OF_PRINTING:
        if match := pattern.search(text):
            prefix, written = match["prefix"] or "", match["numeral"]
            if written.startswith("00") and len(written) > PADDED_DIGITS:
                continue  # A printer's count of frames or sheets, as in "Frm 00002".
            if written.isdecimal():
                found.append((prefix, "1", int(written)))
            elif value := ROMAN_VALUES.get(written.lower()):
                found.append((prefix, "i" if written.islower() else "I", value))
    return found


def _implied(printed: dict[int, Printed]) -> dict[int, Printed]:
    """Unnumbered pages between two pages of one run, and those just before a run that starts at 2 or 3."""
    implied: dict[int, Printed] = {}
    for before, after in pairwise([0, *sorted(printed)]):
        run = printed[after]
        if printed.get(before) == run:
            implied |= dict.fromkeys(range(before + 1, after), run)
        elif after + run.offset <= LATEST_FIRST_NUMBER:
            implied |= dict.fromkeys(range(max(before + 1, 1 - run.offset), after), run)
    return implied
