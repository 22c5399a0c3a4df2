"""Kinds of document that have lines set like headings, and no chapters."""

from itertools import pairwise
from statistics import median

import pymupdf

from rungs.facts import PageLabel
from rungs.pdf.headings.inference import Survey
from rungs.pdf.headings.vocabulary import INVOICE, LETTER
from rungs.pdf.page import Page
from rungs.pdf.tree import Heading

LONGEST_LETTER = 4
LONGEST_FORM = 16
"""Pages."""
FIELDS_PER_PAGE = 4
SLIDE_TYPE = 0.016
"""Body size over page width. Slides have 0.02 to 0.03; a landscape report has about 0.012."""
SLIDE_CHARACTERS = 500
FEWEST_LISTED = 3
"""Entries of a contents page, found where it says they are, that show a document to have chapters."""
LONGEST_SALUTATION = 60
"""Characters in a line such as "Dear Dr Rao" or "Invoice 114". A longer one is a sentence."""
SLIDE_SHAPE = 1.2
"""Width over height. The squarest slides are 4 to 3."""
SLIDE_SHARE = 0.8
"""Of the pages. A deck may have an upright page or two of notes."""
BLANK_SHARE = 0.25
"""Of a form's lines, those with a blank or a box to fill in. One that ends in a colon counts as half."""
TOP_LINES = 8
"""A heading among so many first lines opens its page."""


def without_chapters(
    document: pymupdf.Document, found: Survey, headings: list[Heading], labels: list[PageLabel]
) -> str | None:
    """What the document is, if it is of such a kind. None of them has a contents page with page numbers."""
    pages = found.locator.pages
    if sum(bool(each.entry.label and each.place) for each in found.listed) >= FEWEST_LISTED:
        return None
    if _is_slides(pages, found.typography.body.size):
        return "its pages are slides, each complete in itself"
    if len(pages) <= LONGEST_LETTER:
        short = [line.text for page in pages for line in page.lines if len(line.text) < LONGEST_SALUTATION]
        if any(map(LETTER.match, short)):
            return "it is a letter"
        if any(map(INVOICE.match, short)):
            return "it is an invoice"
    if len(pages) <= LONGEST_FORM and _is_form(document, pages):
        return "it is a form"
    if start := _unheaded_start(headings, labels):
        return f"it is a bundle, in which another document starts on page {start}"
    return None


def _is_slides(pages: list[Page], body_size: float) -> bool:
    wide = [page for page in pages if page.width > SLIDE_SHAPE * page.height]
    if len(wide) < SLIDE_SHARE * len(pages):
        return False
    characters = median(
        sum(len(line.text) for line in page.lines) + SLIDE_CHARACTERS * bool(page.tables) for page in wide
    )
    return body_size > SLIDE_TYPE * wide[0].width or characters < SLIDE_CHARACTERS


def _is_form(document: pymupdf.Document, pages: list[Page]) -> bool:
    texts = [line.text for page in pages for line in page.lines]
    blanks = sum("____" in text or text.endswith("......") or "☐" in text for text in texts)
    if blanks + sum(text[-1] == ":" for text in texts) / 2 > BLANK_SHARE * len(texts):
        return True
    if not document.is_form_pdf:
        return False
    fields = sum(
        annotation[1] == pymupdf.mupdf.PDF_ANNOT_WIDGET
        for page in document.pages()
        for annotation in page.annot_xrefs()
    )
    return fields >= FIELDS_PER_PAGE * len(pages)


def _unheaded_start(headings: list[Heading], labels: list[PageLabel]) -> int | None:
    """A page where the numbering starts again with no heading, so that the section before would swallow it."""
    headed = {heading.page for heading in headings if heading.line < TOP_LINES}
    for before, label in pairwise(labels):
        restarts = label.label == "1" and before.label and before.label.isdecimal() and before.label != "0"
        if restarts and label.physical > max(headings[0].page, 2) and label.physical not in headed:
            return label.physical
    return None
