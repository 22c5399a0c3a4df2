"""A document's chapter tree: from its bookmarks where they are good, else inferred from its pages, else none."""

from collections import Counter

import pymupdf

from rungs.facts import PageLabel
from rungs.pdf.headings.bookmarks import place_bookmarks, read_bookmarks
from rungs.pdf.headings.locating import Locator
from rungs.pdf.headings.numbering import split_title
from rungs.pdf.page import Page
from rungs.pdf.tree import Heading, Tree


def find_tree(document: pymupdf.Document, pages: list[Page], labels: list[PageLabel]) -> Tree:
    bookmarks = read_bookmarks(document, pages)
    if headings := place_bookmarks(bookmarks, Locator(pages)):
        return Tree("outline", headings)
    sizes = Counter(round(line.size) for page in pages for line in page.lines)
    body = max(sizes, key=sizes.__getitem__, default=0)
    ranks = sorted((size for size in sizes if size > body + 1 and sizes[size] > 2), reverse=True)
    headings = [
        Heading(ranks.index(round(line.size)) + 1, *split_title(line.text), page.number, index, 1, 0, 0.6, ["style"])
        for page in pages
        for index, line in enumerate(page.lines)
        if round(line.size) in ranks
    ]
    if len(headings) < 3:
        return Tree("outline-unusable" if bookmarks else "none", reason="no headings were found")
    return Tree("inferred", headings, None, len(headings), 0.6, method="font")
