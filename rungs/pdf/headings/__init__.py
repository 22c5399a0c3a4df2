"""A document's chapter tree: from its bookmarks where they are good, else inferred from its pages, else none."""

import pymupdf

from rungs.facts import PageLabel
from rungs.pdf.headings.bookmarks import is_coarse, mostly_unprinted, place_bookmarks, read_bookmarks
from rungs.pdf.headings.checks import alignment, numbering_gaps
from rungs.pdf.headings.contents import read_contents
from rungs.pdf.headings.genre import without_chapters
from rungs.pdf.headings.inference import choose_headings, survey
from rungs.pdf.headings.listed import locate_entries
from rungs.pdf.headings.locating import Locator, Place, Wanted
from rungs.pdf.headings.model import Model, shipped_model
from rungs.pdf.headings.trust import Trust
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.page import Page
from rungs.pdf.tree import Heading, Tree

FINER = 4
"""How many times more headings a printed tree needs to displace the author's own bookmarks."""
SURE = 0.8
"""Only headings of this confidence count against the bookmarks."""


def find_tree(document: pymupdf.Document, pages: list[Page], labels: list[PageLabel], spelling: Spelling) -> Tree:
    tree = _Sources(document, pages, labels, spelling).best()
    tree.numbering_gaps = numbering_gaps(tree.headings)
    return tree


def infer_tree(document: pymupdf.Document, pages: list[Page], labels: list[PageLabel], model: Model) -> Tree:
    """Whatever its bookmarks say, and with a model that is being tried."""
    return _Sources(document, pages, labels, Spelling(pages)).inferred(model)


class _Sources:
    def __init__(
        self, document: pymupdf.Document, pages: list[Page], labels: list[PageLabel], spelling: Spelling
    ) -> None:
        self.document = document
        self.pages = pages
        self.labels = labels
        self.locator = Locator(pages, spelling)
        self.contents = read_contents(pages)

    def best(self) -> Tree:
        if not (bookmarks := read_bookmarks(self.document, self.pages)):
            return self.inferred()
        if not (marked := place_bookmarks(bookmarks, self.locator)):
            return _instead(self.inferred(), "none of its bookmarks names a heading on a page")
        if mostly_unprinted(marked, self.locator):
            return _instead(self.inferred(), "most of its bookmarks' titles are not in its text")
        if is_coarse(marked, len(self.pages)) or len(self.contents.entries) >= FINER * len(marked):
            tree = self.inferred()
            if sum((heading.confidence or 0) >= SURE for heading in tree.headings) >= FINER * len(marked):
                return _instead(tree, f"it prints {len(tree.headings)} headings and bookmarks only {len(marked)}")
        return self.bookmarked(marked)

    def bookmarked(self, headings: list[Heading]) -> Tree:
        if not self.contents.entries:
            return Tree("outline", headings)
        known = [
            (Wanted.of(each.text), Place(each.page, each.line, each.length, each.run_in))
            for each in headings
            if each.is_printed
        ]
        listed = locate_entries(self.contents, known, self.locator, self.labels)
        return Tree("outline", headings, alignment=alignment(listed, headings))

    def inferred(self, model: Model | None = None) -> Tree:
        found = survey(self.locator, self.contents, self.labels)
        if not (headings := choose_headings(found, model or shipped_model())):
            return Tree("none", reason="no headings were found", inferred_entries=0)
        trust = Trust(headings, self.pages)
        objection = without_chapters(self.document, found, headings, self.labels) or trust.objection()
        return Tree(
            source="undetermined" if objection else "inferred",
            headings=[] if objection else headings,
            reason=objection,
            inferred_entries=len(headings),
            mean_confidence=trust.mean_confidence,
            empty_share=trust.empty_share,
            method="contents" if found.listed else "font",
            alignment=None if objection else alignment(found.listed, headings),
        )


def _instead(tree: Tree, why: str) -> Tree:
    """The inferred tree, or the lack of one, in place of bookmarks that were set aside."""
    if tree.headings:
        tree.reason = why
    else:
        tree.source, tree.reason = "outline-unusable", f"{why}, and {tree.reason}"
    return tree
