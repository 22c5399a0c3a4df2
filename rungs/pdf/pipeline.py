"""Every step from a PDF's bytes to its Reading, in order. A step's folder imports only those of earlier steps."""

from collections.abc import Generator

import pymupdf

from rungs import cycles
from rungs.facts import OcrPage
from rungs.pdf.assemble import assemble, describe_file
from rungs.pdf.figures.finding import find_figures
from rungs.pdf.headings import find_tree
from rungs.pdf.labels.printed import page_labels
from rungs.pdf.layout.columns import put_in_order
from rungs.pdf.layout.furniture import strip_furniture
from rungs.pdf.layout.typography import body_size
from rungs.pdf.layout.vertical import read_vertical_text
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.math import read_formulas
from rungs.pdf.ocr import recognise
from rungs.pdf.ocr.need import GARBLED, REQUESTED, reason_for
from rungs.pdf.page import Page
from rungs.pdf.parallel import each_page
from rungs.pdf.source.annotations import add_annotations
from rungs.pdf.source.damage import damage_to
from rungs.pdf.source.hairlines import hairlines
from rungs.pdf.source.opening import open_pdf
from rungs.pdf.source.tags import read_tags
from rungs.pdf.source.textpage import text_page
from rungs.pdf.tables import find_tables, join_tables, read_check_boxes, take_lone_rows
from rungs.pdf.text.bullets import adopt_bullets
from rungs.pdf.text.extraction import extract_text
from rungs.pdf.text.false_maps import unmap_false_spaces
from rungs.pdf.text.scripts import adopt_scripts
from rungs.pdf.text.strokes import read_strokes
from rungs.pdf.text.unknown import doubt_unknown_glyphs
from rungs.pdf.title import name
from rungs.pdf.tree import Tree
from rungs.reading import Reading
from rungs.request import Request


def read(request: Request) -> Reading:
    options = request.options
    with cycles.uncollected(), open_pdf(request.path, request.limits) as document:
        pages = each_page(document, request, page_steps)
        recognised = recognise(document, pages, request)
        spelling = lay_out(pages)
        naming = name(document, pages, request.stem)
        labels, conflicts = page_labels(document, pages)
        by_page = options.by_page or options.first_page_label is not None
        tree = Tree("none", reason="pages were asked for") if by_page else find_tree(document, pages, labels, spelling)
        request.heartbeat()
        reading = assemble(pages, spelling, tree, labels, conflicts, recognised, options)
        describe_file(reading, document, pages, naming)
    return reading


def page_steps(source: pymupdf.Page, request: Request, tagged: bool) -> Generator[None, None, Page]:
    """The steps that need only one page, and so can run on several cores. At each yield, its batch catches up."""
    unmap_false_spaces(source)
    text = text_page(source, off_page=True)
    damage = damage_to(source)
    yield
    page, words = extract_text(source, text, request)
    page.unread += damage
    yield
    words = read_formulas(source, page, words)
    yield
    if request.wanted_pages is None or page.number in request.wanted_pages:
        page.ocr_reason = reason_for(page, request.options)
    if tagged:
        read_tags(source, page)
    yield
    add_annotations(source, page)
    if page.ocr_reason not in (REQUESTED, GARBLED) and not read_vertical_text(page):
        read_strokes(page, words)
        adopt_scripts(page, words)
        doubt_unknown_glyphs(page)
        read_check_boxes(page, words)
        yield
        find_tables(page, words, lambda: hairlines(source, page))
        adopt_bullets(page)
    return page


def lay_out(pages: list[Page]) -> Spelling:
    """From pages as they were drawn to pages as they are read. Returns their spelling, which is costly to learn."""
    size = body_size(pages)
    strip_furniture(pages, size)
    take_lone_rows(pages)
    find_figures(pages, size)
    for page in pages:
        put_in_order(page)
    spelling = Spelling(pages)
    join_tables(pages, spelling)
    return spelling


def read_pages(document: pymupdf.Document, request: Request) -> list[Page]:
    """The steps before headings are looked for."""
    pages = each_page(document, request, page_steps)
    recognise(document, pages, request)
    lay_out(pages)
    return pages


def page_reading(pages: list[Page], request: Request, recognised: list[OcrPage]) -> Reading:
    """The steps after OCR, for an image file: a section for each of its pages."""
    spelling = lay_out(pages)
    tree = Tree("none", reason="it is an image file")
    return assemble(pages, spelling, tree, *page_labels(None, pages), recognised, request.options)
