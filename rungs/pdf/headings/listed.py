"""Find the entries of the contents pages in the body."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from rungs.facts import PageLabel
from rungs.pdf.headings.contents import Contents, Entry
from rungs.pdf.headings.locating import Locator, Place, Wanted

Known = tuple[Wanted, Place]
COMMON_TITLE = 12
"""A title printed more often than this says nothing of where the page numbers start."""
FEWEST_FOUND = 3
"""Entries that must be found in the text for the list to be this document's contents."""
FOUND_SHARE = 0.3
"""The same as a share of its entries. An extract keeps the contents page of the whole book."""
MOST_MATCHES = 120
"""A title that is printed more often is a label, and is not looked for away from its page."""


class Listed(Struct, gc=False):
    entry: Entry
    place: Place | None
    expected: int | None
    """The page that the entry names."""


def locate_entries(
    contents: Contents, known: Sequence[Known], locator: Locator, labels: list[PageLabel]
) -> list[Listed]:
    """Each entry with its place: at one of the `known` headings if it can be, else wherever its page prints it.

    Empty if most entries are nowhere, as when the list belongs to another publication.
    """
    search = _Search(contents, known, locator, labels)
    listed = [each for entry in contents.entries for each in search.locate(entry)]
    found = sum(each.place is not None for each in listed)
    return (
        listed
        if found >= FEWEST_FOUND and found >= FOUND_SHARE * sum(bool(each.entry.label or each.place) for each in listed)
        else []
    )


class _Search:
    def __init__(self, contents: Contents, known: Sequence[Known], locator: Locator, labels: list[PageLabel]) -> None:
        self.regions = contents.regions
        self.locator = locator
        self.by_title: dict[str, list[Known]] = defaultdict(list)
        self.by_page: dict[tuple[str, int], list[Known]] = defaultdict(list)
        for each in known:
            if self._in_body(each[1]):
                for title in dict.fromkeys((each[0].title, each[0].whole)):
                    self.by_title[title].append(each)
                    self.by_page[title, each[1].page].append(each)
        self.physical = {label.label: label.physical for label in reversed(labels) if label.label}
        self.offsets = self._offsets(contents.entries)
        self.offset = max(self.offsets, key=self.offsets.__getitem__, default=None)
        self.taken: set[tuple[int, int]] = set()
        self.reached = (0, 0)

    def locate(self, entry: Entry) -> list[Listed]:
        listed = self._locate_one(entry)
        if listed.place or not entry.head:
            return [listed]
        tail = entry.text[len(entry.head) :].strip()
        halves = [
            self._locate_one(Entry(text, label, entry.page, entry.line, entry.last_line, entry.indent))
            for text, label in ((entry.head, None), (tail, entry.label))
        ]
        head, rest = halves
        if head.place and not rest.place:
            return [Listed(entry, head.place, None)]  # The second line was a subtitle.
        return halves if rest.place else [listed]

    def _offsets(self, entries: list[Entry]) -> Counter[int]:
        """How often each difference between a printed page number and the page of its title is met."""
        return Counter(
            place.page - int(entry.label)
            for entry in entries
            if entry.label and entry.label.isdecimal()
            if len(matches := self.by_title.get(entry.wanted.title, ())) <= COMMON_TITLE
            for _, place in matches
        )

    def _expected_pages(self, label: str | None) -> list[int]:
        pages = [self.physical.get(label or "", 0)]
        if label and label.isdecimal() and self.offset is not None:
            pages.insert(0, int(label) + self.offset)
        return [page for page in dict.fromkeys(pages) if 0 < page <= len(self.locator.pages)]

    def _locate_one(self, entry: Entry) -> Listed:
        wanted = entry.wanted
        expected = self._expected_pages(entry.label)
        place = (
            self._known_on(wanted, expected)
            or self._known_elsewhere(wanted, expected)
            or self._printed_on(wanted, expected)
        )
        if not place:
            return Listed(entry, None, expected[0] if expected else None)
        self.taken.add((place.page, place.line))
        if place.page in expected or not expected:
            self.reached = (place.page, place.line)
        elif entry.label and entry.label.isdecimal() and self.offsets[place.page - int(entry.label)] > 1:
            # Blank pages were left out of the file, so the numbers have shifted from here on.
            self.offset = place.page - int(entry.label)
        return Listed(entry, place, place.page if place.page in expected else expected[-1] if expected else None)

    def _known_on(self, wanted: Wanted, pages: list[int]) -> Place | None:
        matches = [
            each for page in pages for each in self.by_page.get((wanted.title, page), ()) if self._is_free(each[1])
        ]
        return max(matches, key=lambda each: self._merit(wanted, each))[1] if matches else None

    def _known_elsewhere(self, wanted: Wanted, expected: list[int]) -> Place | None:
        matches = self.by_title.get(wanted.title, [])
        if len(matches) > MOST_MATCHES:
            return None
        ahead = [each for each in matches if self._is_free(each[1]) and (each[1].page, each[1].line) > self.reached]
        if expected:
            numbered = wanted.whole != wanted.title
            ahead = [
                each
                for each in ahead
                if abs(each[1].page - expected[0]) <= 2 or (numbered and each[0].whole == wanted.whole)
            ]
            if ahead and self._printed_on(wanted, expected, whole_lines=True):
                return None
        return max(ahead, key=lambda each: self._merit(wanted, each))[1] if ahead else None

    def _printed_on(self, wanted: Wanted, pages: list[int], whole_lines: bool = False) -> Place | None:
        for page in pages:
            index = self.locator.on(page)
            places = [place for place in index.places(wanted) if self._is_free(place)]
            if whole_lines:
                places = [place for place in places if not place.run_in and place.exact]
            elif all(place.run_in for place in places):
                places += [place for place in index.near_places(wanted) if self._is_free(place)]
            if places:
                return max(places, key=self.locator.prominence)
        return None

    def _merit(self, wanted: Wanted, known: Known) -> tuple[object, ...]:
        place = known[1]
        return known[0].whole == wanted.whole, (place.page, place.line) > self.reached, self.locator.prominence(place)

    def _is_free(self, place: Place) -> bool:
        return (place.page, place.line) not in self.taken and self._in_body(place)

    def _in_body(self, place: Place) -> bool:
        return place.line not in self.regions.get(place.page, ())
