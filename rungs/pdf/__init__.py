"""The PDF rungs: lines, tables, furniture, columns, headings, then sections."""

import pymupdf
from pymupdf import mupdf

from rungs import cycles
from rungs.document.characters import one_line
from rungs.facts import Paged, PageLabel
from rungs.pdf.assemble import assemble
from rungs.pdf.figures.images import list_images, unread_pictures
from rungs.pdf.headings import find_tree
from rungs.pdf.labels.printed import page_labels
from rungs.pdf.layout.arranging import lay_out
from rungs.pdf.ocr import recognise
from rungs.pdf.page import Page
from rungs.pdf.source import metadata
from rungs.pdf.source.enclosures import unread_enclosures
from rungs.pdf.source.opening import in_catalog, open_pdf
from rungs.pdf.source.pages import extract_pages
from rungs.pdf.tree import Tree
from rungs.reading import Reading
from rungs.request import Options, Request


def read(request: Request) -> Reading:
    with cycles.uncollected(), open_pdf(request.path, request.limits) as document:
        pages = extract_pages(document, request)
        recognised = recognise(document, pages, request)
        spelling = lay_out(pages)
        labels, conflicts = page_labels(document, pages)
        tree = _tree(document, pages, labels, request.options)
        request.heartbeat()
        reading = assemble(pages, spelling, tree, labels, conflicts, recognised, request.options)
        _describe(reading, document, pages)
    return reading


def _tree(document: pymupdf.Document, pages: list[Page], labels: list[PageLabel], options: Options) -> Tree:
    if options.by_page or options.first_page_label is not None:
        return Tree("none", reason="pages were asked for")
    return find_tree(document, pages, labels)


def _describe(reading: Reading, document: pymupdf.Document, pages: list[Page]) -> None:
    """Add what the file says about itself, its pictures, and what else it holds."""
    facts = reading.facts
    assert isinstance(facts, Paged)
    first_page = metadata.first_page_text(pages[0])
    facts.docinfo = metadata.docinfo(document)
    facts.arxiv, facts.doi = metadata.arxiv_stamp(first_page), metadata.doi(first_page, facts.docinfo)
    facts.web_capture = metadata.is_web_capture(facts.docinfo)
    reading.language = one_line(mupdf.pdf_to_text_string(in_catalog(document, "Lang"))) or None
    pictures = [picture for page in pages for picture in page.placed]
    reading.images = list_images(pictures, facts.web_capture)
    reading.unread += unread_pictures(pictures) + unread_enclosures(document)
