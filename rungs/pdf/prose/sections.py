"""Cut a document's pages into sections: at its headings, or one to a page."""

import re
from itertools import groupby

from rungs.numerals import numeral
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.page import Page
from rungs.pdf.prose.building import build_blocks
from rungs.pdf.prose.continuation import rejoin
from rungs.pdf.prose.flow import Flow, OpenSection
from rungs.pdf.tree import Heading
from rungs.reading import Pages, Section
from rungs.refusal import RefusalError

LARGEST_ROMAN = 3999
Labels = dict[int, str | None]
"""By physical page."""


def by_heading(pages: list[Page], headings: list[Heading], labels: Labels, spelling: Spelling) -> list[Section]:
    flow = Flow(pages)
    on_page = {number: list(own) for number, own in groupby(headings, key=lambda heading: heading.page)}
    flow.begin(pages[0])
    for page in pages:
        flow.pour(page, on_page.get(page.number, []))
    sections = [_section(poured, spelling, labels) for poured in flow.sections]
    # A cover that is only a picture needs a section to belong to.
    if not sections[0].blocks and not any(page.pictures or page.unread for page in pages[: headings[0].page - 1]):
        del sections[0]
    _cover(sections, len(pages), labels)
    return sections


def _section(poured: OpenSection, spelling: Spelling, labels: Labels) -> Section:
    blocks = build_blocks(rejoin(poured.parts) + poured.notes, spelling)
    end = max([block.origins[-1].page or 0 for block in blocks], default=poured.page)
    place = Pages(poured.page, end, labels.get(poured.page), labels.get(end))
    if not (heading := poured.heading):
        return Section("Front matter", blocks, place, "front-matter")
    return Section(heading.title, blocks, place, "heading", heading.level, heading.number, poured.title_origins)


def _cover(sections: list[Section], page_count: int, labels: Labels) -> None:
    """A page with no text, such as a plate, belongs to the section before it."""
    places = [section.place for section in sections if isinstance(section.place, Pages)]
    for place, next_start in zip(places, [*[place.start for place in places[1:]], page_count + 1], strict=True):
        if place.end < next_start - 1:
            place.end, place.label_end = next_start - 1, labels.get(next_start - 1)


def by_page(pages: list[Page], labels: Labels, first_label: str | None, spelling: Spelling) -> list[Section]:
    flow = Flow(pages)
    if first_label is not None:
        labels = _counted_from(first_label, len(pages))
    for page in pages:
        flow.begin(page)
        flow.pour(page, [])
    sections = [_section(poured, spelling, labels) for poured in flow.sections]
    for number, section in enumerate(sections, 1):
        section.unit, section.title = "page", f"Page {number}" if first_label is None else f"p. {labels[number]}"
    return sections


def _counted_from(first: str, count: int) -> Labels:
    """From 177, S-12 or iv onwards."""
    first = first.strip()
    if numbered := re.fullmatch(r"([\w.-]*?)(\d{1,9})", first):
        return {page + 1: f"{numbered[1]}{int(numbered[2]) + page:0{len(numbered[2])}}" for page in range(count)}
    style = "I" if first.isupper() else "i"
    for value in range(1, LARGEST_ROMAN + 1):
        if numeral(value, style) == first:
            return {page + 1: numeral(value + page, style) for page in range(count)}
    raise RefusalError(f"its pages cannot be counted on from {first!r}; give --first-page-label as 177, S-12 or iv")
