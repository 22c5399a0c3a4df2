"""Where a document disagrees with itself: its contents page with its body, and its numbers with each other."""

from collections import Counter

from rungs.facts import Findings, TocAlignment
from rungs.pdf.headings.folding import fold
from rungs.pdf.headings.listed import Listed
from rungs.pdf.headings.numbering import read_number
from rungs.pdf.headings.vocabulary import OUTERMOST
from rungs.pdf.tree import Heading

WIDEST_GAP = 3
"""A longer jump is the start of another series more often than a loss."""


def alignment(listed: list[Listed], headings: list[Heading]) -> TocAlignment | None:
    """None where there is no contents page to check against."""
    if not listed:
        return None
    missing = [
        f"{each.entry.text} (listed on page {each.entry.label})"
        for each in listed
        if not each.place and each.entry.label and fold(each.entry.text) not in OUTERMOST
    ]
    moved = [
        f"{each.entry.text} (listed on page {each.entry.label}, "
        f"which is physical page {each.expected}; found on {each.place.page})"
        for each in listed
        if each.place and each.expected and each.place.page != each.expected
    ]
    return TocAlignment(Findings.of(missing), Findings.of(_unlisted(listed, headings)), Findings.of(moved))


def _unlisted(listed: list[Listed], headings: list[Heading]) -> list[str]:
    """Headings after the contents page that it leaves out, at the levels that it mostly covers."""
    places = {(each.place.page, line) for each in listed if each.place for line in each.place.lines}
    first = min(places)
    printed = [each for each in headings if each.is_printed and (each.page, each.line) >= first]
    absent = [each for each in printed if not any((each.page, each.line + n) in places for n in range(each.length + 1))]
    in_all, left_out = Counter(each.level for each in printed), Counter(each.level for each in absent)
    return [
        f"{each.text} (physical page {each.page})"
        for each in absent
        if 2 * left_out[each.level] < in_all[each.level] and fold(each.title) not in OUTERMOST
    ]


def numbering_gaps(headings: list[Heading]) -> list[str]:
    """The numbers that are skipped between two headings, such as 2.3 between 2.2 and 2.4."""
    gaps = []
    latest: dict[tuple[object, ...], int] = {}
    for heading in headings:
        number = read_number(heading.text)
        if not number or number.form != "1" or not number.text[-1].isdigit():
            continue
        series = (heading.level, number.division, number.path[:-1])
        before = latest.get(series, number.path[-1])
        latest[series] = number.path[-1]
        if number.path[-1] - before <= WIDEST_GAP + 1:
            stem = number.text.rstrip("0123456789")
            gaps += [f"{stem}{value}" for value in range(before + 1, number.path[-1])]
    return gaps
