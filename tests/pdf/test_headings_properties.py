"""Whatever the pages hold, headings are in order, apart, and hold every word of the lines that they take."""

from itertools import pairwise

import pymupdf
from hypothesis import given
from hypothesis import strategies as st

from rungs.pdf.headings import find_tree
from rungs.pdf.headings.folding import fold
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.page import Line, Page, Span
from tests.builders.pdf import prose

TEXTS = [
    "Contents",
    "1",
    "Chapter 2",
    "1 Tides",
    "1.1 Dues",
    "Dues",
    "Tides ....... 2",
    "Dues 3",
    "A",
    "har-",
    "第一章",
    "—",
]
lines = st.tuples(
    st.sampled_from([*TEXTS, "Dues. They are paid", *[prose(1)] * 5]),
    st.sampled_from([0, 10, 10, 14, 22]),
    st.booleans(),
    st.sampled_from([0, 2, 14]),
)
bookmarks = st.tuples(st.sampled_from(TEXTS), st.integers(0, 4), st.integers(0, 400))


def page_of(number, specifications):
    page = Page(number, 612, 792)
    y = 60
    for text, size, bold, gap in specifications:
        y += size + gap
        line = Line(text, 72, y - size, 72 + len(text) * size / 2, y, size, "Bold" if bold else "Plain", bold)
        if text.startswith("Dues."):
            line.spans = (
                Span("Dues. ", 72, 99, size, "Bold", True, False, 0),
                Span(text[6:], 99, 200, size, "Plain", False, False, 0),
            )
        page.lines.append(line)
    return page


@given(st.lists(st.lists(lines, max_size=16), min_size=1, max_size=5), st.lists(bookmarks, max_size=5))
def test_headings_take_whole_separate_stretches(specifications, marks):
    pages = [page_of(number, each) for number, each in enumerate(specifications, 1)]
    with pymupdf.open() as document:
        for _ in pages:
            document.new_page(width=612, height=792)
        document.set_toc([[1, title, page % len(pages) + 1, float(y)] for title, page, y in marks])
        with pymupdf.open(stream=document.tobytes()) as saved:
            headings = find_tree(saved, pages, [], Spelling(pages)).headings
    for heading, following in pairwise(headings):
        assert (heading.page, heading.line + heading.length + bool(heading.run_in)) <= (following.page, following.line)
    for heading in filter(lambda heading: heading.is_printed, headings):
        taken = [line.text for line in pages[heading.page - 1].lines[heading.line :]]
        printed = "".join(taken[: heading.length]) + "".join(taken[heading.length :])[: heading.run_in]
        assert heading.title
        assert fold(heading.text) == fold(printed)
