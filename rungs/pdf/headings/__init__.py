"""A document's chapter tree: from its bookmarks where they are good, else inferred from its pages, else none."""

import pymupdf

from rungs.facts import PageLabel
from rungs.pdf.headings.bookmarks import Bookmark, is_coarse, mostly_unprinted, place_bookmarks, read_bookmarks
from rungs.pdf.headings.checks import alignment, numbering_gaps
from rungs.pdf.headings.contents import Contents, read_contents
from rungs.pdf.headings.inference import choose_headings, survey
from rungs.pdf.headings.listed import locate_entries
from rungs.pdf.headings.locating import Locator, Place, Wanted
from rungs.pdf.headings.model import shipped_model
from rungs.pdf.headings.trust import Trust
from rungs.pdf.page import Page
from rungs.pdf.tree import Heading, Tree

FINER = 4
"""How many times more headings a printed tree needs to displace the author's own bookmarks."""
SURE = 0.8


def find_tree(document: pymupdf.Document, pages: list[Page], labels: list[PageLabel]) -> Tree:
    tree = _best_tree(read_bookmarks(document, pages), Locator(pages), read_contents(pages), labels)
    tree.numbering_gaps = numbering_gaps(tree.headings)
    return tree


def _best_tree(bookmarks: list[Bookmark], locator: Locator, contents: Contents, labels: list[PageLabel]) -> Tree:
    if not bookmarks:
        return infer_tree(locator, contents, labels)
    marked = place_bookmarks(bookmarks, locator)
    if not marked:
        return _instead(infer_tree(locator, contents, labels), "none of its bookmarks names a heading on a page")
    if mostly_unprinted(marked, locator):
        return _instead(infer_tree(locator, contents, labels), "most of its bookmarks' titles are not in its text")
    if is_coarse(marked, len(locator.pages)) or len(contents.entries) >= FINER * len(marked):
        tree = infer_tree(locator, contents, labels)
        if len(tree.headings) >= FINER * len(marked) and (tree.mean_confidence or 0) >= SURE:
            return _instead(tree, f"it prints {len(tree.headings)} headings and bookmarks only {len(marked)}")
    return _from_bookmarks(marked, locator, contents, labels)


def infer_tree(locator: Locator, contents: Contents, labels: list[PageLabel]) -> Tree:
    found = survey(locator, contents, labels)
    headings = choose_headings(found, shipped_model())
    if not headings:
        return Tree("none", reason="no headings were found", inferred_entries=0)
    trust = Trust(headings, locator.pages)
    objection = trust.objection()
    return Tree(
        "undetermined" if objection else "inferred",
        [] if objection else headings,
        objection,
        len(headings),
        trust.mean_confidence,
        trust.empty_share,
        "contents" if found.listed else "font",
        None if objection else alignment(found.listed, headings),
    )


def _instead(tree: Tree, why: str) -> Tree:
    """The inferred tree, or the lack of one, in place of bookmarks that were set aside."""
    if tree.headings:
        tree.reason = why
    else:
        tree.source, tree.reason = "outline-unusable", f"{why}, and {tree.reason}"
    return tree


def _from_bookmarks(headings: list[Heading], locator: Locator, contents: Contents, labels: list[PageLabel]) -> Tree:
    known = [
        (Wanted.of(each.text), Place(each.page, each.line, each.length, each.run_in))
        for each in (headings if contents.entries else ())
        if each.is_printed
    ]
    return Tree("outline", headings, alignment=alignment(locate_entries(contents, known, locator, labels), headings))
